// Words, or signs of a kind, across the library. The address holds the search, so Back returns to it.

import { follow, frameAddress } from "./api.js";
import { busy, button, choices, clock, counted, empty, fill, form, h, notice, oneLine, sentence } from "./dom.js";
import { watchAddress } from "./watch.js";

const MODES = {
  search: { label: "Words", name: "query", example: "A word or phrase, such as airport", hint: "Finds text wherever it is written, and forgives a misread letter. Numbers must match exactly." },
  find: { label: "Signs of a kind", name: "kind", example: "A kind, such as speed limits or shop names", hint: "The model looks at the signs whose words could fit, so this takes longer than a search for words." },
};
const PAGE = 60;

export function searchScreen(main, { signal, query }) {
  let mode = query.get("mode") === "find" ? "find" : "search";
  const input = h("input.grow", { type: "search", required: true, maxlength: 500, value: query.get("text"), "aria-label": "What to look for", "data-focus": true });
  const overlays = h("input", { type: "checkbox", checked: query.has("stamps") });
  const [hint, results] = [h("span.muted.grow"), h("div", { "aria-live": "polite" })];
  const stamps = h("label.row.muted", overlays, "Rank watermarks and stamps like other text");

  function choose(chosen) {
    mode = chosen;
    [input.placeholder, hint.textContent, stamps.hidden] = [MODES[mode].example, MODES[mode].hint, mode === "find"];
  }

  async function search() {
    const stop = new AbortController();
    const bar = busy("Searching", () => stop.abort());
    const asked = { [MODES[mode].name]: input.value, overlays: overlays.checked || null, limit: 1000 };
    history.replaceState(null, "", `#/search?${new URLSearchParams({ mode, text: input.value, ...(overlays.checked && { stamps: 1 }) })}`);
    fill(results, h(".card", bar));
    try {
      fill(results, found(await follow(`/${mode}`, { query: asked, signal: AbortSignal.any([signal, stop.signal]) }, bar.update)));
    } catch (error) {
      fill(results);
      throw error;
    }
  }

  const labels = Object.fromEntries(Object.entries(MODES).map(([name, { label }]) => [name, label]));
  const box = form(".card.stack", search, h(".row", input, h("button.primary", "Search")), h(".row.wrap", hint, stamps));
  choose(mode);
  fill(main, h(".row.heading", h("h1.grow", "Search the library"), choices("Look for", labels, mode, choose)), box, results);
  if (input.value) box.requestSubmit();
}

function found({ hits, total, searched, skipped, warnings }) {
  if (!searched && !skipped) return empty("The library is empty", "Add a video, and its text can be searched here.", h("a.button", { href: "#/" }, "Go to the library"));
  const grid = h("ul.cards", hits.slice(0, PAGE).map(card));
  const more = button("Show more", () => {
    grid.append(...hits.slice(grid.childElementCount, grid.childElementCount + PAGE).map(card));
    more.hidden = grid.childElementCount === hits.length;
  }, "", { hidden: hits.length <= PAGE });
  const notes = [skipped > 0 && `Left out: ${counted(skipped, "video")} without a finished scan.`, ...warnings.slice(0, 3)];
  return [
    notes.filter(Boolean).map((note) => notice("warning", sentence(note))),
    total
      ? h("p.heading.muted", `${counted(total, "result")} from a search of ${counted(searched, "video")}${total > hits.length ? `; these are the first ${hits.length}` : ""}`)
      : empty("Nothing found", `No match in ${counted(searched, "video")}. Try fewer or other words.`),
    grid, h(".row.centre", more),
  ];
}

function card(hit) {
  const [x1, y1, x2, y2] = hit.box;
  const height = Math.max((y2 - y1) * 1.6, (x2 - x1) * 0.8, 160);
  const [x, y, across, down] = [(x1 + x2) / 2, (y1 + y2) / 2, (height * 8) / 9, height / 2];
  const crop = [x - across, y - down, x + across, y + down].map(Math.round);
  return h("li.card.tile", h("a", { href: watchAddress(hit.video_id, hit) },
    h(".poster", h("img", { src: frameAddress(hit.video_id, hit.time, 480, crop), alt: "", loading: "lazy" }), hit.end > 0 && h("span.badge", clock(hit.time))),
    h("strong", { dir: "auto", title: hit.text }, oneLine(hit.text))), h(".row", h("span.muted.cut", hit.video), hit.doubt && h("span.tag", "unsure")));
}
