"""Whether a model can do what the methods ask of it, and what to change if not."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from readreel.errors import ContextOverflowError, ModelError, ModelUnavailableError
from readreel.models.pictures import PictureLimitError
from readreel.models.protocol import Picture, Prompt, Reply, VisionLanguageModel
from readreel.words import squeezed

WORD = "HARBOUR"
SIGN = 512, 288
QUESTION = "What word is written on the sign?\nAnswer the question using a single word or phrase."
_FILLER = 't12 0:04.5-0:06.0 x25 y40 "Open 9 to 5"\n'  # takes as many tokens as a log does


class Checked(NamedTuple):
    check: str
    status: Literal["ok", "warning", "failed"]
    detail: str


class Load(NamedTuple):
    """The largest request that the model will get."""

    pictures: int
    pixels: int
    characters: int


def checkup(model: VisionLanguageModel, load: Load | None) -> Iterator[Checked]:
    """Stops at a failure that would spoil the rest. Without a `load`, requests have one picture."""
    try:
        reply = _asked(model, [_sign(WORD, SIGN)])
    except ModelError as error:
        yield Checked("pictures" if isinstance(error, PictureLimitError) else "reply", "failed", str(error))
        return
    yield Checked("pictures", "ok", "it takes them")
    if _reads(reply):
        yield Checked("reading", "ok", f"it read a drawn sign as {WORD}")
    else:
        remedy = "choose a vision-language model, and check that the server has loaded its vision part"
        yield Checked("reading", "failed", f"it read a sign that says {WORD} as {reply.text[:60]!r}: {remedy}")
    if reply.log_probability is None:
        remedy = "turn them on at the server, or choose a model that gives them"
        yield Checked("log-probabilities", "warning", f"none, so confidences are missing or rough: {remedy}")
    else:
        yield Checked("log-probabilities", "ok", "it gives them")
    if load and _reads(reply):
        yield from _under_load(model, load)


def _under_load(model: VisionLanguageModel, load: Load) -> Iterator[Checked]:
    """The word is in the first picture, which is the one that a server drops."""
    height = round((load.pixels / load.pictures * 9 / 16) ** 0.5)
    pictures = [_sign(WORD * (n == 0), (height * 16 // 9, height)) for n in range(load.pictures)]
    log = "".join(islice(cycle(_FILLER), load.characters))
    check, fewer = "several pictures", "pass --max-pictures 1, which tiles them into one"
    try:
        try:
            if _reads(_asked(model, pictures)):
                yield Checked(check, "ok", f"it takes the {load.pictures} that a question gets")
            else:
                yield Checked(check, "warning", f"it lost the first of {load.pictures}: {fewer}")
                pictures = pictures[:1]
        except PictureLimitError as error:
            yield Checked(check, "warning", f"it takes only {error.most}, so they are tiled: {error}")
            pictures = pictures[: error.most]
        check = "context"
        if _reads(_asked(model, pictures, f"Ignore this log:\n{log}\n\n")):
            yield Checked(check, "ok", "it holds a full request")
        else:
            yield Checked(check, "warning", "it lost the sign in a full request: raise the context to 16,384 tokens")
    except ContextOverflowError as error:
        yield Checked("context", "warning", f"a full request does not fit, so questions get less: {error}")
    except ModelUnavailableError:
        raise
    except ModelError as error:
        yield Checked(check, "failed", f"{error}; or {fewer}")


def _asked(model: VisionLanguageModel, pictures: list[Picture], preamble: str = "") -> Reply:
    return model.generate([Prompt(preamble + QUESTION, model.encode(pictures))])[0]


def _reads(reply: Reply) -> bool:
    return squeezed(WORD) in squeezed(reply.text)


def _sign(text: str, size: tuple[int, int]) -> Picture:
    picture, middle = Image.new("RGB", size, (20, 70, 110)), (size[0] / 2, size[1] / 2)
    ImageDraw.Draw(picture).text(middle, text, "white", ImageFont.load_default(size[1] // 4), anchor="mm")
    return picture
