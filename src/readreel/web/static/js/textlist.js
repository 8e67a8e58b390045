// Every sign in the video, or every reading of a value. Only the rows in view exist, so ten thousand scroll as ten do.

import { clock, counted, fill, h, oneLine } from "./dom.js";

const ROW = 36;
const IN_VIEW = 24;

/** Without case, accents or spaces, which the spotter may add or drop. */
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\s]/g, "").toLowerCase();

/** `name` says what it lists. `memory` keeps the filter and the scroll position, and `filtered` is told of a new filter. */
export function textList(signs, choose, name, memory, filtered) {
  const all = signs.toSorted((one, other) => one.time - other.time);
  let [matching, active, keys] = [all, -1, null];
  const [rows, count] = [h(".rows"), h("span.muted", { role: "status" })];
  const list = h(".textlist", { role: "listbox", tabindex: 0, "aria-label": `List of ${name}`, onscroll, onkeydown }, rows);
  const search = h("input.grow", { type: "search", value: memory.filter, placeholder: `Filter the ${name}`, "aria-label": `Filter the ${name}`, oninput, onkeydown });

  function oninput() {
    memory.filter = search.value;
    filtered?.(search.value);
    filter();
  }

  function onscroll() {
    memory.scroll = list.scrollTop;
    draw();
  }

  function filter() {
    const wanted = folded(search.value);
    if (wanted) keys ??= all.map((sign) => folded(sign.readings?.join("…") ?? sign.text));
    [matching, active, list.scrollTop] = [wanted ? all.filter((_, index) => keys[index].includes(wanted)) : all, -1, 0];
    count.textContent = wanted ? `${matching.length.toLocaleString("en")} of ${all.length.toLocaleString("en")}` : counted(all.length, "item");
    draw();
  }

  function draw() {
    const first = Math.max(0, Math.floor(list.scrollTop / ROW) - 4);
    rows.style.height = `${Math.max(1, matching.length) * ROW}px`;
    fill(rows, matching.length ? matching.slice(first, first + IN_VIEW).map((sign, n) => row(sign, first + n)) : h("p.muted", "No text matches."));
    list.setAttribute("aria-activedescendant", active < 0 ? "" : `${name}-${active}`);
  }

  function row(sign, index) {
    const attributes = {
      id: `${name}-${index}`, role: "option", title: sign.text, style: { top: `${index * ROW}px` }, onclick: () => activate(index),
      "aria-selected": String(index === active), "aria-posinset": index + 1, "aria-setsize": matching.length,
    };
    return h(".row", attributes, h("span.clock", clock(sign.shown ?? sign.time)), h("bdi.grow", oneLine(sign.text)), sign.overlay && h("span.tag", "stamp"));
  }

  function activate(index) {
    active = Math.max(0, Math.min(index, matching.length - 1));
    list.scrollTop = Math.max((active + 1) * ROW - list.clientHeight, Math.min(list.scrollTop, active * ROW));
    draw();
    choose(matching[active]);
  }

  function onkeydown(event) {
    const moves = { ArrowDown: active + 1, ArrowUp: active - 1, PageDown: active + 8, PageUp: active - 8, Enter: active };
    const target = { ...moves, ...(event.target === list && { Home: 0, End: Infinity }) }[event.key];
    if (target === undefined || !matching.length || event.isComposing) return;
    event.preventDefault();
    activate(target);
  }

  filter();
  queueMicrotask(() => (list.scrollTop = memory.scroll ?? 0)); // once it is in the page
  return [h(".row", search, count), list];
}
