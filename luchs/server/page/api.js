// Requests to the server. Paths are relative, so that a proxy may serve the page under a prefix.
import { askForKey, currentKey } from "./key.js";

/** The response, after asking for a key as often as it is refused. An error has the response's `status`. */
export async function send(path, { body, method = body ? "POST" : "GET", signal } = {}) {
  for (;;) {
    const key = currentKey();
    const headers = key ? { authorization: `Bearer ${key}` } : {};
    const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
      throw new Error("The server does not answer. Check that luchs serve is running, and try again.");
    });
    if (response.ok) return response;
    const { status } = response;
    const failure = await response.json().catch(() => null); // A proxy's error may be HTML.
    let message = failure?.error?.message ?? `The server answered with status ${status}.`;
    if (status === 401) message = key ? "The server does not know that key." : "This server answers only with a key.";
    if ((status === 401 || status === 403) && (key !== currentKey() || (await askForKey(message)))) continue;
    throw Object.assign(new Error(message), { status });
  }
}

export const ask = async (path, options) => (await send(path, options)).json();

export const lexiconPath = (name) => `v1/lexicons/${encodeURIComponent(name)}`;

/** Runs work for one region of the page. Each run cancels the one before, whose outcome is never shown. */
export function newestOnly(region) {
  let newest;
  return async (work, show, fail) => {
    newest?.abort();
    const { signal } = (newest = new AbortController());
    region.ariaBusy = "true";
    const [outcome] = await Promise.allSettled([work(signal)]);
    if (signal.aborted) return;
    region.ariaBusy = null;
    if (outcome.status === "fulfilled") show(outcome.value);
    else fail(outcome.reason);
  };
}
