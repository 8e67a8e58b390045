// Boxes over the moving picture. Paths are fetched a stretch at a time, so an hour costs no more than a minute.

import { call } from "./api.js";
import { oneLine } from "./dom.js";

const STRETCH = 20; // seconds
const MARK = "#ffd600";
const LINE = "#3df0b4";

export class Boxes {
  showAll = true;
  scanned = false;
  #marked = null;
  #stretches = new Map();
  #fetching = false;

  constructor(player, signal) {
    Object.assign(this, { player, signal });
    player.painter = (context, scale) => this.#paint(context, scale);
  }

  /** Jumps to a place, and marks its box, if it has one, for as long as its frame is on screen. */
  mark({ time, box, text }) {
    this.#marked = box && { time, box, text };
    this.player.stopAt(time);
    this.player.stage.ariaLabel = box ? `Marked: ${oneLine(text) || "a region"}` : null;
    this.player.stage.role = box ? "img" : null;
    this.player.stage.scrollIntoView({ block: "nearest" });
  }

  unmark() {
    this.#marked = this.player.stage.ariaLabel = this.player.stage.role = null;
    this.player.redraw();
  }

  #paint(context, scale) {
    const { time, video } = this.player;
    const [right, bottom] = [video.width * scale, video.height * scale];
    const scaled = (box, margin) => {
      const [x1, y1] = box.slice(0, 2).map((edge) => Math.max(1.5, edge * scale - margin));
      const [x2, y2] = [Math.min(right - 1.5, box[2] * scale + margin), Math.min(bottom - 1.5, box[3] * scale + margin)];
      return [x1, y1, x2 - x1, y2 - y1];
    };
    if (this.showAll && this.scanned) {
      Object.assign(context, { strokeStyle: LINE, lineWidth: 1.5 });
      for (const { start, end, path } of this.#tracksAround(time)) {
        if (start <= time + 0.003 && (time < end || start === end)) context.strokeRect(...scaled(boxAt(path, time), 1));
      }
    }
    if (this.#marked && Math.abs(time - this.#marked.time) < 0.9 / video.frame_rate) {
      spotlight(context, scaled(this.#marked.box, 4), oneLine(this.#marked.text), right, bottom);
    }
  }

  #tracksAround(time) {
    const here = Math.floor(time / STRETCH);
    const wanted = [here, here + 1].find((n) => !this.#stretches.has(n) && n * STRETCH <= this.player.video.duration);
    if (wanted !== undefined && !this.#fetching) this.#fetch(wanted);
    for (const n of this.#stretches.keys()) if (Math.abs(n - here) > 2) this.#stretches.delete(n);
    return this.#stretches.get(here) ?? [];
  }

  async #fetch(stretch) {
    const query = { start: stretch * STRETCH, end: (stretch + 1) * STRETCH };
    this.#fetching = true;
    try {
      this.#stretches.set(stretch, await call(`/videos/${this.player.video.id}/paths`, { query, signal: this.signal }));
    } catch {
      return setTimeout(() => (this.#fetching = false), 2000); // the picture plays on without its boxes
    }
    this.#fetching = false;
    this.player.redraw();
  }
}

/** A sign's distance changes evenly, and its place in the picture does not. So blend in depth, which goes as 1 / height. */
function boxAt(path, time) {
  const later = path.findIndex(([seen]) => seen >= time);
  if (later <= 0) return path.at(later).slice(1);
  const [[from, ...before], [until, ...after]] = [path[later - 1], path[later]];
  const [early, late] = [(until - time) / (before[3] - before[1] || 1), (time - from) / (after[3] - after[1] || 1)];
  return before.map((edge, side) => (edge * early + after[side] * late) / (early + late));
}

function spotlight(context, [x, y, width, height], text, right, bottom) {
  context.rect(0, 0, right, bottom);
  context.roundRect(x, y, width, height, 4);
  context.fillStyle = "#0005";
  context.fill("evenodd");
  context.beginPath();
  context.roundRect(x, y, width, height, 4);
  Object.assign(context, { strokeStyle: MARK, fillStyle: MARK, lineWidth: 3, font: "600 13px system-ui, sans-serif" });
  context.stroke();
  if (!text) return;
  const label = text.length > 40 ? `${text.slice(0, 39)}…` : text;
  const length = context.measureText(label).width + 14;
  const [left, top] = [Math.max(0, Math.min(x - 1.5, right - length)), y + height + 28 < bottom ? y + height + 5 : Math.max(0, y - 27)];
  context.beginPath();
  context.roundRect(left, top, length, 22, 4);
  context.fill();
  context.fillStyle = "#111";
  context.fillText(label, left + 7, top + 16);
}
