// How an answer was reached, in the terms of the method that gave it. Other methods' answers stand beside it.

import { cropImage, verdict } from "./answer.js";
import { busy, button, clock, counted, failure, fill, h, isAbort, oneLine, percent, toast, warnings } from "./dom.js";
import { paged } from "./paged.js";

const ABOUT = {
  tracked: "Works from the scan, and looks closely at the few places that bear on the question.",
  sfa: "Scan, Focus, Amplify: scores windows of one frame a second.",
  plain: "Whole frames, straight into the model.",
};

/** Its `open` takes the question that is open, or nothing. */
export function explanation(questions, methods, show) {
  const section = h("section.stages", { tabindex: -1 });
  const [columns, cards] = [h(".columns", { tabindex: -1 }), new Map()];
  let [opened, isComparing] = [null, false];

  function compare({ currentTarget }) {
    isComparing = currentTarget.hidden = true;
    columns.focus({ preventScroll: true });
    for (const method of methods.filter((name) => [undefined, "failed"].includes(latest(name)?.state))) {
      questions.ask(opened.question, method).catch((error) => isAbort(error) || toast(error.message));
    }
    update();
  }

  const latest = (method) => questions.turns.find((turn) => turn.question === opened.question && turn.method === method);

  function update() {
    if (!opened) return;
    const others = isComparing ? methods.filter((method) => method !== opened.method).map(latest).filter(Boolean) : [];
    const wanted = [opened, ...others].map((turn) => {
      const key = `${turn.id} ${turn.state}`;
      if (!cards.has(key)) cards.set(key, card(turn, questions, show));
      if (turn.progress) cards.get(key).querySelector(".busy").update(turn.progress);
      return cards.get(key);
    });
    columns.classList.toggle("several", isComparing);
    for (const child of [...columns.children]) if (!wanted.includes(child)) child.remove();
    wanted.forEach((each, index) => columns.children[index] === each || columns.insertBefore(each, columns.children[index] ?? null));
  }

  section.open = (turn) => {
    [opened, isComparing] = [turn, false];
    cards.clear();
    fill(section, turn && [h(".row.heading", h("h2", "How it was found"), h("q.muted.grow", turn.question), button("Compare methods", compare)), columns]);
    update();
  };
  questions.addEventListener("change", update);
  return section;
}

function card({ id, method, state, error }, questions, show) {
  const header = h("header", h("h3", method), h("p.muted", ABOUT[method] ?? ""));
  const element = h("article.card.method", header);
  const fail = (problem) => isAbort(problem) || header.append(failure(problem));
  if (state === "pending") header.append(busy("Waiting its turn", () => questions.remove(id).catch(fail)));
  else if (state === "failed") fail({ message: error });
  else {
    questions.answerOf(id).then((answer) => {
      header.append(verdict(answer), ...warnings(answer.fell_back ? answer.warnings.slice(-1) : []));
      element.append(h(".steps", steps(answer, questions.video, show).filter(Boolean).map(([name, text, views], index) =>
        h("section.step", h("h4", h("span.number", `${index + 1}`), name), h("p.muted", text), views))));
    }, fail);
  }
  return element;
}

/** Each is a name, what happened, and the pictures. */
function steps({ answer, approach, considered, evidence, fell_back }, video, show) {
  const moments = [...Map.groupBy(considered, (view) => view.time)].sort(([one], [other]) => one - other);
  const ranked = considered.toSorted((one, other) => other.score - one.score);
  const gallery = (items, draw) => paged(h(".gallery"), items, draw, 4);
  const tile = (place, picture, ...captions) => button([h(".thumb", picture), captions], () => show(place), "view");
  // Only evidence has text that was read at its box. A considered view's may be the model's own words.
  const region = ({ time, crop }) => ({ time, box: crop, text: "" });

  const framed = ([time, views]) =>
    tile({ time }, h(".framed", { style: fitted(video) }, cropImage({ video_id: video.id, time }, 320), views.map((view) => outline(video, view.crop))),
      h("span", clock(time)));
  const scored = (label, caption) => (view) =>
    tile(region(view), cropImage(view, 320), caption?.(view),
      view.score !== null && h(".row", h("meter", { value: view.score, "aria-label": label }), h("span", percent(view.score))));
  const cited = (place) => tile(place, cropImage(place, 512), h("span.cut", clock(place.time), place.text && [" reads ", h("q", oneLine(place.text))]));

  const where = (name, noun, verb) => [name, `${counted(considered.length, noun)} at ${counted(moments.length, "moment")} ${verb}.`, gallery(moments, framed)];
  const seen = (name, noun) => [name, `The model answered from ${counted(evidence.length, noun)}, in one request.`, gallery(evidence, cited)];
  const pointed = [
    answer === null ? "Nearest" : "Evidence",
    !evidence.length ? "No place was given." : answer === null ? "Nothing here was sure enough to answer with." : "Where the answer points, with what was read there.",
    gallery(evidence, cited),
  ];
  return {
    candidates: () => [
      where("Gather", "place", "offered an answer, from the scan or from the model"),
      ["Choose", "Each place's likeliest answer, which the model may have made up, and the place's share of all belief.",
        gallery(ranked, scored("Share", ({ text }) => h("span", "Suggests ", h("q", oneLine(text)))))],
      pointed,
    ],
    yes_no: () => [
      where("Look", "view", "went to the model, one at a time"),
      ["Weigh", "How far the model leans to yes in each view. What the scan read counts too.", gallery(ranked, scored("Yes"))],
      pointed,
    ],
    joint: () => [where("Send", "picture", "went to the model in one request, with the scan's text"), pointed],
    windows: () => [
      where("Scan", "window", "held text"),
      ["Focus", "Each window's relevance to the question, the highest first.", gallery(ranked, scored("Relevance"))],
      fell_back ? seen("Fall back", "whole frame") : seen("Amplify", "enlarged window"),
    ],
    frames: () => [seen("Look", "whole frame")],
    other: () => [considered.length > 0 && ["Considered", "The views that the method reports, with its own scores.", gallery(ranked, scored("Score"))], pointed],
  }[approach]();
}

const fitted = ({ width, height }) => ({ aspectRatio: width / height, [width / height > 16 / 9 ? "width" : "height"]: "100%" });

function outline({ width, height }, [x1, y1, x2, y2]) {
  const inset = [y1 / height, 1 - x2 / width, 1 - y2 / height, x1 / width].map((share) => `${100 * share}%`).join(" ");
  return h("span.outline", { style: { inset } });
}
