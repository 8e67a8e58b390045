// A value as steps in time, with a break wherever it was not shown. Each unit has its own line.

import { clock, h } from "./dom.js";
import { cleared } from "./player.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [52, 10, 10, 22];
const COLOURS = ["--accent", "--warning", "--error", "--muted"];

export function plot(player, name, readings, choose) {
  const points = readings.filter(({ value }) => value !== null);
  if (!points.length || !player.video.duration) return null;
  const { duration } = player.video;
  const lines = [...Map.groupBy(points, ({ unit }) => unit)];
  const [least, most] = [Math.min, Math.max].map((pick) => points.reduce((kept, { value }) => pick(kept, value), points[0].value));
  const step = roundStep((most - least || Math.abs(most) || 1) / 4);
  const [low, high] = [Math.floor(least / step - (least === most)) * step, Math.ceil(most / step + (least === most)) * step];
  const isClock = points[0].text.includes(":") && low >= 0;
  const [canvas, playhead] = [h("canvas"), h(".playhead")];
  const x = (time) => LEFT + (time / duration) * (canvas.clientWidth - LEFT - RIGHT);
  const y = (value) => TOP + ((high - value) / (high - low)) * (canvas.clientHeight - TOP - BOTTOM);

  function draw() {
    const [context, style] = [cleared(canvas), getComputedStyle(canvas)];
    const colour = (variable) => style.getPropertyValue(variable);
    Object.assign(context, { font: `11px ${style.fontFamily}`, textAlign: "right", lineWidth: 2, lineJoin: "round" });
    for (let tick = 0; tick <= Math.round((high - low) / step); tick++) {
      const value = low + tick * step;
      context.fillStyle = colour("--line");
      context.fillRect(LEFT, Math.round(y(value)), x(duration) - LEFT, 1);
      context.fillStyle = colour("--muted");
      context.fillText(isClock ? clock(value, step < 1 ? 1 : 0) : String(Number(value.toPrecision(12))), LEFT - 6, y(value) + 4, LEFT - 6);
    }
    const every = [0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800].find((seconds) => x(seconds) - LEFT > 60) ?? 3600 * Math.ceil(duration / 18000);
    context.textAlign = "center";
    for (let time = 0; x(time) < canvas.clientWidth - 18; time += every) context.fillText(clock(time, every < 1 ? 1 : 0), x(time), canvas.clientHeight - 5);
    lines.forEach(([, line], number) => {
      context.beginPath();
      line.forEach(({ start, end, value }, index) => {
        context[start <= line[index - 1]?.end ? "lineTo" : "moveTo"](x(start), y(value));
        context.lineTo(Math.max(x(end), x(start) + 1), y(value));
      });
      context.strokeStyle = colour(COLOURS[number % COLOURS.length]);
      context.stroke();
    });
    follow();
  }

  function follow() {
    if (!canvas.isConnected) player.removeEventListener("time", follow);
    playhead.style.left = `${x(player.time)}px`;
  }

  canvas.onclick = ({ offsetX }) => {
    const time = ((offsetX - LEFT) / (x(duration) - LEFT)) * duration;
    choose(points.findLast(({ start }) => start <= time) ?? points[0]);
  };
  player.addEventListener("time", follow);
  new ResizeObserver(draw).observe(canvas);
  const key = ([unit], number) => h("span", { style: { color: `var(${COLOURS[number % COLOURS.length]})` } }, `— ${unit ?? "no unit"}`);
  return [
    h(".plot", { role: "img", "aria-label": `Plot of ${name}, between ${least} and ${most}. The list of readings has the same entries.` }, canvas, playhead),
    lines.length > 1 && h(".row.wrap", lines.map(key)),
  ];
}

/** 1, 2 or 5 times a power of ten. */
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
}
