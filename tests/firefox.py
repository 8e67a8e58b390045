"""Debian's Firefox, driven by WebDriver BiDi. Playwright drives only its own build, which is a download."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from serving import eventually
from websockets.sync.client import connect

ENTER = "\ue007"


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers, self.faults = socket, count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._numbers), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(120)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def _in_tab(self, method, **params):
        return self._send(method, context=self._tab, **params)

    def _value(self, script):
        reply = self._send("script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, script):
        """For a string, a number or a truth value."""
        return self._value(script).get("value")

    def goto(self, address):
        self._in_tab("browsingContext.navigate", url=address, wait="complete")

    def reload(self):
        self._in_tab("browsingContext.reload", wait="complete")

    def screenshot(self):
        return self._in_tab("browsingContext.captureScreenshot")["data"]

    def find(self, selector, text=""):
        """Waits for an element that holds the text."""
        each = f"[...document.querySelectorAll({json.dumps(selector)})]"
        script = f"{each}.find((element) => element.textContent.includes({json.dumps(text)}))"
        try:
            return {"sharedId": eventually(lambda: self._value(script).get("sharedId"))}
        except AssertionError as error:
            error.add_note(self.evaluate("location.hash + document.body.innerText"))
            raise

    def click(self, selector, text="", times=1):
        origin = {"type": "element", "element": self.find(selector, text)}
        self.find(":root:not(.shielded)")
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self._act("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *press * times])

    def type(self, text):
        self._act("key", [{"type": move, "value": key} for key in text for move in ("keyDown", "keyUp")])

    def choose_file(self, path):
        self._in_tab("input.setFiles", element=self.find("input[type=file]"), files=[str(path)])

    def _act(self, device, actions):
        self._in_tab("input.performActions", actions=[{"type": device, "id": device, "actions": actions}])
        self._in_tab("input.releaseActions")  # or the next click would count as the second of two


@contextmanager
def firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Firefox is missing: run `make browsers`"
    log = profile / "log.txt"
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            address = eventually(lambda: re.search(r"BiDi listening on (ws://\S+)\n", log.read_text()), 180)[1]
            with connect(f"{address}/session", proxy=None, max_size=None, open_timeout=120) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
