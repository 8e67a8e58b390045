// Two sources of the moving picture with one interface: the browser's own player, and frames sent by the server.

import { address, frameAddress } from "./api.js";
import { h } from "./dom.js";

/** `changed` is called whenever the time or the state does; `unplayable`, if the browser gives up. */
export class NativePicture {
  #shown = 0;
  /** The browser's clock less ours. Some keep a file's first timestamp and some start at zero: the first frame tells. */
  #offset;
  /** A seek that is still to be made. */
  #wanted = null;
  #unplayable;

  constructor(video, changed, unplayable) {
    [this.#offset, this.#unplayable] = [video.origin > 0.001 ? null : 0, unplayable];
    const element = (this.element = h("video", { src: address(`/videos/${video.id}/file`), preload: "auto", playsinline: true }));
    element.onerror = unplayable;
    // A browser that lacks the codec may still play the sound, and some ignore rotation or the shape of pixels.
    element.onloadedmetadata = () => {
      if (!(Math.abs(element.videoWidth / element.videoHeight / (video.width / video.height) - 1) < 0.02)) unplayable();
      else if (this.#offset === null && !element.requestVideoFrameCallback) unplayable();
    };
    element.onplay = element.onpause = element.onseeked = element.ontimeupdate = changed;
    const onframe = (_, { mediaTime }) => {
      this.#shown = mediaTime;
      this.#offset ??= mediaTime > video.origin - 0.002 ? video.origin : 0;
      if (this.#wanted !== null) this.seek(this.#wanted);
      changed();
      element.requestVideoFrameCallback(onframe);
    };
    element.requestVideoFrameCallback?.(onframe);
  }

  /** While playing, the time of the frame on screen, which keeps boxes on their text. */
  get time() {
    if (this.#wanted !== null || this.#offset === null) return this.#wanted ?? 0;
    const { currentTime } = this.element;
    return Math.max(0, (this.playing && Math.abs(currentTime - this.#shown) < 0.2 ? this.#shown : currentTime) - this.#offset);
  }

  get playing() {
    return !this.element.paused;
  }

  seek(time) {
    this.#wanted = time;
    if (this.#offset === null) return;
    // Such a browser may also take the file for shorter than it is, and never reach its end.
    if (this.#offset > 0.2 && time + this.#offset > this.element.duration + 0.01) return this.#unplayable();
    this.#wanted = null;
    this.element.currentTime = time + this.#offset + 0.002; // times are rounded to the millisecond, maybe into the frame before
  }

  play() {
    this.element.play().catch(() => {}); // overtaken by a pause, or reported through `onerror`
  }

  pause() {
    this.element.pause();
  }

  close() {
    this.element.onerror = this.#wanted = null;
    this.element.removeAttribute("src");
    this.element.load(); // frees the connection, of which a browser has few
  }
}

export class FramePicture {
  time = 0;
  playing = false;
  #loading = null;
  #began = 0;

  constructor(video, changed, broken) {
    Object.assign(this, { video, changed });
    const onerror = () => ((this.#loading = null), this.pause(), broken());
    this.element = h("img", { alt: "The video's frame", onload: () => this.#arrived(), onerror });
  }

  seek(time) {
    this.time = time;
    this.#began = performance.now() / 1000 - time;
    this.#load();
  }

  play() {
    this.playing = true;
    this.seek(this.time < this.video.duration ? this.time : 0);
  }

  pause() {
    this.playing = false;
    this.changed();
  }

  close() {
    this.playing = false;
  }

  /** One request at a time, so that dragging the slider never builds a backlog. */
  #load() {
    if (this.#loading !== null) return;
    this.#loading = this.time;
    this.element.src = frameAddress(this.video.id, this.time, this.playing ? 1280 : 1920);
  }

  #arrived() {
    const overtaken = this.#loading !== this.time;
    this.#loading = null;
    if (this.time >= this.video.duration) this.playing = false;
    this.changed();
    if (overtaken) this.#load();
    else if (this.playing) setTimeout(() => this.#advance(), 30);
  }

  #advance() {
    if (!this.playing) return;
    this.time = Math.min(performance.now() / 1000 - this.#began, this.video.duration);
    this.#load();
  }
}
