// Elements are built from nodes and never from markup, so a name, a question or a sign's text stays text.

/** `h("a.button", { href, onclick }, "Open")`. Attributes and children that are null or false are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (isGiven(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isGiven));
  return element;
}

const isGiven = (value) => value != null && value !== false;

export const button = (label, onclick, kind = "", attributes = {}) =>
  h(`button${kind && "."}${kind}`, { type: "button", onclick, ...attributes }, label);

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));

export const notice = (kind, ...content) => h(`.notice.${kind}`, { role: kind === "error" && "alert" }, content);

export const failure = (error, ...lead) => notice("error", lead, sentence(error.message));

export const warnings = (texts) => texts.map((text) => notice("warning", sentence(text)));

export const empty = (title, text, ...actions) => h(".empty", h("h2", title), h("p", text), actions);

/** A labelled bar. `update` takes what the server reports: a step, and a share or null. */
export function busy(step, cancel) {
  const [label, bar] = [h("span", step), h("progress", { "aria-label": "Progress" })];
  const element = h(".busy", h(".row", h("span.grow", { role: "status" }, label), cancel && button("Cancel", cancel, "quiet")), bar);
  element.update = ({ step, share }) => {
    if (label.textContent !== step) label.textContent = step;
    if (share == null) bar.removeAttribute("value");
    else bar.value = share;
  };
  return element;
}

/** A row of buttons of which one is pressed. */
export function choices(label, options, chosen, onchoose) {
  const buttons = Object.entries(options).map(([value, text]) => {
    const choose = () => {
      for (const other of buttons) other.ariaPressed = other === self;
      onchoose(value);
    };
    const self = button(text, choose, "", { "aria-pressed": String(value === chosen) });
    return self;
  });
  return h(".choices", { role: "group", "aria-label": label }, buttons);
}

/** A form whose `action` cannot run twice at once, and whose failure shows below it with the input kept. */
export function form(selector, action, ...children) {
  const problem = h(".problem");
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = true;
    fill(problem);
    try {
      await action(new FormData(element, event.submitter));
    } catch (error) {
      if (!isAbort(error)) fill(problem, failure(error));
    }
    element.ariaBusy = false;
  };
  const element = h(`form${selector}`, { onsubmit, autocomplete: "off" }, children, problem);
  return element;
}

let toastTimer;
export function toast(message) {
  const element = fill(document.getElementById("toast"), h("span", sentence(message)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), 2000 + 50 * message.length);
}

export function dialog(title, content, ...actions) {
  const close = button("Close", () => element.close());
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() },
    h("h2", title), content, h(".row.end", close, actions));
  document.body.append(element);
  element.showModal();
  return element;
}

export function icon(path) {
  const [svg, shape] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = true;
  shape.setAttribute("d", path);
  svg.append(shape);
  return svg;
}

export const isAbort = (error) => error.name === "AbortError";

/** The server's messages start in lower case. One that starts with a file's name keeps its spelling. */
export const sentence = (text) => text.replace(/^[a-z]+ (?!\S*\.\w)/, (word) => word[0].toUpperCase() + word.slice(1));

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(share * 100)}%`;

export function clock(seconds, decimals = 1) {
  const rounded = Number(seconds.toFixed(decimals));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

export const oneLine = (text) => text.replaceAll("\n", " ");
