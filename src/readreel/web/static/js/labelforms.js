// The forms of the two stages. "Saved" shows only after the server has said that the label is on disk.

import { call } from "./api.js";
import { button, clock, field, fill, form, h, toast } from "./dom.js";

const FLAGS = ["It cannot be answered from the clip", "It is unclear or wrong", "It is not about text or a road sign", "It is about a licence plate"];

export function writingTask({ clip, questions, limit }, person, player, next) {
  const path = `/labels/clips/${clip}`;
  const [list, count, closing] = [h("ol.written"), h("span.muted"), h("button")];
  const question = h("input", { name: "question", required: true, maxlength: 500, "data-focus": true });
  const save = h("button.primary", "Save question");

  function show(written) {
    questions = written;
    count.textContent = `${written.length} of at most ${limit}`;
    save.disabled = written.length >= limit || !player;
    closing.textContent = written.length ? "Finish this clip" : "Reject this clip: nothing to ask";
    fill(list, written.map(({ id, question, answers, time }) => {
      const remove = () => call(`${path}/questions/${id}`, { method: "DELETE", query: { person } }).then(show, (error) => toast(error.message));
      return h("li.row", button(clock(time), () => player?.stopAt(time), "quiet.clock"),
        h(".grow", h("p", question), h("p.muted", answers.join(" · "))), button("Remove", remove, "quiet", { "aria-label": `Remove: ${question}` }));
    }));
  }

  async function write(data) {
    show(await call(`${path}/questions`, { body: { person, question: data.get("question"), ...answered(data, player) } }));
    toast("Saved");
    writing.reset();
    question.focus();
  }

  async function close() {
    if (question.value.trim() && !save.disabled) throw new Error("the question above is not saved: save it, or clear it");
    await call(`${path}/close`, { body: { person, state: questions.length ? "written" : "rejected" } });
    toast(questions.length ? "Clip finished" : "Clip rejected");
    await next();
  }

  const writing = form(".card.stack", write, h("h2", "Write a question"),
    field("Question", question, "About text or a road sign in the clip. No licence plates."), answerFields(player), save);
  show(questions);
  return h(".stack", writing, form(".card.stack", close, h(".row", h("h2.grow", "Saved questions"), count), list, closing));
}

export function checkingTask({ id, question }, person, player, next) {
  async function send(action, body) {
    await call(`/labels/questions/${id}/${action}`, { body: { person, ...body } });
    toast("Saved");
    await next();
  }

  const check = (data) =>
    send("check", { ...answered(data, player), question_type: data.get("type"), answer_in_video: data.get("written") === "yes" });
  const reasons = h("select.grow", { name: "reason", required: true, "aria-label": "Reason" },
    h("option", { value: "" }, "Choose a reason"), FLAGS.map((reason) => h("option", reason)));
  return h(".stack",
    form(".card.stack", check, h("h2", "Answer this question"), h("p.question", { dir: "auto" }, question), answerFields(player, true),
      radios("The question is about", "type", { text: "Text", sign: "A road sign" }),
      radios("The answer is written in the clip", "written", { yes: "Yes", no: "No" }),
      h("button.primary", { disabled: !player }, "Save and continue")),
    form(".card.stack", (data) => send("flag", { reason: data.get("reason") }),
      h("h2", "Something wrong with it?"), h(".row", reasons, h("button", "Flag"))));
}

/** The moment is wherever the player stands. */
function answerFields(player, focus) {
  const moment = h("strong.clock", clock(player?.time ?? 0));
  const follow = () => (moment.isConnected ? (moment.textContent = clock(player.time)) : player.removeEventListener("time", follow));
  player?.addEventListener("time", follow);
  return [
    field("Answers", h("textarea", { name: "answers", rows: 2, required: true, "data-focus": focus }), "One on each line, if more than one is right."),
    h(".field", h("span", "Moment: ", moment), h("small", "Stop the player where the question is best answered.")),
  ];
}

function answered(data, { time, video }) {
  // A player that was never moved would pass for a choice of the first frame.
  if (time < 0.01 && video.duration > 0) throw new Error("choose the moment first: move the player to where the question is best answered");
  return { answers: data.get("answers").split("\n"), time };
}

const radios = (legend, name, options) =>
  h("fieldset.field", h("legend", legend),
    h(".row.spaced", Object.entries(options).map(([value, label]) => h("label.row", h("input", { type: "radio", name, value, required: true }), label))));
