// Each slide or terminal once, with its tables as tables.

import { address } from "./api.js";
import { copy } from "./clipboard.js";
import { button, clock, counted, empty, h, warnings } from "./dom.js";
import { latestIn } from "./latest.js";
import { exportMenu } from "./menu.js";
import { paged } from "./paged.js";

export function screensView({ player, show, signal, memory }) {
  const path = `/videos/${player.video.id}/screens`;
  const place = h("section.card.stack");

  const screen = (each) =>
    h("li.stack",
      h(".row", button(clock(each.start), () => show({ time: each.time }), "quiet.clock", { "aria-label": `Show the screen at ${clock(each.start)}` }),
        h("span.muted.grow", each.again.length > 0 && `again at ${each.again.map((time) => clock(time)).join(", ")}`),
        button("Copy", () => copy(each.text, "the screen's text"), "quiet")),
      blocks(each));

  latestIn(place, signal)(path, {}, ({ screens, warnings: notes }) => [
    warnings(notes),
    screens.length
      ? [h(".row", h("h2.grow", counted(screens.length, "screen")), exportMenu("Export", { Markdown: address(path, { format: "markdown" }), JSON: address(path, { format: "json" }) })),
        paged(h("ol.ruled"), screens, screen, 20, memory)]
      : empty("No screens", "A slide or a terminal is listed here once the picture comes to rest on it."),
  ]);
  return place;
}

/** The text as it was laid out, but for the lines that a table holds. `rows` go with the lines that are not blank. */
function blocks({ text, rows, tables }) {
  const holds = ({ box: [x1, y1, x2, y2] }, { box }) => x1 <= box[0] && y1 <= box[1] && box[2] <= x2 && box[3] <= y2;
  const [runs, left] = [[], rows.values()];
  for (const line of text.split("\n")) {
    const row = line.trim() && left.next().value;
    const table = row && tables.find((each) => row.every((cell) => holds(each, cell)));
    if (table) runs.includes(table) || runs.push(table);
    else if (Array.isArray(runs.at(-1))) runs.at(-1).push(line);
    else if (line.trim()) runs.push([line]);
  }
  return [...new Set([...runs, ...tables])].map((run) =>
    h(".scrolls", { tabindex: 0, role: "group", "aria-label": run.header ? "Table" : "Text" }, run.header ? table(run) : h("pre", run.join("\n").trimEnd())));
}

const table = ({ header, rows }) =>
  h("table", h("thead", h("tr", header.map((cell) => h("th", { scope: "col" }, cell)))), h("tbody", rows.map((row) => h("tr", row.map((cell) => h("td", cell))))));
