// One video: the player, and beside it questions and text, screens, subtitles or values.

import { address, call } from "./api.js";
import { askPanel } from "./ask.js";
import { Boxes } from "./boxes.js";
import { copy } from "./clipboard.js";
import { button, choices, clock, failure, fill, h, isAbort, toast, warnings } from "./dom.js";
import { explanation } from "./explanation.js";
import { exportMenu } from "./menu.js";
import { amend } from "./navigation.js";
import { Player } from "./player.js";
import { Questions } from "./questions.js";
import { scanOf } from "./scan.js";
import { screensView } from "./screens.js";
import { subtitlesView } from "./subtitles.js";
import { textList } from "./textlist.js";
import { timeline } from "./timeline.js";
import { valuesView } from "./values.js";

const VIEWS = { ask: "Ask and read", screens: "Screens", subtitles: "Subtitles", values: "Values" };
const EXPORTS = {
  csv: "Spreadsheet (CSV)", srt: "Subtitles (SRT)", vtt: "Subtitles (WebVTT)", json: "JSON", icdar: "ICDAR XML", roadtext: "RoadText JSON",
};

export async function watchScreen(main, { server, signal, part, query, memory }) {
  const video = await call(`/videos/${encodeURIComponent(part)}`, { signal });
  const [tracks, text, exports] = [h("div"), h(".stack"), h("div")];
  const signs = scanOf(video, text, signal); // first, since the player's download of a long file would slow it
  signs.catch(() => {}); // `showText` reports it
  const questions = new Questions(video, signal);
  await questions.refresh();
  const player = new Player(video, signal);
  const boxes = new Boxes(player, signal);
  const show = (place) => boxes.mark((memory.place = place));
  const stages = explanation(questions, server.methods, show);

  // Back, or a link to a place, has said where the player stands. An answer that opens with the screen leaves it there.
  const [place, time] = [memory.place ?? placeIn(query), memory.time];
  let isSettled = time !== undefined || Boolean(place);
  function opened(turn, answer) {
    stages.open(turn);
    if (!turn) boxes.unmark(), (isSettled = false), delete memory.place; // the last question's mark would pass for this one's
    const best = answer?.answer != null && (answer.items?.[0] ?? answer.evidence[0]);
    if (best && !isSettled && !panels.ask.hidden) show(best);
  }

  async function showText(coming) {
    try {
      const { lines, warnings: notes } = await coming;
      const list = () => textList(lines, show, "text", (memory.list ??= { filter: query.get("filter") }), (filter) => amend({ filter }));
      fill(text, warnings(notes), lines.length ? list() : h("p.muted", "No text was found. It may be too small or too blurred to read."));
      fill(exports, exportMenu("Export", Object.fromEntries(Object.entries(EXPORTS).map(([format, label]) => [label, address(`/videos/${video.id}/export`, { format })]))));
      if (video.duration) await showTracks();
      boxes.scanned = true; // last, since their paths make the server load the whole scan
      player.redraw();
    } catch (error) {
      if (!isAbort(error)) fill(text, failure(error), button("Try again", () => showText(scanOf(video, text, signal))));
    }
  }

  async function showTracks() {
    const { lines } = await call(`/videos/${video.id}/outline`, { query: { of: "tracks" }, signal });
    if (lines.length) fill(tracks, timeline(player, lines, show, signal));
  }

  const panels = {
    ask: h(".stack",
      askPanel(questions, server.methods, {
        hint: "Ask about anything that is written in the picture. The player jumps to where the answer was read.",
        example: "What is the speed limit?",
        control: (each, content) => button(content, () => show(each), "evidence"),
        explain: () => (stages.scrollIntoView(), stages.focus()),
        opened, memory,
      }),
      h("section.card.stack", h(".row", h("h2.grow", "Text in this video"), exports), text)),
  };
  const side = h("div", panels.ask);
  const layout = h(".watch", player.element, side);

  function choose(view) {
    const make = { screens: screensView, subtitles: subtitlesView, values: valuesView }[view];
    panels[view] ??= side.appendChild(make({ player, show, signal, memory: (memory[view] ??= {}) }));
    for (const [name, panel] of Object.entries(panels)) panel.hidden = name !== view;
    layout.classList.toggle("even", (stages.hidden = view !== "ask"));
    amend({ view: view !== "ask" && view });
  }

  const view = Object.hasOwn(VIEWS, query.get("view")) ? query.get("view") : "ask";
  const toggleBoxes = ({ target }) => ((boxes.showAll = target.checked), player.redraw());
  fill(player.tools,
    h("label.row", h("input", { type: "checkbox", checked: true, onchange: toggleBoxes }), "Boxes"),
    button("Copy this frame's text", ({ currentTarget }) => copyText(player, currentTarget, signal)));
  player.element.append(tracks);
  player.addEventListener("time", () => signal.aborted || (memory.time = player.time));
  fill(main,
    h(".row.heading", h("h1.cut", { title: video.name }, video.name), h("span.muted.grow", `${video.width} × ${video.height}`), choices("View", VIEWS, view, choose)),
    layout, stages);
  choose(view);
  if (place) show(place);
  if (time !== undefined) player.stopAt(time);
  showText(signs);
}

function placeIn(query) {
  const [time, box] = [Number(query.get("time")), query.get("box")?.split(",").map(Number)];
  return Number.isFinite(time) && box?.length === 4 ? { time, box, text: query.get("text") ?? "" } : null;
}

async function copyText({ video, time }, control, signal) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = true;
  try {
    const { text } = await call(`/videos/${video.id}/text`, { query: { time: time.toFixed(3) }, signal });
    await (text.trim() ? copy(text, `the text at ${clock(time)}`) : toast("There is no text in this frame"));
  } catch (error) {
    if (!isAbort(error)) toast(error.message);
  } finally {
    control.ariaBusy = false;
  }
}
