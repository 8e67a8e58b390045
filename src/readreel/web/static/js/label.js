// Making a question set: who is working, and on which part of the work.

import { button, field, fill, form, h } from "./dom.js";
import { clipPart } from "./labelclip.js";
import { exportPart } from "./labelexport.js";
import { reviewPart } from "./labelreview.js";
import { checkPart, writePart } from "./labelstages.js";
import { redraw } from "./navigation.js";

const TABS = { write: "Write", check: "Check", review: "Review", export: "Export" };
const PARTS = { write: writePart, check: checkPart, review: reviewPart, clip: clipPart, export: exportPart };

export async function labelScreen(main, { server, signal, query, part: asked }) {
  const [part, person] = [Object.hasOwn(PARTS, asked) ? asked : "write", sessionStorage.getItem("person")];
  if (!server.labelling) return fill(main, howToStart());
  if (!person) return fill(main, nameForm());

  const [work, current] = [h(".labelling"), part === "clip" ? "review" : part];
  const tabs = Object.entries(TABS).map(([name, label]) => h("a", { href: `#/label/${name}`, "aria-current": name === current && "page" }, label));
  await PARTS[part](work, { person, signal, query });
  signal.throwIfAborted();
  fill(main,
    h(".row.heading.wrap.label-heading", h("h1", "Question set"), h("nav.choices", { "aria-label": "Stages" }, tabs),
      h(".row.who", h("span.muted.cut", "Working as ", h("strong", person)), button("Change", () => (sessionStorage.removeItem("person"), redraw()), "quiet"))),
    work);
}

const nameForm = () =>
  form(".card.narrow.stack", (data) => (sessionStorage.setItem("person", data.get("person").trim()), redraw()),
    h("h1", "Make a question set"),
    h("p.muted", "One person writes questions about a clip. Another answers them without seeing the first answers. Questions on which the two agree are kept."),
    field("Your name", h("input", { name: "person", required: true, maxlength: 80, pattern: ".*\\S.*", "data-focus": true }),
      "Use the same name each time, so that you are never asked to check your own questions."),
    h("button.primary", "Start"));

const howToStart = () =>
  h(".card.narrow.stack", h("h1", "Make a question set"),
    h("p.muted", "Labels are kept in a folder that you choose. Cut your drives into clips, then start the server with that folder:"),
    h("pre.laid-out", "readreel dataset mine DRIVES --out my-set\nreadreel serve --labels my-set"));
