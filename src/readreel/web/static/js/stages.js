// How an answer was reached: what was scanned, each view's score, and what the model saw. One column for each method.

import { askServer, cropImage, verdict } from "./ask.js";
import { busy, button, clock, counted, failure, fill, h, isAbort, notice, oneLine, sentence } from "./dom.js";

const ABOUT = {
  tracked: "Follows every sign, and looks closely at each where it is clearest.",
  sfa: "Scan, Focus, Amplify: scores windows of one frame a second.",
  plain: "Whole frames, straight into the model.",
};

export function stagesPanel(video, methods, first, show, signal) {
  const columns = h(".columns", column(video, first, show));
  const others = methods.filter((method) => method !== first.method);

  async function compare({ currentTarget }) {
    const stop = new AbortController();
    const places = others.map((method) => {
      const bar = busy("Waiting its turn", () => stop.abort());
      return { method, bar, place: columns.appendChild(h("article.card.method", h("header.stack", h("h3", method), bar))) };
    });
    currentTarget.hidden = true;
    columns.classList.add("several");
    columns.focus({ preventScroll: true });
    for (const { method, bar, place } of places) {
      try {
        const answer = await askServer(video, first.question, method, AbortSignal.any([signal, stop.signal]), bar.update);
        place.replaceWith(column(video, answer, show));
      } catch (error) {
        bar.replaceWith(isAbort(error) ? h("p.muted", "Cancelled.") : failure(error));
      }
    }
  }

  columns.tabIndex = -1;
  return [h(".row.heading", h("h2", "How it was found"), h("q.muted.grow", first.question), button("Compare methods", compare)), columns];
}

function column(video, answer, show) {
  const { considered, evidence, method } = answer;
  const moments = Map.groupBy(considered, (view) => view.time);
  const ranked = considered.toSorted((one, other) => other.score - one.score);
  const thumbnail = (view, ...content) => button(content, () => show(view), "view", { title: oneLine(view.text) });
  const stage = (number, name, text, views) => h("section.step", h("h4", h("span.number", `${number}`), name), h("p.muted", text), views);

  const scanned = ([time, views]) =>
    thumbnail({ time, box: [0, 0, video.width, video.height], text: "" },
      h(".thumb", h(".framed", { style: fitted(video) }, cropImage(video, { time }, 320), views.map((view) => outline(video, view.crop)))),
      h("span", `${clock(time)} · ${counted(views.length, "view")}`));
  const scored = (view) =>
    thumbnail(view, h(".thumb", cropImage(video, view, 240)),
      h(".row", h("meter", { value: view.score ?? 0, "aria-label": "Score" }), h("span", view.score?.toFixed(2) ?? "")));
  const seen = (view) => thumbnail(view, h(".thumb", cropImage(video, view, 512)), h("span", clock(view.time)));

  return h("article.card.method",
    h("header", h("h3", method), h("p.muted", ABOUT[method] ?? ""), verdict(answer), answer.fell_back && notice("warning", sentence(answer.warnings.at(-1)))),
    stage(1, "Scan", considered.length ? `${counted(considered.length, "view")} from ${counted(moments.size, "moment")}.` : "No views were cut from the frames.",
      gallery([...moments].sort(([one], [other]) => one - other), scanned, 4)),
    stage(2, "Focus", considered.length ? "Each view's score for this question, the best first." : "Nothing was scored.", gallery(ranked, scored, 6)),
    stage(3, "Amplify", `The answer came from ${counted(evidence.length, "picture")}, as the model saw ${evidence.length === 1 ? "it" : "them"}.`,
      gallery(evidence, seen, 4)));
}

/** The first few, and more on request: every picture costs the server a decoded frame. */
function gallery(items, draw, first) {
  const grid = h(".gallery", { "data-across": first / 2 }, items.slice(0, first).map(draw));
  const label = () => `Show more (${items.length - grid.childElementCount} left)`;
  const more = button(label(), () => {
    const added = items.slice(grid.childElementCount, grid.childElementCount + 24).map(draw);
    grid.append(...added);
    added[0].focus();
    fill(more, label()).hidden = grid.childElementCount === items.length;
  }, "quiet", { hidden: items.length <= first });
  return [grid, more];
}

const fitted = ({ width, height }) => ({ aspectRatio: width / height, [width / height > 16 / 9 ? "width" : "height"]: "100%" });

function outline({ width, height }, [x1, y1, x2, y2]) {
  const inset = [y1 / height, 1 - x2 / width, 1 - y2 / height, x1 / width].map((share) => `${100 * share}%`).join(" ");
  return h("span.outline", { style: { inset } });
}
