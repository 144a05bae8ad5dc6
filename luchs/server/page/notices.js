// What the page says when it has no results to show.
import { button, h } from "./dom.js";

// By the words of the server's refusal, since a 503 may also mean that it is busy.
const REMEDIES = {
  "no index": ["Lexicons need an index of lists", "luchs lists add LISTS --index my-index\nluchs serve --index my-index"],
  "no model": ["This needs a trained model", "luchs train RECORDS --model my-model\nluchs serve --model my-model"],
  "cannot parse": ["Open triples need a parser", "pip install '.[spacy]'\nluchs parser download"],
};

export const warning = (...children) => h("p.notice", children);

export const empty = (title, ...children) => h("div.empty.stack", h("h2", title), children);

export function problem(error, retry) {
  const again = h("p", button("Try again", retry));
  const lack = error.status === 503 && Object.keys(REMEDIES).find((words) => error.message.includes(words));
  if (!lack) return h("div.notice.error.row.spread", h("p", error.message), again);
  const [title, commands] = REMEDIES[lack];
  return empty(title, h("p", error.message), h("pre", commands), again);
}
