"""Questions as people type them, on drawn clips, with the real spotter and the real default model."""

import re

import pytest
from media import Caption, caption_video

from readreel.reader import Reader

TABLE = ("Route", "Minutes", "Fare"), ("Kelby", "42", "$3.10"), ("Morton", "17", "$5.60"), ("Selwick", "65", "$2.20")
STEPS = "Pack the tent", "Check the tide", "Lock the gate"
CLIPS = {
    "road": [
        *(Caption(row, 2 * at, 2 * at + 1.5, 430, 60 + 36 * n) for at, limit in enumerate(("30", "60", "40"))
          for n, row in enumerate(("SPEED", "LIMIT", limit))),
        Caption("ALDERS", 6, 8, 40, 200), Caption("BAKERY", 6, 8, 40, 236),
    ],
    "talk": [
        Caption("Before you leave", 0, 4, 40, 20, 34),
        *(Caption(f"• {step}", 0, 4, 60, 100 + 50 * at, 24) for at, step in enumerate(STEPS)),
        Caption("Ferry times", 4, 8, 40, 20, 34),
        *(Caption(cell, 4, 8, 50 + 200 * x, 100 + 50 * y, 24)
          for y, row in enumerate(TABLE) for x, cell in enumerate(row)),
    ],
    "game": [Caption(f"SCORE {score}", at, at + 1) for at, score in enumerate((12, 15, 31, 48, 26, 22, 20, 19))],
}  # fmt: skip
#: None stands for declining.
ASKED = {
    "road": {
        "whats the last speed limit": r"\b40\b",
        "how many speed limit signs were there, and what did each say?": r"^3: 30, 60, 40$",
        "Can you tell me what the bakery is called?": r"^alders",
        "when do we pass the bakery": r"^0:06$",
        "did we go past a bakery": r"^yes$",
        "is there a Starbucks?": r"^no$",
        "which side is the bakery on": r"^left$",
        "What is the phone number of the dentist?": None,
    },
    "talk": {
        "how much is the fare to Morton": r"5\.60",
        "which route has the highest fare?": r"^morton$",
        "list the things to do before you leave": r"^pack the tent, check the tide, lock the gate$",
        "what's the title of the slide at 0:06?": r"^ferry times$",
        "who is the lecturer?": None,
    },
    "game": {
        "final score?": r"\b19$",
        "what was the highest score": r"\b48$",
        "when does the score reach 31?": r"^0:02$",
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("everyday")
    for name, captions in CLIPS.items():
        caption_video(folder / f"{name}.mp4", captions, seconds=8, size=(640, 360))
    return folder


def test_nearly_all_are_right_and_none_is_sure_and_wrong(folder, real_model):
    reader, wrong = Reader(model=real_model), {}
    for name, asked in ASKED.items():
        for question, pattern in asked.items():
            answer = reader.ask(folder / f"{name}.mp4", question)
            if not (re.search(pattern, answer.text or "", re.IGNORECASE) if pattern else answer.declined):
                wrong[question] = answer.wording, answer.confidence
    assert len(wrong) <= 2, wrong
    assert all(confidence < 0.8 for _, confidence in wrong.values()), wrong


def test_a_folder_is_counted_as_one_and_names_its_videos(folder, real_model):
    reader = Reader(model=real_model)
    assert reader.ask(folder, "Which video shows the ferry times?").text == "talk.mp4"
    assert reader.ask(folder, "Which video mentions Starbucks?").wording == 'not found; looked for "Starbucks"'
    counted = reader.ask([folder / "road.mp4", folder / "game.mp4"], "How many speed limit signs are there?")
    assert (counted.text, [item.text for item in counted.items]) == ("3", ["30", "60", "40"])
    assert {item.video for item in counted.items} == {str(folder / "road.mp4")}
