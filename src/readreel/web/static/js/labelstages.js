// Writing and checking: one task after another, with a way to undo the last.

import { call } from "./api.js";
import { empty, fill, h } from "./dom.js";
import { action, openedClip } from "./labelactions.js";
import { picture, playerFor } from "./labelfields.js";
import { checkingTask, writingTask } from "./labelforms.js";

export const writePart = stage(writingTask,
  async (person, signal) => {
    const task = await call("/labels/writing", { body: { person }, signal });
    return task && { ...task, clip: (await openedClip(task.clip, person, signal)).clip };
  },
  "No clip is waiting", "Every clip is finished or with someone else. New clips appear here when they are added to the folder.");

export const checkPart = stage(checkingTask,
  (person, signal) => call("/labels/checking", { body: { person }, signal }),
  "Nothing to check", "Questions appear here when someone else has finished a clip. You are never given your own.");

/** The player stays while the clip does. */
function stage(forms, fetchTask, ...whenNone) {
  return async (place, { person, signal }) => {
    let [player, playing, working] = [null, new AbortController(), new AbortController()];
    const until = (controller) => AbortSignal.any([signal, controller.signal]);

    async function next(last) {
      const task = await fetchTask(person, signal);
      working.abort();
      working = new AbortController();
      if (!player || task?.video.id !== player.video.id) {
        playing.abort();
        playing = new AbortController();
        player = playerFor(task?.video, until(playing));
      }
      const undo = last && h(".row.last-step", h("span.grow.cut", { role: "status" }, last.done), action("Undo", () => last.undo().then(() => next())));
      if (task) fill(place, h(".watch", picture(player, task.video.name), h(".stack", undo, forms(task, { person, player, signal: until(working), next }))));
      else fill(place, undo, empty(...whenNone, action("Look again", () => next(last), { "data-focus": true }, "")));
      if (!place.isConnected) return;
      place.querySelector("[data-focus]").focus({ preventScroll: true });
      scrollTo({ top: 0, behavior: "instant" }); // on a phone, the new clip is far above the button that was pressed
    }

    await next();
  };
}
