// The text to extract from, and the controls over what is found in it.
import { ask, newestOnly } from "./api.js";
import { $, button, count, fill, h, onSubmit } from "./dom.js";
import { csv, download, lines } from "./downloads.js";
import * as facts from "./facts.js";
import { empty, problem, warning } from "./notices.js";
import * as triples from "./triples.js";

const MILLISECONDS_OF_REST = 200;
const [form, status, findings] = [$("#text-form"), $("#extraction-status"), $("#findings")];
const run = newestOnly(findings);
let model = null;
let timer;

export function enter() {
  model = null; // Another may have been published.
  extract();
}

function extract() {
  clearTimeout(timer);
  const mode = { facts, triples }[form.elements.mode.value];
  const text = $("#text").value.toWellFormed();
  const work = async (signal) => {
    if (mode === facts && !model) offerClasses((model = await ask("v1/model", { signal })));
    if (!text.trim()) return null;
    const body = { text, min_confidence: $("#automatic").checked ? null : $("#confidence").valueAsNumber };
    if (mode === facts) body.assume_class = $("#class").value || null;
    return ask(mode.route, { body, signal });
  };
  showControls();
  run(work, (answer) => (answer ? show(mode, text, answer) : welcome(mode)), (error) => {
    model = null;
    fill(findings);
    fill(status, problem(error, extract));
  });
}

function showControls() {
  const isAutomatic = $("#automatic").checked;
  $("#confidence").classList.toggle("idle", isAutomatic);
  $("#confidence-value").textContent = isAutomatic ? "auto" : $("#confidence").valueAsNumber.toFixed(2);
  $("#class-field").hidden = form.elements.mode.value !== "facts";
}

const classNames = () => model.classes.filter(({ learnt }) => learnt).map((each) => each.class).sort();

function offerClasses() {
  const chosen = $("#class").value;
  const options = classNames().map((name) => new Option(name, name, false, name === chosen));
  fill($("#class"), new Option("Detect it", ""), options);
}

function welcome(mode) {
  const what = mode === facts ? `This model knows ${someOf(classNames())}.` : "Any English text will do.";
  fill(findings);
  fill(status, empty(`Paste a text to see its ${mode.noun}s`, h("p", what)));
}

const someOf = (names, most = 8) =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

function show(mode, text, answer) {
  const name = `${mode.noun}s`;
  const found = answer[name];
  const tools = h(
    "div.row",
    button("Download CSV", () => download(`${name}.csv`, csv(mode.columns, found))),
    button("Download JSONL", () => download(`${name}.jsonl`, lines(found.map((each) => JSON.stringify(each))))),
  );
  fill(
    status,
    answer.skipped.map(({ reason }) => warning(h("b", "Skipped: "), `${reason}.`)),
    found.length
      ? h("div.row.spread", h("p", count(found.length, mode.noun)), tools)
      : empty(`No ${name}`, h("p", mode.advice)),
  );
  fill(findings, found.length > 0 && mode.view(text, found, model?.attributes ?? []));
}

onSubmit(form, extract);
form.addEventListener("input", ({ target }) => {
  if (target === $("#confidence")) $("#automatic").checked = false;
  showControls();
  clearTimeout(timer);
  timer = setTimeout(extract, MILLISECONDS_OF_REST);
});
