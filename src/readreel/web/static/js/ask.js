// The question, its answer, and the evidence.

import { follow, frameAddress } from "./api.js";
import { busy, button, clock, fill, form, h, notice, oneLine, percent, sentence } from "./dom.js";

export function askServer(video, question, method, signal, onprogress) {
  return follow(`/videos/${video.id}/ask`, { body: { question, method }, signal }, onprogress);
}

/** `show` marks a piece of evidence in the player; `explain` is given each new answer, or null. */
export function askPanel(video, methods, { show, explain, signal }) {
  const result = h(".result", { "aria-live": "polite" },
    h("p.muted", "Ask about anything that is written in the picture. The player jumps to where the answer was read."));
  const input = h("input.grow", {
    name: "question", required: true, maxlength: 2000, placeholder: "What is the speed limit?", "aria-label": "Question", "data-focus": true,
  });
  const method = h("select", { "aria-label": "Method" }, methods.map((name) => h("option", name)));

  async function ask() {
    const stop = new AbortController();
    const bar = busy("Working", () => (stop.abort(), input.focus()));
    fill(result, bar);
    explain(null);
    try {
      const answer = await askServer(video, input.value, method.value, AbortSignal.any([signal, stop.signal]), bar.update);
      fill(result, verdict(answer), evidenceList(video, answer, show),
        answer.warnings.map((warning) => notice("warning", sentence(warning))),
        button("How was this found?", () => explain(answer, true), "quiet"));
      explain(answer);
      if (answer.answer !== null && answer.evidence.length) show(answer.evidence[0]);
    } finally {
      bar.remove();
    }
  }

  return h("section.card.stack.ask",
    h(".row", h("h2.grow", "Ask"), h("label.row.muted", "Method", method)),
    form("", ask, h(".row", input, h("button.primary", "Ask"))), result);
}

export function verdict({ answer, best_guess, confidence, seconds }) {
  const sure = confidence !== null && answer !== null;
  return h(".verdict",
    answer === null ? h("p.answer.declined", "Not found") : h("p.answer", { dir: "auto" }, answer),
    answer === null && h("p.muted", "The video does not seem to show it.", best_guess !== "" && [" The best guess was ", h("q", best_guess), "."]),
    h(".row.wrap.muted", sure && h("meter", { value: confidence, "aria-label": "Confidence" }),
      h("span", sure && `${percent(confidence)} confident · `, `${seconds.toFixed(1)} s`)));
}

function evidenceList(video, { answer, evidence }, show) {
  const item = (place) =>
    h("li", button([cropImage(video, place, 160), video.duration > 0 && h("span.clock", clock(place.time)), h("bdi.grow", oneLine(place.text) || "The whole frame")],
      () => show(place), "evidence"));
  return evidence.length > 0 && [h("h3", answer === null ? "Nearest matches" : "Evidence"), h("ul", evidence.slice(0, 3).map(item))];
}

export const cropImage = (video, { time, crop }, size) => h("img", { src: frameAddress(video.id, time, size, crop), alt: "", loading: "lazy" });
