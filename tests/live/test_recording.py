"""What a watch leaves in the index and in the evidence folder."""

import gc
import weakref

import pytest
from fakes import FakeModel, FixedSpotter
from media import Caption
from PIL import Image

from readreel import cache
from readreel.errors import VideoError
from readreel.reader import Reader

STREAM = "rtsp://127.0.0.1:1/gate"


def test_search_and_ask_work_during_and_after_a_watch(fed, arrivals, reader, spotter):
    captions, midway = [Caption("NORTH GATE", 1, 2), Caption("SPEED LIMIT 40", 2)], []

    def source():
        yield from arrivals(captions, 1.7)
        midway.extend(reader.search("north gate", STREAM).hits)
        yield from arrivals(captions, 3, 1.7)

    list(fed(source()))
    assert [(hit.video, hit.start) for hit in midway] == [(STREAM, 1)]
    [hit] = reader.search("north gate", "rtsp://ann:hunter2@127.0.0.1:1/gate").hits
    assert (hit.video, hit.start, hit.end) == (STREAM, 1, 2)

    model = FakeModel(lambda prompt: "40")
    asker = Reader(model=model, spotter=spotter, answerer="per-view", index=reader.settings.index)
    answer = asker.ask(STREAM, "What is the speed limit?")
    assert "40" in answer.text
    assert (answer.evidence[0].video, answer.evidence[0].time >= 2) == (STREAM, True)
    assert all(picture.convert("L").getextrema()[1] > 200 for picture in model.encoded[:1])
    assert [track.text for track in reader.scan(STREAM, start=2.5).tracks] == ["SPEED LIMIT 40"]


def test_the_ask_command_saves_its_evidence_from_the_stored_pictures(fed, arrivals, reader, command, tmp_path):
    list(fed(arrivals([Caption("NORTH GATE")], 0.5)))
    options = "--method", "fakes:LastWord", "--index", reader.settings.index, "--evidence", tmp_path, "--json"
    [answer] = command("ask", "rtsp://ann:hunter2@127.0.0.1:1/gate", "Which gate?", *options).lines
    assert answer["evidence"][0]["video"] == STREAM
    assert Image.open(tmp_path / "question-1/1-crop.jpg").convert("L").getextrema()[1] > 200


@pytest.mark.parametrize("arguments", ["scan --json", "text", "series speed", "subtitles"])
def test_no_other_command_prints_the_password(arguments, fed, arrivals, reader, command):
    list(fed(arrivals([Caption("Speed 40")], 1.2), pictures_mb=0))  # so that there is a warning
    name, *rest = arguments.split()
    finished = command(name, "rtsp://ann:hunter2@127.0.0.1:1/gate", *rest, "--index", reader.settings.index)
    assert finished.out + finished.err
    assert "hunter2" not in finished.out + finished.err


def test_an_earlier_run_is_searched_under_a_name_of_its_own(fed, arrivals, reader):
    for text in ("NORTH GATE", "SOUTH GATE"):
        list(fed(arrivals([Caption(text)], 0.5)))
    videos = {hit.text: hit.video for hit in reader.search("gate", STREAM).hits}
    assert videos["SOUTH GATE"] == STREAM
    assert videos["NORTH GATE"].startswith(f"{STREAM}#2")
    assert [hit.text for hit in reader.search("gate", videos["NORTH GATE"]).hits] == ["NORTH GATE"]


def test_a_stream_that_was_never_watched_says_so(reader):
    with pytest.raises(VideoError, match="readreel watch"):
        reader.ask(STREAM, "What?")


def test_pictures_keep_to_their_limit_and_the_text_stays(fed, arrivals, reader, tmp_path):
    (folder := tmp_path / "evidence").mkdir()
    (folder / "mine.jpg").write_bytes(bytes(50_000))
    texts = ["../../NORTH", "Harbour works", "Ferry today", "Last orders"]
    captions = [Caption(text, at, at + 1) for at, text in enumerate(texts)]
    events = list(fed(arrivals(captions, 4), evidence=folder, pictures_mb=0.016))
    kept = [event.picture for event in events if event.picture.exists()]
    assert kept in ([event.picture for event in events[-count:]] for count in (1, 2, 3))
    assert sum(path.stat().st_size for path in kept) <= 16_000
    assert sorted(folder.iterdir()) == [*kept, folder / "mine.jpg"]
    assert Image.open(kept[-1]).size == (480, 270)

    video = reader.clip(STREAM).video
    assert (video.frame_at(0.5).pixels.max(), video.frame_at(3.5).pixels.max() > 200) == (128, True)
    assert "only the text is kept" in video.warnings[0]
    assert reader.search("north", STREAM)


def test_few_frames_are_held_however_long_it_runs_and_the_cache_knows_its_files(
    fed, arrivals, empty_cache, monkeypatch
):
    monkeypatch.setattr("readreel.live.sentry.PART", 5.0)
    alive, counts = weakref.WeakSet(), []

    def source():
        for arrival in arrivals([Caption("STOP")], 30):
            alive.add(arrival.frame.source)
            yield arrival
        gc.collect()
        counts.append(len(alive))

    list(fed(source(), Reader(spotter=FixedSpotter((10, 10, 60, 40)))))
    assert counts[0] < 10
    assert cache.sizes()["index"] > 0
    cache.clear()
    assert not (empty_cache / "index").exists()
