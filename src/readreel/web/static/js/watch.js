// One video: the player, its text, and questions about it.

import { address, call, pause } from "./api.js";
import { askPanel } from "./ask.js";
import { Boxes } from "./boxes.js";
import { busy, button, clock, dialog, failure, fill, h, isAbort, notice, percent, sentence, toast } from "./dom.js";
import { Player } from "./player.js";
import { stagesPanel } from "./stages.js";
import { textList } from "./textlist.js";
import { timeline } from "./timeline.js";

const EXPORTS = {
  csv: "Spreadsheet (CSV)", srt: "Subtitles (SRT)", vtt: "Subtitles (WebVTT)", json: "JSON", icdar: "ICDAR XML", roadtext: "RoadText JSON",
};

export const watchAddress = (id, { time, box, text }) => `#/video/${id}?${new URLSearchParams({ time, box, text })}`;

export async function watchScreen(main, { server, signal, part, query }) {
  const video = await call(`/videos/${encodeURIComponent(part)}`, { signal });
  const player = new Player(video, signal);
  const boxes = new Boxes(player, signal);
  const show = (place) => boxes.mark(place);
  const [tracks, text, exports, stages] = [h("div"), h(".stack"), h("div"), h("section.stages", { tabindex: -1 })];

  let [explained, comparing] = [null, new AbortController()];
  function explain(answer, goThere) {
    if (!answer) boxes.unmark(); // the last question's mark would pass for this one's
    if (answer !== explained) {
      comparing.abort();
      [explained, comparing] = [answer, new AbortController()];
      fill(stages, answer && stagesPanel(video, server.methods, answer, show, AbortSignal.any([signal, comparing.signal])));
    }
    if (goThere) stages.scrollIntoView(), stages.focus();
  }

  async function loadText() {
    try {
      const scan = await scanOf(video, text, signal);
      boxes.scanned = true;
      player.redraw();
      if (video.duration && scan.tracks.length) fill(tracks, timeline(player, scan.tracks, show, signal));
      fill(exports, exportMenu(video));
      fill(text, scan.warnings.map((warning) => notice("warning", sentence(warning))),
        scan.signs.length ? textList(scan.signs, show) : h("p.muted", "No text was found. It may be too small or too blurred to read."));
    } catch (error) {
      if (!isAbort(error)) fill(text, failure(error), button("Scan again", loadText));
    }
  }

  const toggleBoxes = ({ target }) => ((boxes.showAll = target.checked), player.redraw());
  fill(player.tools,
    h("label.row", h("input", { type: "checkbox", checked: true, onchange: toggleBoxes }), "Boxes"),
    button("Copy this frame's text", ({ currentTarget }) => copyText(player, currentTarget, signal)));
  player.element.append(tracks);
  fill(main,
    h(".row.heading", h("h1.cut", { title: video.name }, video.name), h("span.muted.grow", `${video.width} × ${video.height}`), exports),
    h(".watch", player.element,
      h(".stack", askPanel(video, server.methods, { show, explain, signal }), h("section.card.stack", h("h2", "Text in this video"), text))),
    stages);
  loadText();

  const [time, box] = [Number(query.get("time")), query.get("box")?.split(",").map(Number)];
  if (Number.isFinite(time) && box?.length === 4) show({ time, box, text: query.get("text") ?? "" });
}

/** Shows the scan's progress in `place` until it is done. */
async function scanOf({ id }, place, signal) {
  const cancel = () => call(`/videos/${id}/scan`, { method: "DELETE" }).catch((error) => toast(error.message));
  const bar = busy("Scanning", cancel);
  fill(place, bar);
  let video = await call(`/videos/${id}/scan`, { method: "POST", signal });
  while (video.state !== "ready") {
    if (video.state === "failed") throw new Error(video.error);
    if (video.state === "cancelled") throw new Error("the scan was cancelled");
    bar.update({ step: video.state === "waiting" ? "Waiting for another scan" : `Scanning ${percent(video.progress ?? 0)}`, share: video.progress });
    await pause(400, signal);
    video = await call(`/videos/${id}`, { signal });
  }
  bar.update({ step: "Loading the text" });
  return call(`/videos/${id}/scan`, { signal });
}

function exportMenu({ id }) {
  const link = ([format, label]) => h("a", { href: address(`/videos/${id}/export`, { format }), download: true }, label);
  const close = () => (menu.open = false);
  const menu = h("details.menu",
    { onkeydown: ({ key }) => key === "Escape" && (close(), menu.firstChild.focus()), onfocusout: (event) => menu.contains(event.relatedTarget) || close() },
    h("summary.button", "Export text"), h(".card", { tabindex: -1, onclick: close }, Object.entries(EXPORTS).map(link)));
  return menu;
}

async function copyText({ video, time }, control, signal) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = true;
  try {
    const { text } = await call(`/videos/${video.id}/text`, { query: { time: time.toFixed(3) }, signal });
    if (!text.trim()) return toast("There is no text in this frame");
    try {
      await navigator.clipboard.writeText(text);
      toast(`Copied the text at ${clock(time)}`);
    } catch {
      // Browsers keep the clipboard from a page on plain HTTP, unless it is on this machine.
      const area = h("textarea.laid-out", { readonly: true, rows: 10, wrap: "off", "aria-label": "Text" }, text);
      dialog(`The text at ${clock(time)}: press Ctrl+C to copy it`, area);
      area.select();
    }
  } catch (error) {
    if (!isAbort(error)) toast(error.message);
  } finally {
    control.ariaBusy = false;
  }
}
