// The box for a question, and every question so far. One of them is open, and the address names it.

import { answerBody, sureness } from "./answer.js";
import { copy } from "./clipboard.js";
import { busy, button, failure, fill, h, isAbort, toast } from "./dom.js";
import { amend, current, link } from "./navigation.js";

const IN_SIGHT = 4;

/**
 * `control` makes what goes to a place, as for `answerBody`. `opened` is given the open question and its answer,
 * or nothing while there is none. `explain`, if given, shows how it was found.
 */
export function askPanel(questions, methods, { hint, example, control, opened, explain, memory }) {
  const rows = new Map();
  let open = current().query.get("answer");
  const input = h("input.grow", {
    required: true, maxlength: 2000, placeholder: example, "aria-label": "Question", "data-focus": true,
    value: memory.draft, oninput: () => (memory.draft = input.value),
  });
  const method = h("select", { "aria-label": "Method" }, methods.map((name) => h("option", name)));
  const [list, refused, stale, help] = [h("ol.turns"), h(".problem"), h(".problem"), h("p.muted", hint)];
  const earlier = button("", () => ((memory.all = true), update(), list.children[IN_SIGHT].querySelector("button").focus()), "quiet");

  async function ask(question, by) {
    fill(refused);
    try {
      choose((await questions.ask(question, by)).id);
    } catch (error) {
      if (isAbort(error)) return;
      fill(refused, failure(error, "Not asked: ", h("q", question), " "));
      input.value ||= question;
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    ask(input.value, method.value);
    input.value = memory.draft = "";
  }

  function choose(id) {
    open = id;
    amend({ answer: id, time: null, box: null, text: null });
    opened();
    update();
  }

  function update() {
    const { turns, error } = questions;
    for (const [id, row] of rows) if (!turns.some((turn) => turn.id === id)) row.remove(), rows.delete(id);
    turns.forEach((turn, index) => {
      if (!rows.has(turn.id)) rows.set(turn.id, turnRow(turn));
      const row = rows.get(turn.id);
      if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null); // moving one would take its focus
      row.hidden = index >= IN_SIGHT && !memory.all && turn.id !== open && turn.state !== "pending";
      row.update(turn);
    });
    const hidden = list.querySelectorAll(":scope > [hidden]").length;
    fill(earlier, `Show earlier ones (${hidden})`).hidden = !hidden;
    help.hidden = turns.length > 0;
    if (Boolean(error) !== stale.hasChildNodes()) fill(stale, error && failure(error));
  }

  function turnRow({ id, question, method: by }) {
    const [brief, body] = [h("bdi"), h(".result", { "aria-live": "polite" })];
    const head = button([h("bdi.grow", question), by !== methods[0] && h("span.tag", by), brief], () => choose(open === id ? null : id), "turn");
    const remove = () => questions.remove(id).then(() => (open === id && choose(null), input.focus()), (error) => isAbort(error) || toast(error.message));
    const removal = () => button("Remove", remove, "quiet");
    const bar = busy("Working", remove);
    const row = h("li", h("h3", head), body);
    let drawn;

    async function drawAnswer(turn) {
      const answer = await questions.answerOf(id);
      if (drawn !== "answered") return;
      const address = new URL(link(`answer/${id}`), location.href).href;
      fill(body, answerBody(answer, control, !questions.video),
        h(".row.wrap.actions", explain && button("How was this found?", explain, "quiet"), button("Copy link", () => copy(address, "the link"), "quiet"), removal()));
      opened(turn, answer);
    }

    row.update = (turn) => {
      const { state, progress, text, confidence, error } = turn;
      const wanted = open === id ? state : null;
      head.ariaExpanded = open === id;
      brief.hidden = open === id;
      brief.className = `brief ${sureness(text, confidence)}`;
      brief.textContent = { pending: progress?.step, failed: "Failed", answered: text ?? "Not found" }[state];
      if (progress) bar.update(progress);
      if (wanted === drawn) return;
      drawn = wanted;
      if (body.contains(document.activeElement)) head.focus();
      fill(body, wanted === "pending" && bar,
        wanted === "failed" && [failure({ message: error }), h(".row.actions", button("Ask again", () => ask(question, by).then(() => input.focus()), "quiet"), removal())]);
      if (wanted === "answered") drawAnswer(turn).catch((problem) => isAbort(problem) || fill(body, failure(problem)));
    };
    return row;
  }

  questions.addEventListener("change", update);
  update();
  if (open && !rows.has(open)) fill(refused, failure({ message: "that answer was removed: ask again" }));
  return h("section.card.stack.ask",
    h(".row", h("h2.grow", "Ask"), h("label.row.muted", "Method", method)),
    h("form.row", { onsubmit, autocomplete: "off" }, input, h("button.primary", "Ask")), refused, stale, help, list, earlier);
}
