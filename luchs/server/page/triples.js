// Open triples in their text, beside a list of them.
import { h, share } from "./dom.js";
import { colour, highlighted } from "./highlights.js";

export const route = "v1/triples";
export const noun = "triple";
export const columns = ["subject", "relation", "object", "arguments", "context", "sentence", "confidence"];
export const advice = "Lower the least confidence. Triples come from English sentences that state something.";

const PARTS = ["subject", "relation", "object", "arguments", "context"];
const colourOf = (part) => colour(PARTS.indexOf(part));
const tag = (part, words) => [h(`bdi.tag.${colourOf(part)}`, { title: part }, words), " "];

export function view(text, triples) {
  const { element, pointingAt } = highlighted(text, triples.flatMap(spansOf));
  const row = (triple) => {
    const words = PARTS.slice(0, -1).map((part) => [triple[part]].flat().map((each) => each && tag(part, each)));
    const context = triple.context && h("p.context", h("span.hint", "Only in context: "), tag("context", triple.context));
    return h("li.finding", pointingAt(triple), h("div", words, context), share(triple.confidence));
  };
  const legend = h("p.hint", PARTS.map((part) => tag(part, part)));
  return [element, h("div.card.stack.triples", legend, h("ol", triples.map(row)))];
}

function spansOf(triple) {
  return PARTS.flatMap((part) => {
    const spans = part === "arguments" ? triple.offsets.arguments.flat() : triple.offsets[part];
    return spans.map(([start, end]) => ({ start, end, label: part, colour: colourOf(part), owner: triple }));
  });
}
