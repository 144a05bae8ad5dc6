// The served model's classes, and how far each attribute can be trusted.
import { ask, newestOnly } from "./api.js";
import { $, count, fill, h, share, table } from "./dom.js";
import { empty, problem } from "./notices.js";

const CLASSES_OPEN = 5;
const MEANING =
  "Precision is how many facts agree with the records, and recall how many values are found, both cross-validated. " +
  "Matches are the values that training found in their record's text.";
const [status, region] = [$("#model-status"), $("#classes")];
const run = newestOnly(region);

export function enter() {
  const show = (model) => {
    $("#filter-field").hidden = false;
    $("#filter").oninput = () => showClasses(model);
    showClasses(model);
  };
  run((signal) => ask("v1/model", { signal }), show, (error) => {
    $("#filter-field").hidden = true;
    fill(region);
    fill(status, problem(error, enter));
  });
}

function showClasses({ classes, attributes }) {
  const fits = (name) => name.toLowerCase().includes($("#filter").value.trim().toLowerCase());
  const fitting = attributes.filter((each) => fits(each.class) || fits(each.attribute));
  const byClass = Map.groupBy(fitting, (each) => each.class);
  const shown = classes.filter((each) => fits(each.class) || byClass.has(each.class));
  const learnt = count(fitting.filter(({ skipped }) => !skipped).length, "attribute");
  fill(
    status,
    shown.length
      ? [h("p", `${learnt} learnt in ${count(shown.length, "class", "classes")}`), h("p.hint", MEANING)]
      : empty("No class or attribute has such a name"),
  );
  shown.sort((a, b) => b.learnt - a.learnt);
  fill(region, shown.map((each, at) => card(each, byClass.get(each.class) ?? [], at < CLASSES_OPEN)));
}

/** Its table is built on opening, as a model may have thousands of attributes. */
function card(summary, attributes, open) {
  const outcome = summary.skipped ? `not learnt: ${summary.skipped}` : `${count(summary.learnt, "attribute")} learnt`;
  const hint = h("span.hint", `${count(summary.records, "record")} · ${outcome}`);
  const body = h("div");
  const ontoggle = () =>
    fill(body, attributes.length > 0 && table(["Attribute", "Precision", "Recall", "Matches"], attributes.map(row)));
  return h("details.card", { open, ontoggle }, h("summary", h("h2", summary.class, " ", hint)), body);
}

function row({ attribute, precision, recall, matches, values, skipped }) {
  const quality = skipped
    ? h("td.hint", { colSpan: 2 }, `Not learnt: ${skipped}`)
    : [precision, recall].map((value) => h("td", value === null ? "not measured" : share(value)));
  return h("tr", h("th", { scope: "row" }, attribute), quality, h("td", `${matches} of ${values}`));
}
