// The lexicon being made: its seeds, the phrases accepted and rejected so far, and saving it.
import { ask, lexiconPath, newestOnly } from "./api.js";
import { $, button, count, fill, h, onSubmit } from "./dom.js";
import { csv, download, lines } from "./downloads.js";
import { empty, problem, warning } from "./notices.js";
import { showPhrases } from "./phrases.js";
import { readSeeds, writeSeeds } from "./seeds.js";

const WEAK = "few lists hold these seeds together, so expect junk. Try other seeds, or add lists.";
const status = $("#lexicon-status");
const run = newestOnly($("#phrases"));
const blank = () => ({ name: "", seeds: [], accepted: [], rejected: [], phrases: [] });
let draft = blank();

export function enter() {
  if (!draft.seeds.length) run((signal) => ask("v1/stats", { signal }), welcome, fail);
}

/** Go on with a saved lexicon. */
export function refine({ name, updated, seeds, accepted, rejected, top }) {
  draft = { name, updated, seeds, accepted, rejected, phrases: [] };
  $("#seeds").value = writeSeeds(seeds);
  $("#top").value = top;
  $("#name").value = name;
  location.hash = "lexicons";
  expand();
}

function welcome({ lists }) {
  const how = `Type about three things of one kind. Luchs finds more in the ${count(lists, "list")} of its index.`;
  fill(status, empty("Grow a few seeds into a vocabulary", h("p", how)));
}

function fail(error) {
  draft.phrases = [];
  show();
  fill(status, problem(error, draft.seeds.length ? expand : enter));
}

function expand() {
  draft.top = $("#top").valueAsNumber;
  const body = { seeds: [...draft.seeds, ...draft.accepted], not: draft.rejected, top: draft.top, evidence: true };
  fill($("#save-status"));
  show();
  run((signal) => ask("v1/expand", { body, signal }), showAnswer, fail);
}

function showAnswer({ phrases, unknown, weak, generation }) {
  draft.phrases = phrases;
  show();
  const decided = ["accepted", "rejected"].filter((kind) => draft[kind].length);
  const given = [count(draft.seeds.length, "seed"), ...decided.map((kind) => `${draft[kind].length} ${kind}`)];
  const found = `${count(phrases.length, "phrase")} from ${given.join(", ")}`;
  fill(
    status,
    unknown.length > 0 && warning(h("b", "In no list: "), unknown.join(" · "), ". Check the spelling."),
    weak && phrases.length > 0 && warning(h("b", "Weak: "), WEAK),
    phrases.length
      ? h("p", found, h("span.hint", ` · generation ${generation} of the index`))
      : empty("No phrases", h("p", "Try better-known seeds, or add lists on this subject with luchs lists add.")),
  );
}

function show() {
  showPhrases($("#phrases"), draft.phrases, $("#by-tier").checked, decide);
  $("#phrase-tools").hidden = !draft.phrases.length;
  fill($("#decisions"), decisions("accepted", "Accepted"), decisions("rejected", "Rejected"));
  $("#decisions").hidden = !$("#decisions").hasChildNodes();
  $("#save-form").hidden = !draft.seeds.length;
}

function decide(phrase, kind) {
  draft[kind].push(phrase);
  draft.phrases = draft.phrases.filter((each) => each.phrase !== phrase);
  expand();
}

function decisions(kind, title) {
  const undo = (phrase) => {
    draft[kind] = draft[kind].filter((each) => each !== phrase);
    expand();
    ($("#decisions button") ?? $("#seeds-form .primary")).focus({ preventScroll: true });
  };
  const chip = (phrase) => button([h("bdi", phrase), " ×"], () => undo(phrase), `Undo: ${phrase} is ${kind}`);
  return draft[kind].length > 0 && h(`div.${kind}`, h("h2", title), h("div.chips", draft[kind].map(chip)));
}

/** As in a saved lexicon, the user's own phrases come first. */
function keep(suffix, write) {
  const own = [...draft.seeds, ...draft.accepted].map((phrase) => ({ phrase, score: 1, tier: 0 }));
  download(`${$("#name").value || "lexicon"}.${suffix}`, write([...own, ...draft.phrases]));
}

/** Takes the seeds as they are typed now. Typing one overrules an earlier decision on it. */
function takeSeeds() {
  draft.seeds = readSeeds($("#seeds").value);
  const typed = new Set(draft.seeds.map((seed) => seed.toLowerCase()));
  for (const kind of ["accepted", "rejected"]) {
    draft[kind] = draft[kind].filter((phrase) => !typed.has(phrase.toLowerCase()));
  }
  expand();
}

async function save() {
  if (!$("#seeds-form").reportValidity()) return;
  takeSeeds();
  const [name, saving] = [$("#name").value, draft];
  const { seeds, accepted, rejected, top } = structuredClone(draft);
  try {
    const there = (await ask("v1/lexicons")).lexicons.find((each) => each.name === name);
    const isUnseen = there && (name !== saving.name || there.updated !== saving.updated);
    const risk = name === saving.name ? "has changed since you opened it" : "exists already";
    if (isUnseen && !confirm(`The lexicon “${name}” ${risk}. Replace it?`)) return;
    const { updated } = await ask(lexiconPath(name), { method: "PUT", body: { seeds, accepted, rejected, top } });
    Object.assign(saving, { name, updated });
    fill($("#save-status"), "Saved as ", h("a", { href: "#saved" }, name), ".");
  } catch (error) {
    fill($("#save-status"), problem(error, save));
  }
}

onSubmit($("#seeds-form"), takeSeeds);
onSubmit($("#save-form"), save);
$("#by-tier").onchange = show;
$("#download-text").onclick = () => keep("txt", (rows) => lines(rows.map(({ phrase }) => phrase.replace(/\s+/g, " "))));
$("#download-csv").onclick = () => keep("csv", (rows) => csv(["phrase", "score", "tier"], rows));
$("#seeds-form").onreset = () => {
  draft = blank();
  $("#save-form").reset();
  show();
  enter();
  $("#seeds").focus();
};
