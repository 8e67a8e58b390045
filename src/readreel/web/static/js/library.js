// The first screen: add videos, and see how far each one's scan has come.

import { call, frameAddress, pause } from "./api.js";
import { button, clock, counted, dialog, empty, failure, fill, h, icon, isAbort, percent, toast } from "./dom.js";
import { amend } from "./navigation.js";
import { sendFiles } from "./uploads.js";

const PAGE = 48;
const UPLOAD = "M11 16V7.8L8.4 10.4 7 9l5-5 5 5-1.4 1.4L13 7.8V16zM4 15h2v3h12v-3h2v5H4z";

export async function libraryScreen(main, { server, signal, query, memory }) {
  const [cards, drop] = [new Map(), dropZone(server)];
  const [grid, summary, problem, footer] = [h("ul.cards"), h("span.muted.grow"), h(".problem"), h(".row.centre")];
  const filter = h("input", { type: "search", value: query.get("name"), placeholder: "Filter by name", "aria-label": "Filter by name" });
  filter.oninput = () => (amend({ name: filter.value }), refreshSafely());
  const heading = h(".row.heading", h("h1", "Library"), summary, filter);
  let [asked, shown] = [0, ""];
  memory.limit ??= PAGE;

  async function refresh() {
    const turn = ++asked;
    const { videos, total, unscanned } = await call("/videos", { query: { name: filter.value, limit: memory.limit }, signal });
    if (turn !== asked) return;
    heading.hidden = !total && !filter.value;
    drop.classList.toggle("alone", heading.hidden);
    summary.textContent = counted(total, "video") + (unscanned ? `, ${unscanned} still to scan` : "");
    for (const video of videos) {
      if (!cards.has(video.id)) cards.set(video.id, card(video, refreshSafely));
      cards.get(video.id).update(video);
    }
    const wanted = `${total} ${videos.map(({ id }) => id)} ${!filter.value}`;
    if (wanted === shown) return;
    shown = wanted;
    const [focused, before] = [document.activeElement, grid.childElementCount];
    const wasOnMore = footer.contains(focused);
    fill(grid, videos.map(({ id }) => cards.get(id)));
    (wasOnMore ? grid.children[before]?.querySelector("a") : grid.contains(focused) && focused)?.focus?.({ preventScroll: true });
    fill(footer,
      total > videos.length && button("Show more", () => ((memory.limit += PAGE), refreshSafely())),
      !total && filter.value !== "" && empty("No video has that name", "To look for words inside the videos, use Search."));
  }

  function refreshSafely() {
    return refresh().then(() => fill(problem), (error) => isAbort(error) || problem.firstChild || fill(problem, failure(error)));
  }

  await refresh();
  fill(main, drop, problem, heading, grid, footer);
  (async () => {
    for (;;) await pause(1000, signal).then(() => document.hidden || refreshSafely());
  })().catch(() => {});
}

function dropZone(server) {
  const onchange = () => (sendFiles([...input.files], server), (input.value = ""));
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange });
  const limit = server.upload_limit >= 1e9 ? `${server.upload_limit / 1e9} GB` : `${server.upload_limit / 1e6} MB`;
  return h("section.drop",
    icon(UPLOAD),
    h(".grow", h("h2", "Drop in a video, then ask about its text"),
      h("p.muted", `Road signs, shop fronts, scoreboards, slides. Videos or photos, up to ${limit} each.`)),
    button("Choose files", () => input.click(), "primary"), input);
}

function card({ id, name, uploaded }, refresh) {
  const act = (method, path) => call(`/videos/${id}${path}`, { method }).then(refresh, (error) => toast(error.message));
  const [poster, status, bar] = [h(".poster"), h("span.grow.muted"), h("progress", { "aria-label": `Scan of ${name}` })];
  const problem = poster.appendChild(h("p.notice.error", { hidden: true }));
  let running, posted;
  const scan = button("", () => act(running ? "DELETE" : "POST", "/scan"), "quiet");
  const remove = () => {
    const confirm = button("Remove", () => (asking.close(), act("DELETE", "")), "danger");
    const asking = dialog("Remove this upload?", h("p", `The server's copy of ${name} will be deleted, and its answers with it.`), confirm);
  };
  const element = h("li.card.tile",
    h("a", { href: `#/video/${id}` }, poster, h("strong", { title: name }, name)), bar,
    h(".row", status, scan, uploaded && button("Remove", remove, "quiet", { "aria-label": `Remove ${name}` })));

  element.update = ({ state, progress, tracks, error, duration }) => {
    running = state === "waiting" || state === "scanning";
    status.textContent = scanStatus(state, progress, tracks);
    [problem.hidden, problem.textContent] = [!error, error?.replace(name, "This file") ?? ""];
    [bar.hidden, bar.value] = [state !== "scanning", progress ?? 0];
    [scan.hidden, scan.textContent] = [state === "ready", running ? "Cancel" : state === "failed" ? "Retry" : "Scan"];
    scan.ariaLabel = `${running ? "Cancel the scan of" : "Scan"} ${name}`;
    if (duration == null || posted) return;
    posted = fill(poster,
      h("img", { src: frameAddress(id, Math.min(duration / 2, 5), 480), alt: "", loading: "lazy" }),
      h("span.badge", duration ? clock(duration, 0) : "Photo"), problem);
  };
  return element;
}

function scanStatus(state, progress, tracks) {
  if (state === "ready") return tracks ? `${counted(tracks, "line")} of text` : "No text found";
  if (state === "scanning") return `Scanning ${percent(progress ?? 0)}`;
  return { waiting: "Waiting for its scan", cancelled: "Scan cancelled", failed: "Not scanned" }[state];
}
