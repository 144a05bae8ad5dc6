// Shows the view that the address names.
import { $ } from "./dom.js";
import * as extraction from "./extraction.js";
import * as lexicons from "./lexicons.js";
import * as models from "./models.js";
import * as saved from "./saved.js";

const VIEWS = { lexicons, saved, extraction, models };

function route() {
  const chosen = Object.keys(VIEWS).find((name) => `#${name}` === location.hash) ?? "lexicons";
  for (const name of Object.keys(VIEWS)) {
    const link = $(`nav [href="#${name}"]`);
    $(`#${name}-view`).hidden = name !== chosen;
    link.ariaCurrent = name === chosen ? "page" : null;
    if (name === chosen) document.title = `${link.textContent} · Luchs`;
  }
  VIEWS[chosen].enter();
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.requestSubmit();
  }
});
route();
