// A double click acts once. Its second half would land on whatever the first half moved under the pointer.

const CONTROL = ":is(button, a, summary):not([data-repeats])";
const SHIELD_FOR = 450; // milliseconds

/** Covers every button and link. One that is meant to be pressed again and again has `data-repeats`. */
export function guardDoubleClicks() {
  const root = document.documentElement;
  let [acted, timer] = [false, 0];
  const swallow = (event) => (event.preventDefault(), event.stopImmediatePropagation());
  const onShield = ({ target }) => root.classList.contains("shielded") && target.matches("body, dialog");
  const isSecond = (event) => onShield(event) || (event.detail > 1 && (acted || event.target.closest(CONTROL)));

  // Not every browser counts taps as it counts clicks, so the spot is also covered for a moment.
  function shield({ clientX, clientY }) {
    root.style.setProperty("--shield-x", `${clientX}px`);
    root.style.setProperty("--shield-y", `${clientY}px`);
    root.classList.add("shielded");
    clearTimeout(timer);
    timer = setTimeout(() => root.classList.remove("shielded"), SHIELD_FOR);
  }

  addEventListener("mousedown", (event) => isSecond(event) && swallow(event), true); // it would take the focus away
  addEventListener("click", (event) => {
    if (!event.detail) return; // from the keyboard or a script
    if (isSecond(event)) return swallow(event);
    acted = Boolean(event.target.closest(CONTROL));
    if (acted) shield(event);
  }, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.target.matches(`${CONTROL}, input`) && swallow(event), true);
}
