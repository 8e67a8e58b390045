// How far the set has come, and its download.

import { address, call } from "./api.js";
import { counted, field, fill, form, h, notice } from "./dom.js";
import { link } from "./navigation.js";

export async function exportPart(place, { signal }) {
  const tally = await call("/labels", { signal });
  const figures = (title, entries) =>
    h("section.card.stack", h("h2", title),
      h("dl.figures", Object.entries(entries).map(([label, count]) => h("div", h("dt.muted", label), h("dd", count.toLocaleString("en"))))));
  const download = (data) => h("a", { href: address("/labels/export", { seed: Number(data.get("seed")) }), download: true }).click();
  fill(place, h(".stack",
    h(".pair",
      figures("Clips", { "To write": tally.clips_open, Written: tally.clips_written, Rejected: tally.clips_rejected }),
      figures("Questions", { Kept: tally.kept, "To check": tally.unchecked, Disagreed: tally.disagreed, Flagged: tally.flagged })),
    tally.clips_missing > 0 && notice("warning", `The counts and the export leave out the questions of ${counted(tally.clips_missing, "missing clip")}. `,
      h("a", { href: link("label/review", { show: "missing" }) }, "See which")),
    tally.clips_copied > 0 && h("p.muted", `Not handed out: ${counted(tally.clips_copied, "clip")} that the set already has under another name.`),
    form(".card.stack", download, h("h2", "Export"),
      h("p.muted", tally.kept
        ? `${counted(tally.kept, "question")} in RoadTextVQA's format, split by video: 80% train, 10% validation and 10% test.`
        : "A question is kept when the writer and the checker give a common answer. There is none yet."),
      h(".row.bottom", field("Seed of the split", h("input", { name: "seed", type: "number", min: 0, max: 1e9, value: 0, required: true })),
        h("button.primary", { disabled: !tally.kept }, "Download")))));
}
