// A video's scan as the server reports it. A question or another window may resume one that was cancelled.

import { call, pause } from "./api.js";
import { busy, button, failure, fill, h, isAbort, percent, toast } from "./dom.js";

/** Shows its state in `place`, and gives the outline of its signs once there is one. */
export async function scanOf(video, place, signal) {
  const path = `/videos/${video.id}`;
  const act = (method) => () => (place.focus(), call(`${path}/scan`, { method }).catch((error) => toast(error.message)));
  const bar = busy("Scanning", act("DELETE"));
  let shown;

  function show(name, ...content) {
    if (name !== shown) fill(place, content);
    shown = name;
  }

  place.tabIndex = -1;
  if (video.state === "waiting" || video.state === "scanning") await call(`${path}/scan`, { method: "POST", signal }); // to the front
  while (video.state !== "ready") {
    const { state, progress, error } = video;
    if (state === "cancelled") show(state, h(".row", h("span.muted.grow", "The scan was cancelled."), button("Resume", act("POST"))));
    else if (state === "failed") show(state, failure({ message: error }), button("Scan again", act("POST")));
    else if (state) show("busy", bar);
    bar.update({ step: state === "waiting" ? "Waiting for another scan" : `Scanning ${percent(progress ?? 0)}`, share: progress });
    await pause(400, signal);
    video = await call(path, { signal }).catch((problem) => {
      if (isAbort(problem) || problem.status) throw problem;
      show("unreachable", failure(problem));
      return {};
    });
  }
  fill(place, busy("Loading the text"));
  return call(`${path}/outline`, { signal });
}
