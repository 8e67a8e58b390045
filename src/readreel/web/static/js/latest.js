// A place for the result of long work. A new request replaces the one under way, so no result is shown for the wrong one.

import { follow } from "./api.js";
import { busy, button, failure, fill, h, isAbort } from "./dom.js";

/** Returns `run(path, query, draw)`. */
export function latestIn(place, signal) {
  let running = new AbortController();
  return async function run(path, query, draw) {
    running.abort();
    const stop = (running = new AbortController());
    const again = () => button("Try again", () => (place.focus(), run(path, query, draw)), "quiet");
    const bar = busy("Working", () => (stop.abort(), fill(place, h(".row", h("span.muted", "Cancelled."), again())).focus()));
    place.tabIndex = -1;
    fill(place, bar);
    try {
      const result = await follow(path, { query, signal: AbortSignal.any([signal, stop.signal]) }, bar.update);
      if (!stop.signal.aborted) fill(place, draw(result));
    } catch (error) {
      if (!isAbort(error) && !stop.signal.aborted) fill(place, failure(error), error.status !== 400 && h("div", again()));
    }
  };
}
