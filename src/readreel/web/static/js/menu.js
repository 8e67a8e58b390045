// A button that opens a list of files to save.

import { h } from "./dom.js";

const MARGIN = 8;

/** `files` has each one's label and address. */
export function exportMenu(label, files) {
  const close = () => (menu.open = false);
  const list = h(".card", { tabindex: -1, onclick: () => (close(), menu.firstChild.focus()) },
    Object.entries(files).map(([name, href]) => h("a", { href, download: true }, name)));

  function keepOnScreen() {
    list.style.translate = "";
    list.style.translate = `${Math.max(0, MARGIN - list.getBoundingClientRect().left)}px`;
  }

  const onkeydown = ({ key }) => key === "Escape" && (close(), menu.firstChild.focus());
  const onfocusout = ({ relatedTarget }) => menu.contains(relatedTarget) || close();
  const menu = h("details.menu", { onkeydown, onfocusout, ontoggle: keepOnScreen }, h("summary.button", label), list);
  return menu;
}
