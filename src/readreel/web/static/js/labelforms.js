// The forms of the two stages. "Saved" shows only after the server has said that the label is on disk.

import { call } from "./api.js";
import { fill, form, h, notice, sentence, toast } from "./dom.js";
import { checkDraft, openedClip, reopen, takeBack } from "./labelactions.js";
import { Draft } from "./labeldraft.js";
import { answered, answersField, momentField, questionField, whileLocked } from "./labelfields.js";
import { questionList, refocus } from "./labelquestions.js";

const FLAGS = ["It cannot be answered from the clip", "It is unclear or wrong", "It is not about text or a road sign", "It is about a licence plate"];

/** `next` takes what was just done, and how to undo it. */
export function writingTask({ clip, video, limit }, { person, player, signal, next }) {
  const [path, draft] = [`/labels/clips/${clip.id}`, new Draft(person, video.name, "write")];
  const [list, count, closing, save] = [h("div", { tabindex: -1 }), h("span.muted"), h("button"), h("button.primary", "Save question")];

  function show() {
    const { length } = clip.questions;
    count.textContent = `${length} of at most ${limit}`;
    save.disabled = length >= limit || !player;
    closing.textContent = length ? "Finish this clip" : "Reject this clip: nothing to ask";
    fill(list, questionList(clip, { person, player, changed: (id) => refresh().then(() => refocus(list, id)) })).hidden = !length;
  }

  async function refresh() {
    ({ clip } = await openedClip(clip.id, person, signal));
    show();
    if (list.hidden) question.focus();
  }

  async function write(data) {
    const sent = { question: question.value, answers: answers.value };
    const written = await call(`${path}/questions`, { body: { person, question: sent.question, ...answered(data, player, draft) } });
    draft.settle(writing, sent);
    toast(written.at(-1).warning ? "Saved, but see the warning about licence plates" : "Saved");
    if (!question.value && !answers.value) question.focus();
    await refresh();
  }

  async function close() {
    if ((question.value + answers.value).trim() && !save.disabled) throw new Error("the question above is not saved: save it, or clear it");
    const state = clip.questions.length ? "written" : "rejected";
    await whileLocked(writing, async () => {
      await call(`${path}/close`, { body: { person, state } });
      draft.drop();
      await next({ done: `${state === "written" ? "Finished" : "Rejected"} ${video.name}`, undo: () => reopen(clip.id, person) });
    });
  }

  draft.followPlayer(player, signal);
  const writing = draft.follow(form(".card.stack", write, h("h2", "Write a question"), questionField(), answersField(), momentField(player, signal), save));
  const { question, answers } = writing.elements;
  // A reload may have cut off the reply to a save that arrived.
  const isTyped = (saved) => saved.question === question.value.trim() && saved.answers.join("\n") === answers.value.trim();
  if (clip.questions.some(isTyped)) draft.settle(writing, { question: question.value, answers: answers.value });
  show();
  return [writing, form(".card.stack", close, h(".row", h("h2.grow", "Saved questions"), count), closing, list)];
}

export function checkingTask({ id, video, question, warning }, { person, player, signal, next }) {
  const draft = checkDraft(person, video.name, id);
  const send = (action, verb, body) =>
    whileLocked(checking, async () => {
      await call(`/labels/questions/${id}/${action}`, { body: { person, ...body } });
      draft.drop();
      toast("Saved");
      await next({ done: `${verb} “${question}”`, undo: () => takeBack(id, video.name, person, body) });
    });
  const check = (data) =>
    send("check", "Answered", { ...answered(data, player, draft), question_type: data.get("type"), answer_in_video: data.get("written") === "yes" });
  const reasons = h("select.grow", { name: "reason", required: true, "aria-label": "Reason" },
    h("option", { value: "" }, "Choose a reason"), FLAGS.map((reason) => h("option", reason)));

  draft.followPlayer(player, signal);
  const checking = form(".card.stack", check, h("h2", "Answer this question"), h("p.question", { dir: "auto" }, question),
    warning && notice("warning", `${sentence(warning)}. If it does, flag it.`),
    answersField([], true), momentField(player, signal),
    radios("The question is about", "type", { text: "Text", sign: "A road sign" }),
    radios("The answer is written in the clip", "written", { yes: "Yes", no: "No" }),
    h("button.primary", { disabled: !player }, "Save and continue"));
  const flagging = form(".card.stack", (data) => send("flag", "Flagged", { reason: data.get("reason") }),
    h("h2", "Something wrong with it?"), h(".row", reasons, h("button", "Flag")));
  return [draft.follow(checking), draft.follow(flagging)];
}

const radios = (legend, name, options) =>
  h("fieldset.field", h("legend", legend),
    h(".row.spaced", Object.entries(options).map(([value, label]) => h("label.row", h("input", { type: "radio", name, value, required: true }), label))));
