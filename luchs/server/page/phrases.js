// Ranked phrases, best first or by tier, each with the lists behind it and a way to accept or reject it.
import { button, count, fill, h, share } from "./dom.js";

const ITEMS_SHOWN = 12;
const TIER_HINTS = ["from the list most like the seeds", "from close lists", "from looser lists", "from any similar list"];

/** The keyboard stays at the same place in the ranking, so that one can decide on phrase after phrase. */
export function showPhrases(region, phrases, byTier, decide) {
  const rows = () => [...region.querySelectorAll(".phrase")];
  const focused = document.activeElement;
  const place = rows().findIndex((row) => row.contains(focused));
  const list = (some) => h("ol", some.map((each) => row(each, decide)));
  const tiers = [...Map.groupBy(phrases, ({ tier }) => tier)].sort(([a], [b]) => (a ?? Infinity) - (b ?? Infinity));
  if (byTier) fill(region, tiers.map(([tier, some]) => h("section.card", heading(tier), list(some))));
  else fill(region, phrases.length > 0 && h("div.card", list(phrases)));
  if (place >= 0) focusLike(focused, rows()[place] ?? rows().at(-1), { preventScroll: true });

  region.onkeydown = (event) => {
    const row = event.target.closest(".phrase");
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const verdict = { a: ".accept", r: ".reject" }[event.key.toLowerCase()];
    if (step) focusLike(event.target, rows()[rows().indexOf(row) + step]);
    else if (verdict && !event.repeat) row.querySelector(verdict).click();
    else return;
    event.preventDefault();
  };
}

function focusLike(control, row, options) {
  row?.querySelector(control.matches("button") ? `.${control.className}` : "summary").focus(options);
}

const tierName = (tier) => (tier === null ? "No tier" : `Tier ${tier}`);
const heading = (tier) => h("h2", tierName(tier), " ", h("span.hint", TIER_HINTS[tier] ?? "found through other phrases"));

function row({ phrase, score, tier, lists = [] }, decide) {
  const verdict = (className, label, kind) =>
    Object.assign(button(label, () => decide(phrase, kind), `${label} ${phrase}`), { className });
  const summary = h("summary", h("bdi", phrase), " ", h("span.hint", `${tierName(tier)} · ${count(lists.length, "list")}`));
  return h(
    "li.phrase",
    h("details", summary, h("ul.evidence", lists.map(evidence))),
    share(score),
    h("span.verdicts", verdict("accept", "Accept", "accepted"), verdict("reject", "Reject", "rejected")),
  );
}

function evidence({ heading, url, items }) {
  // A list's URL is whatever its source said, and `javascript:` is one.
  const source = /^https?:\/\//i.test(url) ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, url) : url;
  const more = items.length > ITEMS_SHOWN && ` and ${items.length - ITEMS_SHOWN} more`;
  const sample = items.slice(0, ITEMS_SHOWN).map((item, at) => [at > 0 && " · ", h("bdi", item)]);
  return h("li", h("b", heading || "A list"), " ", source, h("p.hint", sample, more));
}
