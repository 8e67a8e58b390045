import pytest
from media import Caption, caption_video
from pages import PATIENCE
from web_harness import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, monkeypatch, request):
    """Every test also fails on a script error, or on a request that leaves the server."""
    monkeypatch.setenv("PYTHONPATH", str(request.path.parents[1]), prepend=":")
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce") as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        yield page
    assert faults == []


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return caption_video(tmp_path_factory.mktemp("library") / "stop.mp4", [Caption("STOP")], seconds=1)


@pytest.fixture
def wide(tmp_path):
    """`GatedSpotter` holds up its scan, which looks at whole frames because they move."""
    return caption_video(tmp_path / "wide.mp4", [Caption("STOP")], 2, (640, 360), panning=True)
