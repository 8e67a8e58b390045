// The subtitles that are burned into the picture.

import { address } from "./api.js";
import { button, clock, counted, empty, h, warnings } from "./dom.js";
import { latestIn } from "./latest.js";
import { exportMenu } from "./menu.js";
import { amend, current } from "./navigation.js";
import { paged } from "./paged.js";
import { regionField, regionIn } from "./region.js";

export function subtitlesView({ player, show, signal, memory }) {
  const path = `/videos/${player.video.id}/subtitles`;
  const place = h(".stack");
  const run = latestIn(place, signal);
  const [input, controls] = regionField(player, current().query.get("band"), read);

  const cue = ({ time, end, text }) =>
    h("li", button([h("span.clock", `${clock(time)} – ${clock(end)}`), h("bdi.grow", text)], () => show({ time: (time + end) / 2 }), "cue"));

  function read(event) {
    event?.preventDefault();
    const region = regionIn(input);
    const file = (format) => address(path, { region, format });
    amend({ band: region });
    run(path, { region }, ({ cues, warnings: notes }) => [
      warnings(notes),
      cues.length
        ? [h(".row", h("h3.grow", counted(cues.length, "cue")), exportMenu("Export", { SRT: file("srt"), WebVTT: file("vtt") })), paged(h("ol"), cues, cue, 50, memory)]
        : empty("No subtitles were found", "If there are some, give the region in which they appear."),
    ]);
  }

  read();
  return h("section.card.stack", h("h2", "Subtitles in the picture"),
    h("form.row", { onsubmit: read, autocomplete: "off" }, controls, h("button", "Read")), place);
}
