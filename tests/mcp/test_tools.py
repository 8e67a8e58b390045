import base64
import io
import json
import os
import shutil
import sys
from types import SimpleNamespace

import pytest
from fakes import FakeModel, FixedSpotter, LastWord
from mcp import Client, StdioServerParameters
from media import Caption, caption_video, draw
from PIL import Image
from scans import line, scan_of

from readreel.mcp.library import Library
from readreel.mcp.replies import PAGE
from readreel.mcp.server import create_server
from readreel.reader import Reader
from readreel.screen import Screen

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    for name in ("served/day", "served-not"):
        (home / name).mkdir(parents=True)
    speeds = [Caption("SPEED 41", 0, 1, y=160), Caption("SPEED 47", 1, 2, y=160)]
    caption_video(home / "served/day/street.mp4", [Caption("PHARMACY"), *speeds], seconds=2)
    draw([Caption("SECRET")]).save(home / "served-not/secret.png")
    (home / "served/broken.mp4").write_text("no video")
    shutil.copy(home / "served-not/secret.png", home / "served/notes.txt")
    (home / "served/link.png").symlink_to(home / "served-not/secret.png")
    (home / "served/linked").symlink_to(home / "served-not")
    return home / "served"


def client_of(*paths, reader=None):
    return Client(create_server(reader or Reader(LastWord(), FakeModel()), Library(paths)))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    assert json.loads(result.content[-1].text) == result.structured_content
    return result.structured_content


async def test_the_command_speaks_only_the_protocol_and_tells_of_progress(served, tmp_path):
    (tmp_path / "noisy.py").write_text(
        "from fakes import LastWord\n"
        "class Noisy(LastWord):\n"
        "    def answer(self, *arguments):\n"
        "        print('chatter', flush=True)\n"
        "        return super().answer(*arguments)\n"
    )
    places = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]), "READREEL_INDEX": str(tmp_path / "index")}
    arguments = ["-m", "readreel", "mcp", str(served), "--method", "noisy:Noisy"]
    notes, strays = [], []

    async def note(progress, total, message):
        notes.append((progress, message))

    async def stray(message):
        strays.extend([message] * isinstance(message, Exception))

    command = StdioServerParameters(command=sys.executable, args=arguments, env=os.environ | places)
    async with Client(command, message_handler=stray) as client:
        tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        assert list(tools) == ["videos", "timeline", "search", "text", "look", "series", "find", "ask"]
        assert list(tools["look"]["properties"]) == ["video", "time", "box"]
        found = await client.call_tool("search", {"query": "pharmacy", "video": "day"}, progress_callback=note)
        assert [hit["video"] for hit in found.structured_content["hits"]] == ["day/street.mp4"]
        assert (await call(client, "ask", question="Say yes", video="street.mp4"))["answer"] == "yes"
    assert notes[0] == (1, "Scanning street.mp4: 0%")
    assert [number for number, _ in notes] == list(range(1, len(notes) + 1))
    assert not strays


async def test_every_tool_reads_the_video_and_names_no_path(served):
    async with client_of(served) as client:
        street = {"video": "day/street.mp4"}
        replies = {
            "videos": await call(client, "videos"),
            "timeline": await call(client, "timeline", **street),
            "search": await call(client, "search", query="chemist", meaning=True),
            "text": await call(client, "text", time="0:01.5", **street),
            "series": await call(client, "series", what="speed", **street),
            "find": await call(client, "find", kind="all signs"),
            "ask": await call(client, "ask", question="Say yes", end=1),
        }
        [hit] = replies["search"]["hits"]
        seen = await client.call_tool("look", {name: hit[name] for name in ("video", "time", "box")})
    broken, described = replies["videos"]["videos"]
    assert broken["error"].startswith("broken.mp4 is not a video")
    assert described == {"name": "day/street.mp4", "width": 480, "height": 270, "duration": 2}
    assert {row["text"] for row in replies["timeline"]["rows"]} == {"PHARMACY", "SPEED 41", "SPEED 47"}
    assert (hit["text"], replies["search"]["warnings"]) == ("PHARMACY", [broken["error"]])
    assert replies["text"]["sections"][0]["text"].split() == ["PHARMACY", "SPEED", "47"]
    assert [value["value"] for value in replies["series"]["values"]] == [41, 47]
    assert "PHARMACY" in [hit["text"] for hit in replies["find"]["hits"]]
    assert (replies["ask"]["answer"], replies["ask"]["evidence"][0]["video"]) == ("yes", "day/street.mp4")
    assert Reader().text(Image.open(io.BytesIO(base64.b64decode(seen.content[0].data))), 0).strip() == "PHARMACY"
    assert str(served.parent) not in json.dumps(replies)


@pytest.mark.parametrize(
    "name",
    [
        "../served-not/secret.png",
        "{home}/served-not/secret.png",
        "link.png",
        "linked/secret.png",
        "linked",
        "secret.png",
        "notes.txt",
        "..",
        "/",
        "a\0.png",
        pytest.param("a" * 5000, id="long"),
    ],
)
async def test_only_what_is_under_the_paths_is_read(served, name):
    async with client_of(served) as client:
        for tool, arguments in {"look": {"time": 0}, "search": {"query": "secret"}}.items():
            result = await client.call_tool(tool, {"video": name.format(home=served.parent)} | arguments)
            assert result.is_error
            assert "among those served" in result.content[0].text


async def test_a_given_file_does_not_open_its_folder(served):
    async with client_of(served / "day/street.mp4", served / "link.png") as client:
        assert [video["name"] for video in (await call(client, "videos"))["videos"]] == ["day/street.mp4", "link.png"]
        assert "among those served" in (await client.call_tool("timeline", {"video": "broken.mp4"})).content[0].text


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("look", {"time": 9}, "day/street.mp4 ends at 0:02.0"),
        ("look", {"time": "soon"}, "not a time"),
        ("look", {"time": 0, "box": [9, 9, 1, 1]}, "no area"),
        ("look", {"time": 0, "box": [900, 900, 950, 950]}, "none of the picture"),
        ("timeline", {"offset": -1}, "offset"),
        ("search", {"query": "(", "regex": True}, "not a regular expression"),
        ("ask", {"question": " "}, "question is empty"),
    ],
)
async def test_a_bad_call_is_a_tool_error(served, tool, arguments, cause):
    async with client_of(served) as client:
        result = await client.call_tool(tool, {"video": "street.mp4"} | arguments)
    assert result.is_error
    assert cause in result.content[0].text
    assert str(served) not in result.content[0].text


async def test_pages_are_bounded_and_add_up_to_the_whole(served, monkeypatch):
    texts = [f"Stop number {n}" for n in range(700)]
    listing = "\n".join(texts * 3)
    timeline = scan_of(*(line(text, 3 * n, 3 * n + 1) for n, text in enumerate(texts)))
    monkeypatch.setattr("readreel.index.index.Index.scan", lambda *_: timeline)
    transcript = SimpleNamespace(sections=[Screen(listing, 0, 2, 1)], warnings=["damaged"] * 9000)
    monkeypatch.setattr("readreel.queries.text.transcribe", lambda *_: transcript)

    async def pages(tool, name):
        rows, offset = [], 0
        while offset is not None:
            page = await call(client, tool, video="street.mp4", offset=offset, limit=10**6)
            assert len(json.dumps(page, separators=(",", ":"))) < PAGE + 1000
            rows, offset = rows + page[name], page["next_offset"]
        return [row["text"] for row in rows]

    async with client_of(served, reader=Reader(spotter=FixedSpotter())) as client:
        assert await pages("timeline", "rows") == texts
        assert "".join(await pages("text", "sections")) == listing


def test_a_missing_path_is_refused_at_once(command):
    finished = command("mcp", "nowhere")
    assert (finished.code, finished.out) == (1, "")
    assert "name videos, photos or folders" in finished.err
