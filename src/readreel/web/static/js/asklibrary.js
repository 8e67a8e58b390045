// Questions about every video at once, and the link that leads to any answer.

import { call } from "./api.js";
import { askPanel } from "./ask.js";
import { fill, h } from "./dom.js";
import { link, placeLink } from "./navigation.js";
import { Questions } from "./questions.js";

export async function askLibraryScreen(main, { server, signal, query, memory }) {
  const questions = new Questions(null, signal);
  await questions.refresh();
  const open = questions.turns.find(({ id, state }) => id === query.get("answer") && state === "answered");
  if (open) await questions.answerOf(open.id); // so that the page has its full height when Back scrolls it
  fill(main, h(".column", h(".row.heading", h("h1", "Ask the library")),
    askPanel(questions, server.methods, {
      hint: "Ask about all your videos at once. A list or a count shows each item, and a click goes to it.",
      example: "Which speed limits are there?",
      control: (place, content) => h("a.button.evidence", { href: placeLink(place) }, content),
      opened: () => {},
      memory,
    })));
}

/** A video's id changes with its file's permissions, so a link names only the answer. */
export async function answerScreen(main, { signal, part }) {
  const { id, video_id } = await call(`/answers/${encodeURIComponent(part)}`, { signal });
  location.replace(link(video_id ? `video/${video_id}` : "ask", { answer: id }));
}
