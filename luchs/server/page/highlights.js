// A text with spans marked in place. Offsets count code points, as the server's do, and spans may overlap.
import { h } from "./dom.js";

const COLOURS = 6;

export const colour = (number) => `colour-${number % COLOURS}`;

/** A span is `{start, end, label, colour, owner}`. `light(owner)` makes that owner's spans stand out. */
export function highlighted(text, spans) {
  const characters = Array.from(text);
  const starting = Map.groupBy(spans, ({ start }) => start);
  const cuts = [...new Set([0, characters.length, ...spans.flatMap(({ start, end }) => [start, end])])];
  const marks = new Map();
  let open = [];
  const pieces = cuts.sort((a, b) => a - b).map((start, at) => {
    const piece = characters.slice(start, cuts[at + 1]).join("");
    open = [...open, ...(starting.get(start) ?? [])].filter(({ end }) => end > start);
    if (!open.length) return piece;
    const labels = [...new Set(open.map(({ label }) => label))];
    const mark = h(`mark.${open.at(-1).colour}`, { title: labels.join("\n") }, piece);
    mark.classList.toggle("overlap", labels.length > 1);
    marks.set(mark, open);
    return mark;
  });

  const element = h("div.card.passage", { tabIndex: 0, role: "region", ariaLabel: "The text, marked" }, pieces);
  function light(owner) {
    element.classList.toggle("lit", Boolean(owner));
    for (const [mark, covering] of marks) {
      const own = covering.find((span) => span.owner === owner);
      mark.classList.replace(mark.classList[0], (own ?? covering.at(-1)).colour);
      mark.classList.toggle("lit", Boolean(own));
    }
    const first = element.querySelector("mark.lit");
    if (first) element.scrollTop = first.offsetTop - element.clientHeight / 2;
  }

  /** The properties of an element that lights up its owner's spans when pointed at or focused. */
  const pointingAt = (owner) => {
    const [on, off] = [() => light(owner), () => light(null)];
    return { tabIndex: 0, onfocus: on, onmouseenter: on, onblur: off, onmouseleave: off };
  };
  return { element, pointingAt };
}
