// Making a question set: who is working, the three parts of the work, and how far it has come.

import { address, call } from "./api.js";
import { button, counted, empty, field, fill, form, h } from "./dom.js";
import { checkingTask, writingTask } from "./labelforms.js";
import { Player } from "./player.js";

const PARTS = { write: "1. Write", check: "2. Check", export: "3. Export" };
const STAGES = {
  write: { path: "/labels/writing", task: writingTask, done: ["No clip is waiting", "Every clip is finished or with someone else. New clips appear here when they are added to the folder."] },
  check: { path: "/labels/checking", task: checkingTask, done: ["Nothing to check", "Questions appear here when someone else has finished a clip. You are never given your own."] },
};

export async function labelScreen(main, context) {
  const { server, signal } = context;
  const [part, person] = [Object.hasOwn(PARTS, context.part) ? context.part : "write", sessionStorage.getItem("person")];
  const again = () => dispatchEvent(new HashChangeEvent("hashchange"));
  if (!server.labelling) return fill(main, howToStart());
  if (!person) return fill(main, nameForm(again));

  const work = h("div");
  const tabs = Object.entries(PARTS).map(([name, label]) => h("a", { href: `#/label/${name}`, "aria-current": name === part && "page" }, label));
  await (part === "export" ? exportPart(work, signal) : stagePart(work, STAGES[part], person, signal));
  fill(main,
    h(".row.heading.wrap", h("h1", "Question set"), h("nav.choices", { "aria-label": "Stages" }, tabs), h("span.grow"),
      h(".row", h("span.muted", "Working as ", h("strong", person)), button("Change", () => (sessionStorage.removeItem("person"), again()), "quiet"))),
    work);
}

/** Hands out one task after another. The player stays while the clip does. */
async function stagePart(place, stage, person, signal) {
  let [player, playing] = [null, new AbortController()];

  async function next() {
    const task = await call(stage.path, { body: { person }, signal });
    if (task?.video.id !== player?.video.id || !player) {
      playing.abort();
      playing = new AbortController();
      player = task?.video.width ? new Player(task.video, AbortSignal.any([signal, playing.signal])) : null;
    }
    if (!task) return fill(place, empty(...stage.done, button("Look again", next)));
    player?.stopAt(0);
    player?.tools.replaceChildren(h("span.muted.cut", task.video.name));
    const picture = player?.element ?? h(".card", empty("This clip cannot be read", task.video.name));
    fill(place, h(".watch", picture, stage.task(task, person, player, next)));
    place.querySelector("[data-focus]")?.focus({ preventScroll: true });
  }

  await next();
}

async function exportPart(place, signal) {
  const tally = await call("/labels", { signal });
  const figures = (title, entries) =>
    h("section.card.stack", h("h2", title),
      h("dl.figures", Object.entries(entries).map(([label, count]) => h("div", h("dt.muted", label), h("dd", count.toLocaleString("en"))))));
  const download = (data) => h("a", { href: address("/labels/export", { seed: Number(data.get("seed")) }), download: true }).click();
  fill(place, h(".stack",
    h(".pair",
      figures("Clips", { "To write": tally.clips_open, Written: tally.clips_written, Rejected: tally.clips_rejected }),
      figures("Questions", { Kept: tally.kept, "To check": tally.unchecked, Disagreed: tally.disagreed, Flagged: tally.flagged })),
    form(".card.stack", download, h("h2", "Export"),
      h("p.muted", tally.kept
        ? `${counted(tally.kept, "question")} in RoadTextVQA's format, split by video: 80% train, 10% validation and 10% test.`
        : "A question is kept when the writer and the checker give a common answer. There is none yet."),
      h(".row.bottom", field("Seed of the split", h("input", { name: "seed", type: "number", min: 0, max: 1e9, value: 0, required: true })),
        h("button.primary", { disabled: !tally.kept }, "Download")))));
}

const nameForm = (again) =>
  form(".card.narrow.stack", (data) => (sessionStorage.setItem("person", data.get("person").trim()), again()),
    h("h1", "Make a question set"),
    h("p.muted", "One person writes questions about a clip. Another answers them without seeing the first answers. Questions on which the two agree are kept."),
    field("Your name", h("input", { name: "person", required: true, maxlength: 80, pattern: ".*\\S.*", "data-focus": true }),
      "Use the same name each time, so that you are never asked to check your own questions."),
    h("button.primary", "Start"));

const howToStart = () =>
  h(".card.narrow.stack", h("h1", "Make a question set"),
    h("p.muted", "Labels are kept in a folder that you choose. Cut your drives into clips, then start the server with that folder:"),
    h("pre.laid-out", "readreel dataset mine DRIVES --out my-set\nreadreel serve --labels my-set"));
