// Copying text.

import { dialog, h, toast } from "./dom.js";

/** `what` names it, as in "the link". */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}`);
  } catch {
    // Browsers keep the clipboard from a page on plain HTTP, unless it is on this machine.
    const area = h("textarea.laid-out", { readonly: true, rows: Math.min(10, text.split("\n").length + 1), wrap: "off", "aria-label": "Text" }, text);
    dialog(`Press Ctrl+C to copy ${what}`, area);
    area.select();
  }
}
