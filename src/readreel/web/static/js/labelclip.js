// One clip with its questions, where a question is corrected.

import { call } from "./api.js";
import { button, fill, form, h, notice, toast } from "./dom.js";
import { openedClip } from "./labelactions.js";
import { Draft } from "./labeldraft.js";
import { answered, answersField, momentField, picture, playerFor, questionField, whileLocked } from "./labelfields.js";
import { clipHeading, correcting, questionList, refocus } from "./labelquestions.js";
import { link } from "./navigation.js";

export async function clipPart(place, { person, signal, query }) {
  const id = Number(query.get("id"));
  const { clip, video } = await openedClip(id, person, signal);
  const [player, card] = [playerFor(video, signal), h("section.card.stack", { tabindex: -1 })];
  const chosen = clip.mine && player && clip.questions.find((question) => question.id === Number(query.get("correct")));

  const show = (now) => fill(card, clipHeading(now, "Saved questions", { person, signal }),
    now.questions.length ? questionList(now, { person, player, changed }) : h("p.muted", "There are none."));
  const changed = async (question) => (show((await openedClip(id, person, signal)).clip), refocus(card, question));

  if (!chosen) player?.stopAt(Number(query.get("at")) || 0);
  fill(place, h(".watch", picture(player, clip.name, clip.missing ? "This clip's file is missing" : undefined),
    chosen ? correctionForm(chosen, clip, { person, player, signal }) : show(clip)));
}

function correctionForm({ id, question, answers, time, check, revision }, clip, { person, player, signal }) {
  const draft = new Draft(person, clip.name, `correct ${id}`);

  function leave() {
    draft.drop();
    if (signal.aborted) return;
    if (correcting === location.hash) history.back();
    else location.replace(link("label/clip", { id: clip.id }));
  }

  const correct = (data) =>
    whileLocked(element, async () => {
      const body = { person, revision, question: data.get("question"), ...answered(data, player, draft) };
      await call(`/labels/clips/${clip.id}/questions/${id}`, { method: "PUT", body });
      toast("Saved");
      leave();
    });

  draft.followPlayer(player, signal, time);
  const element = form(".card.stack", correct, h("h2", "Correct this question"),
    check && notice("warning", h("bdi.person", check.checker), check.flag ? ` flagged it: “${check.flag}”. ` : ` answered “${check.answers.join("”, “")}”. `,
      "If you reword the question, it is checked again. Otherwise that check stands."),
    questionField(question), answersField(answers), momentField(player, signal),
    h(".row", h("button.primary.grow", "Save correction"), button("Cancel", leave)));
  return draft.follow(element);
}
