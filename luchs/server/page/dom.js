// Building elements. A string always becomes a text node, so data is never read as markup.

export const $ = (selector) => document.querySelector(selector);

/** `h("p.hint", {title}, "text", child)`: the properties are optional, and false or null children are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

export const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export const button = (label, onclick, ariaLabel = null) => h("button", { type: "button", onclick, ariaLabel }, label);

/** A number from 0 to 1, as a bar and in figures. */
export function share(value) {
  const bar = h("span.bar", { ariaHidden: "true" });
  bar.style.setProperty("--share", value);
  return h("span.share", bar, value.toFixed(2));
}

export const table = (headings, rows) =>
  h("table", h("thead", h("tr", headings.map((each) => h("th", { scope: "col" }, each)))), h("tbody", rows));
