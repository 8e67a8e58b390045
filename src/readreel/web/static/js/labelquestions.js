// A clip's saved questions: what each person said, what came of it, and what this person may do about it.

import { call } from "./api.js";
import { button, clock, h, notice, sentence, toast } from "./dom.js";
import { action, confirmed, reopen, takeBack } from "./labelactions.js";
import { link } from "./navigation.js";

export const OUTCOMES = { unchecked: "To check", kept: "Kept", disagreed: "Disagreed", flagged: "Flagged" };
const STATES = { open: "Being written", written: "Written", rejected: "Rejected" };

/** The address of the last Correct that was pressed: from there, one step back is where the person was. */
export let correcting = null;

/** `changed` draws the list anew. Without a `player`, a moment is a link to the clip. */
export const questionList = (clip, context) => h("ol.written", clip.questions.map((question) => item(question, clip, context)));

export function clipHeading(clip, title, { person, signal }) {
  const again = () => reopen(clip.id, person).then(() => signal.aborted || (location.hash = link("label/write")));
  const mayReopen = !clip.missing && (clip.state === "rejected" || (clip.state === "written" && clip.mine));
  return h(".row.clip-heading",
    h(".grow", h("h2", title), clip.writer && h("p.muted", `${STATES[clip.state]} by `, clip.mine ? "you" : h("bdi.person", clip.writer))),
    mayReopen && action("Reopen", again, { "aria-label": `Reopen ${clip.name}` }, ""));
}

function item(question, clip, context) {
  const { outcome, check, warning } = question;
  const moment = (time) =>
    context.player ? button(clock(time), () => context.player.stopAt(time), "quiet.clock")
      : clip.missing ? h("span.muted.clock", clock(time)) : h("a.quiet.clock", { href: link("label/clip", { id: clip.id, at: time }) }, clock(time));
  const said = (name, isMine, { answers, time, flag }) => [
    h("dt.muted.person.cut", isMine ? "You" : name),
    h("dd.row", flag ? h("span", `Flag: ${flag}`)
      : answers ? [h("span.grow.answers", answers.map((answer) => h("bdi", answer))), moment(time)] : h("span.muted", "Hidden, to keep the check blind")),
  ];
  return h("li", { tabindex: -1, "data-question": question.id },
    h(".row.asked", h("p.grow", h("bdi", question.question)), h(`span.outcome.${outcome}`, OUTCOMES[outcome])),
    h("dl.said", said(clip.writer, clip.mine, question), check && said(check.checker, question.checked_by_me, check)),
    check?.question_type && h("p.muted", `${check.question_type === "sign" ? "Road sign" : "Text"} · answer ${check.answer_in_video ? "" : "not "}written in the clip`),
    warning && !check && clip.mine && notice("warning", `${sentence(warning)}. If it does, correct or remove it. The checker decides.`),
    h(".row.wrap.actions", actions(question, clip, context)));
}

function actions({ id, question, answers, check, checked_by_me, revision }, clip, { person, changed }) {
  const named = (label) => ({ "aria-label": `${label}: ${question}` });
  const href = link("label/clip", { id: clip.id, correct: id });
  const sure = (label, title, consequence, work, kind) =>
    action(label, async () => {
      if (!(await confirmed(title, question, consequence, label, kind))) return;
      await work();
      await changed(id);
    }, named(label));

  const remove = () => call(`/labels/clips/${clip.id}/questions/${id}`, { method: "DELETE", query: { person, revision } }).then(() => toast("Removed"));
  const withdraw = () => takeBack(id, clip.name, person, check).then(() => toast("Taken back"));
  const look = () => call(`/labels/questions/${id}/look`, { body: { person } });
  return [
    clip.mine && !clip.missing && h("a.quiet", { href, onclick: () => (correcting = href), ...named("Correct") }, "Correct"),
    clip.mine && sure("Remove", "Remove this question?", check ? "Its answers and its check go too, for good." : "Its answers go too, for good.", remove, "danger"),
    checked_by_me && sure("Take back", "Take your check back?", "The question waits to be checked again. It comes back to you, unless you asked to see its answers.", withdraw),
    check && !answers && sure("Show answers", "Show the answers?", "If this question is ever checked again, someone else must do it.", look),
  ];
}

/** After a list is drawn anew, the keyboard goes on from the same question, or from where it was. */
export const refocus = (place, id) => (place.querySelector(`[data-question="${id}"]`) ?? place).focus({ preventScroll: true });
