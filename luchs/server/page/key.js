// The API key, which lasts as long as the tab.
import { $ } from "./dom.js";

const ITEM = "luchs-key";
const dialog = $("#key-dialog");
let asking = null;

export const currentKey = () => sessionStorage.getItem(ITEM);

/** Resolves to whether a key was given. Requests that are refused together share one question. */
export function askForKey(reason) {
  asking ??= new Promise((resolve) => {
    $("#key-reason").textContent = reason;
    dialog.returnValue = "";
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.setItem(ITEM, $("#key").value.trim());
      $("#key").value = "";
      $("#forget-key").hidden = !currentKey();
      asking = null;
      resolve(Boolean(dialog.returnValue));
    };
    dialog.showModal();
  });
  return asking;
}

$("#forget-key").hidden = !currentKey();
$("#forget-key").onclick = () => {
  sessionStorage.removeItem(ITEM);
  location.reload();
};
