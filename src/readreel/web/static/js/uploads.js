// Files dropped anywhere on the page, sent one at a time. They carry on while the user changes screens.

import { upload } from "./api.js";
import { busy, button, fill, h, isAbort, sentence } from "./dom.js";

const tray = document.getElementById("uploads");
let latest = Promise.resolve();

export function acceptDrops(server) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const highlight = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || highlight(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(false);
    if (server()) sendFiles([...event.dataTransfer.files], server());
  });
  addEventListener("beforeunload", (event) => tray.querySelector(".busy") && event.preventDefault());
}

/** A lone file opens when it has arrived, unless the user has moved on or is labelling. */
export function sendFiles(files, server) {
  const from = location.hash;
  for (const file of files) {
    const stop = new AbortController();
    const bar = busy(`Waiting: ${file.name}`, () => (stop.abort(), card.remove()));
    const card = tray.appendChild(h(".card", bar));
    latest = latest.then(async () => {
      try {
        if (file.size > server.upload_limit) {
          throw new Error(`${file.name} is over the limit of ${(server.upload_limit / 1e6).toLocaleString("en")} MB`);
        }
        const video = await upload(file, stop.signal, (share) => bar.update({ step: `Uploading ${file.name}`, share }));
        card.remove();
        if (files.length === 1 && location.hash === from && !from.startsWith("#/label")) location.hash = `/video/${video.id}`;
      } catch (error) {
        if (isAbort(error)) return;
        card.classList.add("notice", "error");
        fill(card, h(".row", h("span.grow", { role: "alert" }, sentence(error.message)), button("Dismiss", () => card.remove(), "quiet")));
      }
    });
  }
}
