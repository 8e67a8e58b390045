// The address holds what a link or a reload must bring back. The rest of what Back needs is kept here, for each visit.

const KEPT = 30;
const memories = new Map();

/** An object that is the same whenever the user returns to this step of their history. */
export function memoryOfVisit() {
  if (!history.state) history.replaceState(Math.random(), "");
  const memory = memories.get(history.state) ?? {};
  memories.delete(history.state);
  memories.set(history.state, memory);
  if (memories.size > KEPT) memories.delete(memories.keys().next().value);
  return memory;
}

/** `link("search", { text })`. Values that are null, false or empty are left out. */
export function link(path, query = {}) {
  const parameters = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== false && value !== "")));
  return `#/${path}${parameters && "?"}${parameters}`;
}

export function current() {
  const [path, query] = location.hash.slice(2).split("?");
  return { path, query: new URLSearchParams(query) };
}

/** Changes parts of the address's query, without a new screen or a step in the history. */
export function amend(changes) {
  const { path, query } = current();
  history.replaceState(history.state, "", link(path, { ...Object.fromEntries(query), ...changes }));
}

/** Draws the screen anew from its address. */
export const redraw = () => dispatchEvent(new HashChangeEvent("hashchange"));

/** Opens a video with a place marked. */
export const placeLink = ({ video_id, time, box, text }) => link(`video/${video_id}`, { time, box, text });

/** Scrolls to `top` as soon as the screen has grown tall enough, unless the user acts first. */
export function restoreScroll(top, main, signal) {
  const go = () => (scrollTo({ top, behavior: "instant" }), Math.abs(scrollY - top) < 1 && stop());
  const growing = new ResizeObserver(go);
  const stop = () => growing.disconnect();
  growing.observe(main);
  signal.addEventListener("abort", stop);
  for (const name of ["wheel", "pointerdown", "keydown"]) addEventListener(name, stop, { signal, passive: true });
  go();
}
