// The picture, a canvas over it, and the controls. It sends a "time" event whenever there is something new to draw.

import { button, clock, fill, h, icon } from "./dom.js";
import { FramePicture, NativePicture } from "./pictures.js";

const PLAY = "M8 5v14l11-7z";
const PAUSE = "M7 5h4v14H7zm6 0h4v14h-4z";
const BACK = "M7 6h2v12H7zm11 0v12l-8-6z";
const ON = "M15 6h2v12h-2zM6 6v12l8-6z";

export class Player extends EventTarget {
  /** Draws over the picture: given a context in CSS pixels, and how many of those make one of the video's. */
  painter = () => {};
  #picture;
  #canvas = h("canvas");
  #note = h("span.badge", { hidden: true });
  #clock = h("span.clock");

  constructor(video, signal) {
    super();
    this.video = video;
    const ratio = video.width / video.height;
    this.stage = h(".stage", { style: { aspectRatio: ratio, width: `min(100%, ${ratio} * var(--stage-height))` } });
    this.tools = h(".row");
    this.toggle = button("", () => this.playOrPause(), "icon", { "data-repeats": true });
    this.slider = h("input.slider", {
      type: "range", min: 0, max: video.duration, step: "any", value: 0, "aria-label": "Position",
      oninput: () => this.seek(this.slider.valueAsNumber),
    });
    const step = (label, path, frames) => button(icon(path), () => this.step(frames), "icon", { "aria-label": label, title: label, "data-repeats": true });
    const transport = [this.toggle, step("Previous frame", BACK, -1), step("Next frame", ON, 1), this.#clock];
    this.element = h("section.player", { "aria-label": "Player", onkeydown: (event) => this.#key(event) },
      h(".screen", { tabindex: 0, role: "group", "aria-label": "Picture. Space plays; arrows, comma and full stop move.", onclick: () => this.playOrPause() },
        this.stage, this.#note),
      video.duration > 0 && this.slider,
      h(".row.controls", h(".row.grow", video.duration > 0 && transport), this.tools));
    if (video.streams > 1) this.#useFrames("This file has several video streams, so these are frames of the one that was read, without sound");
    else if (video.duration) this.#use(new NativePicture(video, this.redraw, () => this.#useFrames()));
    else this.#useFrames();
    const resized = new ResizeObserver(this.redraw);
    resized.observe(this.stage);
    signal.addEventListener("abort", () => (this.#picture.close(), resized.disconnect()));
  }

  get time() {
    return this.#picture.time;
  }

  seek(time) {
    this.#picture.seek(Math.max(0, Math.min(time, this.video.duration)));
    this.redraw();
  }

  stopAt(time) {
    this.#picture.pause();
    this.seek(time);
  }

  step(frames) {
    const rate = this.video.frame_rate;
    this.stopAt((Math.floor(this.time * rate + 0.01) + frames) / rate);
  }

  playOrPause() {
    if (this.#picture.playing || !this.video.duration) this.#picture.pause();
    else this.#picture.play();
    this.redraw();
  }

  redraw = () => {
    const { time, video } = this;
    const action = this.#picture.playing ? "Pause" : "Play";
    if (this.toggle.ariaLabel !== action) fill(this.toggle, icon(action === "Play" ? PLAY : PAUSE)).ariaLabel = action;
    const context = cleared(this.#canvas);
    this.painter(context, this.#canvas.clientWidth / video.width);
    this.dispatchEvent(new Event("time"));
    this.slider.value = time;
    this.slider.ariaValueText = clock(time);
    this.slider.style.setProperty("--played", `${(100 * time) / video.duration}%`);
    this.#clock.textContent = `${clock(time)} / ${clock(video.duration)}`;
  };

  #use(picture) {
    this.#picture = picture;
    fill(this.stage, picture.element, this.#canvas);
  }

  #useFrames(why = "Your browser cannot play this file, so these are its frames, without sound") {
    const time = this.#picture?.time ?? 0;
    const say = (text) => Object.assign(this.#note, { hidden: false, textContent: text });
    this.#picture?.close();
    this.#use(new FramePicture(this.video, this.redraw, () => say("This frame could not be fetched")));
    this.#picture.seek(time);
    if (this.video.duration) say(why);
  }

  #key(event) {
    if (!event.target.matches(".screen, .slider") || event.ctrlKey || event.metaKey || event.altKey) return;
    const leap = event.shiftKey ? 10 : 1;
    const action = {
      " ": () => this.playOrPause(),
      ArrowLeft: () => this.seek(this.time - leap),
      ArrowRight: () => this.seek(this.time + leap),
      ",": () => this.step(-1),
      ".": () => this.step(1),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/** A blank canvas as sharp as the display, to be drawn on in CSS pixels. */
export function cleared(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
