import cv2
import numpy as np
import pytest
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from readreel.scan.ctc import Letter, Steps
from readreel.scan.displays import with_display_marks
from readreel.scan.recogniser import Recogniser
from readreel.scan.spaces import with_spaces

FONT = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 32)
# Each segment's ends, and the digits that light it.
SEGMENTS = {
    (0, 0, 1, 0): "02356789",
    (0, 1, 1, 1): "2345689-",
    (0, 2, 1, 2): "0235689",
    (0, 0, 0, 1): "045689",
    (1, 0, 1, 1): "01234789",
    (0, 1, 0, 2): "0268",
    (1, 1, 1, 2): "013456789",
}


@pytest.fixture(scope="module")
def read():
    recogniser = Recogniser()

    def whole(picture):
        height, width = picture.shape[:2]
        return recogniser.read(picture, [np.float32([[0, 0], [width, 0], [width, height], [0, height]])])[0]

    return whole


def written(text):
    image = Image.new("RGB", (int(FONT.getlength(text)) + 16, 48), (30, 40, 70))
    ImageDraw.Draw(image).text((8, 6), text, "white", FONT)
    return np.array(image)


def display(number, slant=0.0):
    """Each digit has a cell of 32 pixels, and a point has none."""
    picture, x = np.full((48, 32 * len(number.replace(".", "")) + 8, 3), 200, np.uint8), 10
    for digit in number:
        if digit == ".":
            cv2.circle(picture, (x - 7, 39), 2, (20, 20, 20), -1)
            continue
        for x1, y1, x2, y2 in (ends for ends, lit in SEGMENTS.items() if digit in lit):
            cv2.line(picture, (x + 18 * x1, 8 + 16 * y1), (x + 18 * x2, 8 + 16 * y2), (20, 20, 20), 2)
        x += 32
    shear = np.array([[1, -slant, 24 * slant], [0, 1, 0]], float)
    return cv2.warpAffine(picture, shear, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def mended(mend, text, line, mark=" ", chance=0.0, places=None):
    """As if the network had read a letter every four steps, and given the mark this chance after the second."""
    places = places or range(2, 4 * len(text), 4)
    chances = np.zeros(places[-1] + 1)
    chances[places[1] + 1] = chance
    letters = [Letter(letter, 0.6, at, at) for letter, at in zip(text, places, strict=True)]
    return "".join(letter.text for letter in mend(letters, Steps(line, None, None, {mark: chances}, None, None)))


@pytest.mark.parametrize("text", ["Platform 9, way out", "Straße für Mädchen", "- Well... URLError"])
def test_text_that_can_be_spelt_is_not_foreign(read, text):
    line = read(written(text))
    assert (line.text, line.foreign) == (text, False)


@pytest.mark.parametrize("text", ["Выход в город", "ОСТОРОЖНО ДВЕРИ", "יציאה לרחוב", "ქუჩის ბოლო"])
def test_other_scripts_are_foreign(read, text):
    assert read(written(text)).foreign


@pytest.mark.parametrize("number", ["-23.8", "07", "94.55"])
def test_a_segment_display_is_read(read, number):
    assert read(display(number, slant=0.1)).text == number


@pytest.mark.parametrize("slant", [0, 0.2])
@pytest.mark.parametrize("light", [False, True])
@pytest.mark.parametrize(
    ("shown", "chance", "text"), [("62.25", 0.05, "62.25"), ("6225", 0.05, "6225"), ("62.25", 0, "6225")]
)
def test_a_point_needs_both_ink_and_a_chance(slant, light, shown, chance, text):
    picture = display(shown, slant)
    assert mended(with_display_marks, "6225", ~picture if light else picture, ".", chance) == text


@pytest.mark.parametrize(("seen", "text"), [("52 15", "5215"), ("98423 11141", "98423 11141"), ("Gate 12", "Gate 12")])
def test_the_room_before_a_displayed_one_is_no_space(seen, text):
    assert mended(with_display_marks, seen, display("5215")) == text


@pytest.mark.parametrize(
    ("chance", "text"), [(0.1, "走吧 天黑了"), (0.001, "走吧天黑了"), (0.1, "TOGO"), (0.4, "TO GO"), (0.4, "f()")]
)
def test_a_likely_space_is_kept(chance, text):
    assert mended(with_spaces, text.replace(" ", ""), None, chance=chance) == text


def test_a_wide_gap_in_chinese_is_a_space():
    assert mended(with_spaces, "走吧天黑了", None, places=[2, 6, 14, 18, 22]) == "走吧 天黑了"


def test_fields_on_different_grounds_are_apart():
    line = np.zeros((48, 192, 3), np.uint8)
    assert mended(with_spaces, "NORAda", line) == "NORAda"
    line[:, 96:, 2] = 220
    assert mended(with_spaces, "NORAda", line) == "NOR Ada"
