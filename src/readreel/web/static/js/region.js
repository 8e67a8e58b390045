// A part of the picture, typed or dragged out on the player.

import { button, h } from "./dom.js";

/** Returns the input and its row. `chosen` is called when a drag ends. */
export function regionField(player, value, chosen) {
  const input = h("input.grow", { value, pattern: " *\\d{1,6}( *, *\\d{1,6}){3} *", placeholder: "Region (optional)", title: "x1,y1,x2,y2 in the video's pixels", "aria-label": "Region" });
  const outline = h(".outline", { hidden: true });
  let from = null;

  function boxTo({ clientX, clientY }) {
    const { left, top, width, height } = player.stage.getBoundingClientRect();
    const to = [(clientX - left) / width, (clientY - top) / height].map((share) => Math.max(0, Math.min(1, share)));
    from ??= to;
    return [Math.min, Math.max].flatMap((pick) => to.map((share, axis) => pick(share, from[axis])));
  }

  function drag(event) {
    const [x1, y1, x2, y2] = boxTo(event);
    outline.hidden = false;
    outline.style.inset = [y1, 1 - x2, 1 - y2, x1].map((share) => `${100 * share}%`).join(" ");
  }

  function drop(event) {
    const box = boxTo(event).map((share, side) => Math.round(share * (side % 2 ? player.video.height : player.video.width)));
    arm(false);
    if (box[2] - box[0] < 4 || box[3] - box[1] < 4) return;
    input.value = box;
    chosen();
  }

  function arm(on) {
    [from, outline.hidden, draw.ariaPressed] = [null, true, on];
    player.stage.querySelector(".drawing")?.remove();
    if (on) player.stage.appendChild(sheet).scrollIntoView({ block: "nearest" });
  }

  const sheet = h(".drawing", {
    onpointerdown: (event) => (sheet.setPointerCapture(event.pointerId), drag(event)),
    onpointermove: (event) => from && drag(event),
    onpointerup: (event) => from && drop(event),
    onclick: (event) => event.stopPropagation(),
  }, h("span.badge", "Drag a box around it"), outline);
  const draw = button("Draw it", () => arm(!sheet.isConnected), "", { "aria-pressed": "false" });
  return [input, [input, draw]];
}

export const regionIn = (input) => input.value.replaceAll(" ", "") || null;
