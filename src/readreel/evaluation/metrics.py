"""Accuracy, exact match and ANLS, as the benchmarks publish them. Each is 0 to 1 for one question."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

_PUNCTUATION = frozenset(';/[]"{}()=+\\_-><@`!')
_FULL_STOP = re.compile(r"\.(?!\d)")
_ARTICLES = {"a", "an", "the"}
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_CONTRACTIONS = """
    ain't aren't can't could've couldn't couldn't've didn't doesn't don't hadn't hadn't've hasn't haven't he'd he'd've
    he's how'd how'll how's isn't it'd it'd've it'll ma'am mightn't mightn't've might've mustn't must've needn't not've
    o'clock oughtn't 'ow's'at shan't she'd've should've shouldn't shouldn't've somebody'd've somebody'll somebody's
    someone'd someone'd've someone'll someone's something'd something'd've something'll that's there'd there'd've
    there're there's they'd they'd've they'll they're they've 'twas wasn't we'd've we've weren't what'll what're what's
    what've when's where'd where's where've who'd who'd've who'll who's who've why'll why're why's won't would've
    wouldn't wouldn't've y'all y'all'll y'all'd've you'd you'd've you'll you're you've
"""
_SPELLINGS = {"none": "0"} | {word: str(number) for number, word in enumerate(_NUMBERS)}
_SPELLINGS |= {
    word[:at] + word[at + 1 :]: word for word in _CONTRACTIONS.split() for at, mark in enumerate(word) if mark == "'"
}


@lru_cache(maxsize=100_000)
def normalised(answer: str) -> str:
    """The VQA challenge's normalisation, in the form that TextVQA and M4-ViteVQA use."""
    text = answer.lower().replace(",", "").replace("?", "").replace("'s", " 's")
    original = text = text.replace("\n", " ").replace("\t", " ").strip()
    for mark in _PUNCTUATION.intersection(original):
        text = text.replace(mark, "" if f"{mark} " in original or f" {mark}" in original else " ")
    return " ".join(_SPELLINGS.get(word, word) for word in _FULL_STOP.sub("", text).split() if word not in _ARTICLES)


def accuracy(prediction: str, answers: Sequence[str]) -> float:
    return float(normalised(prediction) in map(normalised, answers))


def exact_match(prediction: str, answers: Sequence[str]) -> float:
    """Apart from case and the space around it."""
    return float(prediction.lower().strip() in (answer.lower().strip() for answer in answers))


def anls(prediction: str, answers: Sequence[str]) -> float:
    guess = prediction.lower().strip()
    best = max(Levenshtein.normalized_similarity(guess, answer.lower().strip()) for answer in answers)
    return best if best >= 0.5 else 0.0


METRICS = {"accuracy": accuracy, "exact_match": exact_match, "anls": anls}
