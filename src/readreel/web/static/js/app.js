// Chooses the screen from the address. Each screen gets a signal that aborts its work when the user moves on.

import { call } from "./api.js";
import { answerScreen, askLibraryScreen } from "./asklibrary.js";
import { busy, button, empty, field, fill, form, h, isAbort, sentence } from "./dom.js";
import { guardDoubleClicks } from "./doubleclick.js";
import { libraryScreen } from "./library.js";
import { liveScreen } from "./live.js";
import { current, memoryOfVisit, restoreScroll } from "./navigation.js";
import { searchScreen } from "./search.js";
import { acceptDrops } from "./uploads.js";
import { watchScreen } from "./watch.js";

const SCREENS = { "": libraryScreen, video: watchScreen, ask: askLibraryScreen, answer: answerScreen, search: searchScreen, live: liveScreen, label: labelScreen };
const main = document.querySelector("main");
let leaving = new AbortController();
let [server, memory] = [null, null];

const signIn = (token) => call("/session", { method: "POST", headers: { Authorization: `Bearer ${token.trim()}` } });

/** A quarter of the page's files are for labelling, and most visits need none of them. */
async function labelScreen(place, context) {
  const labelling = await import("./label.js").catch(() => {
    throw new Error("labelling could not be loaded: check that the server is running, and reload the page");
  });
  context.signal.throwIfAborted();
  return labelling.labelScreen(place, context);
}

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  if (memory && !main.querySelector(".loading")) memory.scroll = scrollY;
  for (const open of document.querySelectorAll("dialog")) open.close();
  fill(main, h(".loading", busy("Loading")));
  try {
    if (location.hash.startsWith("#token=")) {
      const token = location.hash.slice("#token=".length);
      history.replaceState(null, "", "#/");
      await signIn(token);
    }
    memory = memoryOfVisit();
    server ??= await call("/server", { signal });
    const { path, query } = current();
    const [name, part] = path.split("/");
    for (const link of document.querySelectorAll(".top nav a")) {
      link.ariaCurrent = link.hash === `#/${name === "video" ? "" : name}` ? "page" : null;
    }
    const screen = Object.hasOwn(SCREENS, name) ? SCREENS[name] : libraryScreen;
    await screen(main, { server, signal, part, query, memory });
    if (signal.aborted) return;
  } catch (error) {
    if (isAbort(error) || signal.aborted) return;
    fill(main, error.status === 401 ? tokenForm() : brokenScreen(error));
  }
  document.title = [main.querySelector("h1")?.textContent, "readreel"].filter(Boolean).join(" · ");
  (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
  restoreScroll(memory?.scroll ?? 0, main, signal);
}

const brokenScreen = (error) =>
  empty("This could not be opened", sentence(error.message),
    h(".row", button("Try again", show, "primary"), h("a.button", { href: "#/" }, "Go to the library")));

const tokenForm = () =>
  form(".card.narrow.stack", (data) => signIn(data.get("token")).then(show),
    h("h1", "This server needs its token"),
    field("Token", h("input", { name: "token", type: "password", required: true, pattern: "[ -~]+", "data-focus": true }),
      "It is at the end of the link that the server printed when it started."),
    h("button.primary", "Continue"));

history.scrollRestoration = "manual"; // the browser would try before the screen is drawn
addEventListener("hashchange", show);
guardDoubleClicks();
acceptDrops(() => server);
show();
