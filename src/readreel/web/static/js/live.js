// A live source: its newest picture, what it is watched for, and what has been read.

import { sureness } from "./answer.js";
import { address, call, pause } from "./api.js";
import { button, dialog, failure, field, fill, form, h, isAbort, percent } from "./dom.js";
import { exportMenu } from "./menu.js";
import { redraw } from "./navigation.js";

const POLL = 300;
const LISTED = 200;
const STATES = { connecting: "Connecting", watching: "Live", lost: "Lost, trying again", stopped: "Stopped", failed: "Failed" };
const WANTED = {
  words: ["Words", "exit"], series: ["A value", "speed"], kinds: ["Signs of a kind", "speed limits"], questions: ["A question", "Who is speaking?"],
};
const EVENTS = { lost: "The source was lost", back: "The source is back" };

export async function liveScreen(main, { server, signal, part }) {
  if (!server.sources.length) return fill(main, howToStart());
  const number = Number(part) || 1;
  const path = `/live/${number}`;
  const first = await call(path, { signal });
  const [badge, showing, problem, list] = [h("span.badge", { role: "status" }), h("p.muted.cut.showing"), h(".problem"), h("ol.events")];
  const picture = h("img", { alt: "The newest picture", hidden: true, onload: () => (picture.hidden = false) });
  const none = h("p.muted", "Nothing has been reported yet.");
  const stop = h("button", { name: "stop", value: 1 }, "Stop");
  let [after, pictured] = [0, null];

  function show({ since, state, error, time, showing: texts, events }) {
    if (since !== first.since) return redraw(); // a server that has started again counts anew
    if (badge.textContent !== STATES[state]) fill(badge, STATES[state]).dataset.state = state;
    stop.ariaDisabled = state === "stopped" || state === "failed";
    showing.textContent = texts.length ? `In sight: ${texts.join(" · ")}` : "No text is in sight.";
    report(error);
    if (time !== null && time !== pictured && picture.complete) picture.src = address(`${path}/frame`, { time: (pictured = time) });
    list.prepend(...events.slice(-LISTED).map((event) => row(event, path)).reverse());
    while (list.childElementCount > LISTED) list.lastChild.remove();
    after = events.at(-1)?.number ?? after;
    none.hidden = after > 0;
  }

  function report(message) {
    if (problem.message !== message) fill(problem, message && failure({ message })).message = message;
  }

  function change(data) {
    if (data.has("stop")) return call(path, { method: "DELETE" });
    const lines = (name) => data.get(name).split(";").map((each) => each.trim()).filter(Boolean);
    return call(path, { method: "PUT", body: { ...Object.fromEntries(Object.keys(WANTED).map((name) => [name, lines(name)])), text: data.has("text") } });
  }

  const sources = server.sources.map((name, index) => h("a", { href: `#/live/${index + 1}`, "aria-current": index + 1 === number && "page" }, `${index + 1}. ${name}`));
  fill(main,
    h(".row.heading.wrap", h("h1.cut.grow", first.name), sources.length > 1 && h("nav.choices.sources", { "aria-label": "Sources" }, sources)), problem,
    h(".watch.live",
      h(".stack", h("section.player", h(".screen", picture, badge), showing),
        form(".card.stack", change, h("h2", "Watch for"),
          h(".wanted", Object.entries(WANTED).map(([name, [label, example]]) => field(label, h("input", { name, value: first.wanted[name].join("; "), placeholder: example, maxlength: 2000 })))),
          h("small", "Put ; between several. With none, all new text is reported."),
          h(".row.wrap", h("label.row.grow", h("input", { type: "checkbox", name: "text", checked: first.wanted.text }), "All new text too"), h("button.primary", "Watch"), stop))),
      h("section.card.stack", h(".row", h("h2.grow", "Events"), exportMenu("Export", { "The latest 1,000 (CSV)": address(path, { format: "csv" }) })), none, list)));
  show(first);

  (async () => {
    while (!signal.aborted) {
      try {
        await pause(POLL, signal);
        if (!document.hidden) show(await call(path, { query: { after }, signal }));
      } catch (error) {
        if (isAbort(error)) return;
        report(error.message);
        fill(badge, "No connection").dataset.state = "lost";
      }
    }
  })();
}

function row({ number, event, clock, text, about, confidence, pictured }, path) {
  const time = new Date(clock).toLocaleTimeString(undefined, { hourCycle: "h23" });
  const doubt = sureness(text, confidence) === "unsure" && h("span.tag", `unsure: ${percent(confidence)}`);
  const content = [h("span.clock", time), h("span.grow.lines", h("bdi", EVENTS[event] ?? text), about && h("span.muted", about)), doubt];
  const open = () => dialog(`${time}: ${text}`, h("img.marked", { src: address(`${path}/events/${number}/picture`, { clock }), alt: "The frame, with the text marked" }));
  return h("li", pictured ? button(content, open, "evidence") : h(".evidence.row", content));
}

const howToStart = () =>
  h(".card.narrow.stack", h("h1", "Watch a live source"),
    h("p.muted", "Cameras and streams are named when the server starts, so that this page can never make it open another address:"),
    h("pre.laid-out", "readreel serve --watch camera\nreadreel serve --watch rtsp://…"));
