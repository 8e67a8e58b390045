// Words, or signs of a kind, across the library. Each search is a step in the history, and Back returns to its results.

import { address, frameAddress } from "./api.js";
import { choices, clock, counted, empty, fill, h, oneLine, warnings } from "./dom.js";
import { latestIn } from "./latest.js";
import { exportMenu } from "./menu.js";
import { link, placeLink, redraw } from "./navigation.js";
import { paged } from "./paged.js";

const MODES = {
  search: { label: "Words", example: "A word or phrase, such as airport", hint: "Forgives a misread letter. Numbers must match exactly." },
  find: { label: "Signs of a kind", example: "A kind, such as speed limits or shop names", hint: "The model looks at the signs whose words could fit, so this takes longer than a search for words." },
};
const OPTIONS = { meaning: "Other words for it too", stamps: "Rank watermarks and stamps like other text" };
const PAGE = 60;

export function searchScreen(main, { signal, query, memory }) {
  let mode = query.get("mode") === "find" ? "find" : "search";
  const text = query.get("text");
  const input = h("input.grow", { type: "search", required: true, maxlength: 500, value: text, "aria-label": "What to look for", "data-focus": true });
  const [hint, results] = [h("span.muted.grow"), h(".stack.results", { "aria-live": "polite" })];
  const options = Object.entries(OPTIONS).map(([name, label]) => h("label.row.muted", h("input", { type: "checkbox", name, value: 1, checked: query.has(name) }), label));

  function choose(chosen) {
    mode = chosen;
    [input.placeholder, hint.textContent] = [MODES[mode].example, MODES[mode].hint];
    for (const option of options) option.hidden = mode === "find";
  }

  function onsubmit(event) {
    event.preventDefault();
    const next = link("search", { mode, text: input.value, ...Object.fromEntries(new FormData(event.target)) });
    if (next !== location.hash) return void (location.hash = next);
    delete memory.found;
    redraw();
  }

  const labels = Object.fromEntries(Object.entries(MODES).map(([name, { label }]) => [name, label]));
  choose(mode);
  fill(main, h(".row.heading", h("h1.grow", "Search the library"), choices("Look for", labels, mode, choose)),
    h("form.card.stack", { onsubmit, autocomplete: "off" }, h(".row", input, h("button.primary", "Search")), h(".row.wrap.options", hint, options)), results);
  if (!text) return;
  input.setSelectionRange(text.length, text.length);
  const path = `/${mode}`;
  const asked = mode === "find" ? { kind: text } : { query: text, overlays: query.has("stamps") || null, meaning: query.has("meaning") || null };
  const draw = (reply) => found((memory.found = reply), text, (format) => address(path, { ...asked, format }), memory);
  if (memory.found) fill(results, draw(memory.found));
  else latestIn(results, signal)(path, { ...asked, limit: 1000 }, draw);
}

function found({ hits, total, searched, skipped, warnings: notes }, text, file, memory) {
  if (!searched && !skipped) return empty("The library is empty", "Add a video, and its text can be searched here.", h("a.button", { href: "#/" }, "Go to the library"));
  const files = { "Spreadsheet (CSV)": file("csv"), JSON: file("json"), ...(hits.some(position) && { "Map (GeoJSON)": file("geojson") }) };
  return [
    warnings([skipped > 0 && `Left out: ${counted(skipped, "video")} without a finished scan.`, ...notes.slice(0, 3), notes.length > 3 && `and ${notes.length - 3} more warnings`].filter(Boolean)),
    total
      ? [h(".row", h("p.muted.grow.summary", `${counted(total, "result")} for `, h("q", text), ` in ${counted(searched, "video")}`, total > hits.length && `; these are the first ${hits.length}, and an export has all`),
        exportMenu("Export", files)), paged(h("ul.cards"), hits, card, PAGE, memory)]
      : empty("Nothing found", ["No match for ", h("q", text), ` in ${counted(searched, "video")}. Try fewer or other words.`]),
  ];
}

function position(hit) {
  const { latitude, longitude } = hit.position ?? hit.stamp ?? {};
  return latitude != null && `${latitude.toFixed(5)}, ${longitude.toFixed(5)}`;
}

function card(hit) {
  const [x1, y1, x2, y2] = hit.box;
  const height = Math.max((y2 - y1) * 1.6, (x2 - x1) * 0.8, 160);
  const [x, y, across, down] = [(x1 + x2) / 2, (y1 + y2) / 2, (height * 8) / 9, height / 2];
  const crop = [x - across, y - down, x + across, y + down].map(Math.round);
  return h("li.card.tile", h("a", { href: placeLink(hit) },
    h(".poster", h("img", { src: frameAddress(hit.video_id, hit.time, 480, crop), alt: "", loading: "lazy" }), hit.end > 0 && h("span.badge", clock(hit.time))),
    h("strong", { dir: "auto", title: hit.text }, oneLine(hit.text))),
  h(".row", h("span.muted.cut", hit.video, position(hit) && [h("br"), position(hit)]), hit.doubt && h("span.tag", "unsure"), hit.by_meaning && h("span.tag", "akin")));
}
