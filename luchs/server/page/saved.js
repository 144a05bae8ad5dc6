// The lexicons that the server keeps.
import { ask, lexiconPath, newestOnly, send } from "./api.js";
import { $, button, count, fill, h } from "./dom.js";
import { download } from "./downloads.js";
import { refine } from "./lexicons.js";
import { empty, problem } from "./notices.js";

const [status, region] = [$("#saved-status"), $("#saved-lexicons")];
const run = newestOnly(region);

export function enter(news) {
  if (!news) fill(region); // What was listed at the last visit may be gone.
  const show = ({ lexicons }) => {
    const how = h("p", "Grow one under ", h("a", { href: "#lexicons" }, "Lexicons"), ", then name it and save it.");
    fill(status, news ?? (lexicons.length > 0 && h("p.hint", "A saved lexicon stays as it is until you refresh it.")));
    fill(region, lexicons.length ? lexicons.map(card) : empty("No saved lexicons yet", how));
    if (news) status.focus();
  };
  run((signal) => ask("v1/lexicons", { signal }), show, (error) => fill(status, problem(error, () => enter())));
}

/** The phrases as they are served, fetched on opening. */
function contents(path) {
  const body = h("div");
  const show = ({ phrases }) => fill(body, phrases.map(({ phrase }) => phrase).join(" · "));
  const load = () => ask(path).then(show, (error) => fill(body, problem(error, load)));
  return h("details", { ontoggle: ({ target }) => target.open && load() }, h("summary", "Phrases"), body);
}

function card({ name, seeds, size, generation, updated }) {
  const path = lexiconPath(name);
  const action = (label, act) => {
    const attempt = () => act().catch((error) => fill(status, problem(error, attempt)).focus());
    return button(label, attempt, `${label}: ${name}`);
  };
  const keep = async (format) => download(`${name}.${format}`, await (await send(`${path}?format=${format}`)).blob());
  const refresh = async () => {
    await send(`${path}/refresh`, { method: "POST" });
    enter(`Refreshed ${name}.`);
  };
  const remove = async () => {
    if (!confirm(`Delete “${name}” for everyone who uses it?`)) return;
    await send(path, { method: "DELETE" });
    enter(`Deleted ${name}.`);
  };
  const when = new Date(updated).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(
    "article.card.stack",
    h("h2", name, " ", h("span.hint", `${count(size, "phrase")} · generation ${generation} · ${when}`)),
    h("p", h("span.hint", "Seeds: "), seeds.join(" · ")),
    contents(path),
    h(
      "div.row",
      action("Refine", async () => refine(await ask(path))),
      action("Download text", () => keep("txt")),
      action("Download CSV", () => keep("csv")),
      action("Refresh", refresh),
      action("Delete", remove),
    ),
  );
}
