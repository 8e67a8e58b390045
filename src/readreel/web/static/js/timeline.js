// Each track as a bar in time. A long video shows the page of time that holds the playhead.

import { clock, h } from "./dom.js";
import { cleared } from "./player.js";

const PAGE = 30; // seconds
const [AXIS, ROW, MOST_ROWS] = [20, 19, 7];

export function timeline(player, tracks, choose, signal) {
  const { duration } = player.video;
  const span = duration / Math.max(1, Math.round(duration / PAGE));
  const bars = packed(tracks.filter((track) => !track.overlay));
  const rows = bars.reduce((most, bar) => Math.max(most, bar.row + 1), 1);
  const rowHeight = ROW * Math.min(1, MOST_ROWS / rows);
  const [canvas, playhead] = [h("canvas", { style: { height: `${AXIS + rows * rowHeight + 4}px` } }), h(".playhead")];
  let [from, visible] = [null, []];

  function pointed({ offsetX, offsetY }) {
    const [time, row] = [from + (offsetX / canvas.clientWidth) * span, Math.floor((offsetY - AXIS) / rowHeight)];
    return { time, track: visible.find((bar) => bar.row === row && bar.track.start <= time && time <= bar.track.end)?.track };
  }

  function draw() {
    const [context, style] = [cleared(canvas), getComputedStyle(canvas)];
    const x = (time) => (Math.max(0, Math.min(span, time - from)) / span) * canvas.clientWidth;
    const colour = (name) => style.getPropertyValue(name);
    const tick = [0.5, 1, 2, 5, 10, 30].find((seconds) => x(from + seconds) > 60) ?? 30;
    context.font = `11px ${style.fontFamily}`;
    for (let time = Math.ceil(from / tick) * tick; time < from + span; time += tick) {
      context.fillStyle = colour("--line");
      context.fillRect(Math.round(x(time)), 0, 1, canvas.clientHeight);
      context.fillStyle = colour("--muted");
      if (x(time) < canvas.clientWidth - 45) context.fillText(clock(time, tick < 1 ? 1 : 0), x(time) + 4, 13);
    }
    for (const { track, row } of visible) {
      const [left, top] = [x(track.start), AXIS + row * rowHeight];
      const width = Math.max(3, x(track.end) - left - 1);
      context.save();
      context.beginPath();
      context.roundRect(left, top, width, Math.max(1, rowHeight * 0.88), 3);
      context.fillStyle = colour("--bar");
      context.fill();
      context.clip();
      context.fillStyle = colour("--ink");
      if (rowHeight > 13 && width > 24) context.fillText(track.text, left + 5, top + rowHeight * 0.44 + 4);
      context.restore();
    }
  }

  function follow() {
    const start = Math.floor(Math.min(player.time, duration - 1e-3) / span) * span;
    if (start !== from) {
      from = start;
      visible = bars.filter(({ track }) => track.start <= from + span && track.end >= from);
      draw();
    }
    playhead.style.left = `${Math.min(100, (100 * (player.time - from)) / span)}%`;
  }

  canvas.onclick = (event) => {
    const { time, track } = pointed(event);
    if (track) choose(track);
    else player.seek(time);
  };
  canvas.onpointermove = (event) => (canvas.title = pointed(event).track?.text ?? "");
  follow();
  player.addEventListener("time", follow);
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw, { signal });
  return h(".timeline", { role: "img", "aria-label": "Timeline of the text. The list of text has the same entries." }, canvas, playhead);
}

/** Each track goes in the first row that is free. They come in order of their start. */
function packed(tracks) {
  const ends = [];
  return tracks.map((track) => {
    const free = ends.findIndex((end) => end <= track.start);
    const row = free < 0 ? ends.length : free;
    ends[row] = track.end;
    return { track, row };
  });
}
