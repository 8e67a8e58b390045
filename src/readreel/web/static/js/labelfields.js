// What the forms for writing, correcting and checking share.

import { empty, field, h } from "./dom.js";
import { Player } from "./player.js";

const STEP = 0.1; // seconds, for an arrow key

export const playerFor = (video, signal) => (video?.width ? new Player(video, signal) : null);

export function picture(player, name, trouble = "This clip cannot be read") {
  player?.tools.replaceChildren(h("span.muted.cut", { title: name }, name));
  return player?.element ?? h(".card", empty(trouble, name));
}

export const questionField = (value = "") =>
  field("Question", h("input", { name: "question", value, required: true, maxlength: 500, dir: "auto", "data-focus": true }),
    "About text or a road sign in the clip. No licence plates.");

export const answersField = (answers = [], focus = false) =>
  field("Answers", h("textarea", { name: "answers", rows: 2, required: true, dir: "auto", "data-focus": focus }, answers.join("\n")),
    "One on each line, if more than one is right.");

/** The moment is wherever the player stands, and this moves the player, so the keyboard need not leave the form. */
export function momentField(player, signal) {
  if (!player?.video.duration) return null;
  const show = () => Math.abs((input.valueAsNumber || 0) - player.time) > 0.008 && (input.value = Number(player.time.toFixed(2)));
  const onkeydown = (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    player.stopAt(Math.round(player.time / STEP + direction * (event.shiftKey ? 10 : 1)) * STEP);
  };
  const oninput = () => Number.isFinite(input.valueAsNumber) && player.stopAt(input.valueAsNumber);
  const input = h("input.moment", { type: "number", step: "any", value: 0, required: true, onkeydown, oninput });
  player.addEventListener("time", () => input.value === "" && input.matches(":focus") || show(), { signal });
  show();
  return field("Moment, in seconds", input, "Where the question is best answered. Move the player, or use ↑ and ↓.");
}

export function answered(data, { video }, { moment }) {
  // A player that was never moved would pass for a choice of the first frame.
  if (moment === undefined && video.duration > 0) throw new Error("choose the moment first: move the player to where the question is best answered");
  return { answers: data.get("answers").split("\n"), time: moment ?? 0 };
}

/** Nothing can be typed into a form that is about to go, where it would be lost. */
export async function whileLocked(form, work) {
  const lock = (readOnly) => form.querySelectorAll("input, textarea").forEach((control) => (control.readOnly = readOnly));
  lock(true);
  try {
    await work();
  } finally {
    lock(false);
  }
}
