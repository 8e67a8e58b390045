// The questions about one video, or about the library. The server queues and keeps them; this follows its list.

import { call, pause } from "./api.js";

export class Questions extends EventTarget {
  /** The newest first. */
  turns = [];
  /** Why the list may be out of date. */
  error = null;
  #answers = new Map();
  #latest = Promise.resolve();
  #polling = false;

  constructor(video, signal) {
    super();
    Object.assign(this, { video, signal });
  }

  /** It is sent even if the user leaves at once. */
  async ask(question, method) {
    const turn = await this.#inOrder(() => call("/answers", { body: { question, method, video_id: this.video?.id } }));
    this.signal.throwIfAborted();
    this.#changed([turn, ...this.turns.filter(({ id }) => id !== turn.id)]);
    return turn;
  }

  async remove(id) {
    await this.#inOrder(() => call(`/answers/${id}`, { method: "DELETE" }));
    this.signal.throwIfAborted();
    this.#changed(this.turns.filter((turn) => turn.id !== id));
  }

  async answerOf(id) {
    if (!this.#answers.has(id)) this.#answers.set(id, (await call(`/answers/${id}`, { signal: this.signal })).answer);
    return this.#answers.get(id);
  }

  async refresh() {
    const turns = await this.#inOrder(() => call("/answers", { query: { video_id: this.video?.id }, signal: this.signal }));
    this.error = null;
    this.#changed(turns);
  }

  /** Questions arrive as they were asked, and an older list never follows a newer one. */
  #inOrder(request) {
    return (this.#latest = this.#latest.then(request, request));
  }

  #changed(turns) {
    this.turns = turns;
    this.dispatchEvent(new Event("change"));
    if (!this.#polling) this.#poll();
  }

  async #poll() {
    this.#polling = true;
    while (!this.signal.aborted && this.error?.status !== 404 && this.turns.some(({ state }) => state === "pending")) {
      await pause(this.error ? 2000 : 300, this.signal).then(() => this.refresh()).catch((error) => {
        if (this.signal.aborted) return;
        this.error = error;
        this.#changed(this.turns);
      });
    }
    this.#polling = false;
  }
}
