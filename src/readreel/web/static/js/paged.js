// A long list a part at a time. Every picture in it costs the server a decoded frame.

import { button, fill, h } from "./dom.js";

/** Fills `list`, and returns it with its "Show more". `memory.shown` is how far it was opened. */
export function paged(list, items, draw, first, memory = {}) {
  function extend(count) {
    const added = items.slice(list.childElementCount, (memory.shown = count)).map(draw);
    list.append(...added);
    fill(more, `Show more (${(items.length - list.childElementCount).toLocaleString("en")} left)`);
    footer.hidden = list.childElementCount === items.length;
    return added;
  }

  function showMore() {
    const [next] = extend(list.childElementCount + Math.max(first, 24));
    (next.querySelector("a, button") ?? next).focus();
  }

  const more = button("", showMore, "quiet");
  const footer = h(".more", more);
  extend(memory.shown ?? first);
  return [list, footer];
}
