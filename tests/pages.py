"""What the browser tests do on the page."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

PATIENCE = 180_000  # milliseconds: the first answer also loads and converts the model
expect.set_options(timeout=PATIENCE)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.keyboard.press("Enter")


def search(page, words):
    page.get_by_label("What to look for").fill(words)
    page.keyboard.press("Enter")


def open_video(page, address, name):
    page.goto(f"{address}#/")
    page.get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def position(page):
    return float(page.get_by_label("Position").input_value())


def brightness(page):
    """Of most of the player's picture, as it is on screen."""
    return np.median(np.asarray(Image.open(io.BytesIO(page.locator(".stage").screenshot())).convert("L")))


def exported(page, label):
    """The file's name and text."""
    page.locator("summary:visible").click()
    with page.expect_download() as download:
        page.get_by_role("link", name=label, exact=True).click()
    return download.value.suggested_filename, download.value.path().read_text()


def reach(page, control):
    """Tabs to it and presses Enter. Nothing on the way may be wider than the window."""
    expect(control).to_be_visible()
    for _ in range(60):
        if control.evaluate("control => control === document.activeElement"):
            assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {control}")
