// One answer: what it says, how sure it is, and where it was read.

import { frameAddress } from "./api.js";
import { clock, h, oneLine, percent, warnings } from "./dom.js";
import { paged } from "./paged.js";

const SURE = 0.5;

/** The class for its colour. Only an answer that is likelier right than wrong is green. */
export const sureness = (text, confidence) =>
  text === null ? "declined" : confidence === null ? "unrated" : confidence < SURE ? "unsure" : "sure";

export function verdict({ answer, best_guess, looked_for, confidence, seconds }) {
  const tone = sureness(answer, confidence);
  const rated = tone === "sure" || tone === "unsure";
  const rating = { sure: "", unsure: "Unsure: only " }[tone];
  return h(`.verdict.${tone}`,
    h(answer?.length > 40 ? "p.answer.long" : "p.answer", { dir: "auto" }, answer ?? "Not found"),
    answer === null && h("p.muted", "It does not seem to be shown.",
      looked_for && [" It looked for ", h("q", looked_for), "."], best_guess !== "" && [" The best guess was ", h("q", best_guess), "."]),
    h(".row.wrap.muted", rated && h("meter", { value: confidence, "aria-label": "Confidence" }),
      h("span", rated && `${rating}${percent(confidence)} confident · `, tone === "unrated" && "No confidence was given · ", `${seconds.toFixed(1)} s`)));
}

/** `control(place, content)` makes the button or link that goes to a place. */
export function answerBody(answer, control, withVideos) {
  const row = (place) => {
    const content = [
      place.video_id && cropImage({ ...place, crop: around(place) }, 160),
      h("span.grow.lines", h("bdi", oneLine(place.text) || "No text was read here"), withVideos && h("span.muted", place.video, !place.video_id && " (no longer in the library)")),
      h("span.clock", clock(place.time)),
    ];
    return h("li", place.video_id ? control(place, content) : h(".evidence.row", content));
  };
  const items = (answer.answer !== null && answer.items) || [];
  const [title, places, first] = items.length ? ["Items", items, 8] : [answer.answer === null ? "Nearest matches" : "Evidence", answer.evidence, 3];
  return [verdict(answer), places.length > 0 && [h("h4.caption", title), paged(h("ol"), places, row, first)], warnings(answer.warnings)];
}

const around = ({ crop, box }) => crop ?? box.map((edge, side) => edge + (side < 2 ? -16 : 16));

export const cropImage = ({ video_id, time, crop }, size) => h("img", { src: frameAddress(video_id, time, size, crop), alt: "", loading: "lazy" });
