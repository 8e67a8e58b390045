"""What models wrap their replies in: thoughts, markup and apologies."""

import re

from readreel.words import fold

# A chat template may open the thought itself, which leaves the reply with only its end.
_THOUGHT = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
_MARKS = re.compile(r"<\|(?:begin|end)_of_box\|>|</?answer>|^[ \t]*```[\w-]*[ \t]*$", re.MULTILINE)
_BOLD = re.compile(r"(?<![\w*])\*\*(?=\S)([^\n]+?)(?<=\S)\*\*(?![\w*])")  # but not 2**3**4, or **kwargs
_CODE = re.compile(r"(`{1,3})([^`\n]+)\1")
_CANNOT = r"(?:(?:im |i am )?(?:sorry|afraid|i apologi[sz]e|unfortunately)\W+(?:but )?)?"
_CANNOT += r"(?:i (?:cannot|cant|could not|couldnt|wont|do not|dont)|(?:im|i am) (?:unable|not able) to) "
_REFUSES = re.compile(rf"{_CANNOT}(?:help|assist|comply|fulfil+) (?:you )?(?:with|that|this)\b")
_CANNOT_SEE = re.compile(
    rf"{_CANNOT}(?:see|tell|find|read|determine|identify|answer|provide|know|make out)\b"
    r"|(?:unanswerable|unknown|n/a|not (?:shown|visible|found))\W*$"
    r"|.*\b(?:video|clip|log|picture|image|frame)s? (?:does|do) ?no?t (?:show|say|contain|mention|include)\b"
    r"|.*\b(?:is|are) not (?:shown|visible|mentioned|given|legible) in the\b"
)


def without_thoughts(reply: str) -> str:
    return _THOUGHT.sub("", reply).strip()


def unwrapped(reply: str) -> str:
    """Without thoughts, code fences, bold and the marks that some models put round an answer."""
    text = _BOLD.sub(r"\1", _MARKS.sub("", without_thoughts(reply))).strip()
    return code[2] if (code := _CODE.fullmatch(text)) else text


def refuses(reply: str) -> bool:
    """Whether the model will not take the request, as in "I'm sorry, but I can't help with that"."""
    return bool(_REFUSES.match(fold(reply)))


def cannot_see(reply: str) -> bool:
    """Whether it says, in English, that what it was shown does not hold the answer."""
    return bool(_CANNOT_SEE.match(fold(reply)))
