// Everything that has been saved, by clip. The filters are in the address, so Back and a reload keep them.

import { call } from "./api.js";
import { button, choices, empty, failure, fill, h, isAbort, notice } from "./dom.js";
import { OUTCOMES, clipHeading, questionList, refocus } from "./labelquestions.js";
import { amend, link } from "./navigation.js";

const A_PAGE = 20;
const TYPING = 200; // milliseconds between keys, before the server is asked
const SORTS = { all: "All", ...OUTCOMES, rejected: "Rejected", missing: "Missing" };

export async function reviewPart(place, { person, signal, query }) {
  const filter = {
    show: Object.hasOwn(SORTS, query.get("show")) ? query.get("show") : "all",
    mine: query.has("mine"),
    text: query.get("text") ?? "",
    page: Math.max(1, parseInt(query.get("page")) || 1),
  };
  const counts = Object.fromEntries(Object.keys(SORTS).map((sort) => [sort, h("span.count")]));
  const results = h(".stack", { tabindex: -1 });
  let [loading, timer] = [new AbortController(), 0];

  async function load() {
    loading.abort();
    const options = { signal: AbortSignal.any([signal, (loading = new AbortController()).signal]) };
    const { page, ...wanted } = filter;
    const [tally, { clips, total }] = await Promise.all([
      call("/labels", options),
      call("/labels/clips", { ...options, query: { person, ...wanted, offset: (page - 1) * A_PAGE, limit: A_PAGE } }),
    ]);
    const pages = Math.max(1, Math.ceil(total / A_PAGE));
    if (page > pages) return choose({ page: pages });
    for (const [sort, count] of Object.entries(counts)) count.textContent = (tally[sort] ?? tally[`clips_${sort}`])?.toLocaleString("en") ?? "";
    fill(results,
      filter.show === "missing" && total > 0 && notice("warning", "These clips' files are gone from the set's videos folder, so their questions are neither counted nor exported. Put the files back, or remove the questions."),
      total ? clips.map(card) : empty("Nothing here", "No saved work fits these filters."),
      pages > 1 && h(".row.centre", turn("Previous", page - 1, page === 1), h("span.muted", `Page ${page} of ${pages}`), turn("Next", page + 1, page === pages)));
  }

  async function choose(changes) {
    if (signal.aborted) return; // the address is another screen's by now
    Object.assign(filter, { page: 1 }, changes);
    amend({ ...filter, page: filter.page > 1 && filter.page });
    await load().catch((error) => isAbort(error) || fill(results, failure(error)));
  }

  function typed({ target }) {
    clearTimeout(timer);
    timer = setTimeout(() => choose({ text: target.value }), TYPING);
  }

  const turn = (label, page, disabled) => button(label, () => choose({ page }).then(() => (refocus(results), place.scrollIntoView())), "", { disabled });
  const card = (clip) =>
    h("section.card.stack",
      clipHeading(clip, h("a", { href: link("label/clip", { id: clip.id }) }, clip.name), { person, signal }),
      questionList(clip, { person, changed: (id) => load().then(() => refocus(results, id)) }));

  await load();
  const sorts = Object.fromEntries(Object.entries(SORTS).map(([sort, label]) => [sort, [label, counts[sort]]]));
  fill(place, h(".stack.review",
    choices("Show", sorts, filter.show, (show) => choose({ show })),
    h(".row.spaced",
      h("input.grow", { type: "search", value: filter.text, placeholder: "Filter by question or clip", "aria-label": "Filter by question or clip", oninput: typed }),
      h("label.row", h("input", { type: "checkbox", checked: filter.mine, onchange: ({ target }) => choose({ mine: target.checked }) }), "Only mine")),
    results));
}
