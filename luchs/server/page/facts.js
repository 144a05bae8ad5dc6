// Facts in their text, beside the infobox that they fill.
import { h, share } from "./dom.js";
import { colour, highlighted } from "./highlights.js";

export const route = "v1/extract";
export const noun = "fact";
export const columns = ["class", "attribute", "value", "unit", "text", "start", "end", "sentence", "confidence"];
export const advice = "Lower the least confidence, or choose a class. Models lists what this model has learnt.";

/** `known` are the model's attributes. Those of the facts' class that the text leaves empty are shown so. */
export function view(text, facts, known) {
  const learnt = known.filter((each) => each.class === facts[0].class && !each.skipped);
  const names = [...new Set([...learnt, ...facts].map(({ attribute }) => attribute))];
  const colourOf = (name) => colour(names.indexOf(name));
  const { element, pointingAt } = highlighted(
    text,
    facts.map((fact) => ({ ...fact, label: fact.attribute, colour: colourOf(fact.attribute), owner: fact })),
  );
  const found = Map.groupBy(facts.toSorted((a, b) => b.confidence - a.confidence), ({ attribute }) => attribute);
  const value = (fact) =>
    h("dd.finding", pointingAt(fact), h("bdi", fact.value, fact.unit && ` ${fact.unit}`), share(fact.confidence));
  const entry = (name) => h("div", h("dt", h(`span.tag.${colourOf(name)}`, name)), found.get(name).map(value));
  const missing = names.filter((name) => !found.has(name));
  const infobox = h(
    "div.card.stack.infobox",
    h("h2", facts[0].class),
    h("dl", [...new Set(facts.map(({ attribute }) => attribute))].map(entry)),
    missing.length > 0 && h("p.hint", `Not found: ${missing.join(" · ")}`),
  );
  return [element, infobox];
}
