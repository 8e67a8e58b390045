// Undoing a slip, from whichever part of the page it is noticed on.

import { call } from "./api.js";
import { button, dialog, h, isAbort, toast } from "./dom.js";
import { Draft } from "./labeldraft.js";

export const openedClip = (id, person, signal) => call(`/labels/clips/${id}`, { query: { person }, signal });

export const reopen = (id, person) => call(`/labels/clips/${id}/reopen`, { body: { person } });

export const checkDraft = (person, clipName, id) => new Draft(person, clipName, `check ${id}`);

/** What the check said goes back into its form, to be put right. */
export async function takeBack(id, clipName, person, { answers, time, question_type, answer_in_video }) {
  await call(`/labels/questions/${id}/check`, { method: "DELETE", query: { person } });
  if (answers) checkDraft(person, clipName, id).keep({ answers: answers.join("\n"), time, type: question_type, written: answer_in_video ? "yes" : "no" });
}

/** A button whose work cannot run twice at once, and says why if it fails. */
export function action(label, work, attributes, kind = "quiet") {
  const element = button(label, async () => {
    if (element.ariaBusy === "true") return;
    element.ariaBusy = true;
    try {
      await work();
    } catch (error) {
      if (!isAbort(error)) toast(error.message);
    }
    element.ariaBusy = false;
  }, kind, attributes);
  return element;
}

export function confirmed(title, question, consequence, label, kind = "primary") {
  return new Promise((resolve) => {
    const content = h(".stack", h("p.question", { dir: "auto" }, question), h("p", consequence));
    const element = dialog(title, content, button(label, () => (resolve(true), element.close()), kind));
    element.addEventListener("close", () => resolve(false));
  });
}
