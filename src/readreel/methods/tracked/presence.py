"""Whether the video shows some words, by a search of its index."""

from readreel.errors import UsageError
from readreel.index.search import Hit, Query
from readreel.methods.tracked.cues import Cues
from readreel.methods.tracked.forms import Form
from readreel.methods.tracked.inquiry import Inquiry
from readreel.methods.tracked.locating import by_words, locate
from readreel.records import Answer, Evidence
from readreel.words import squeezed

ABSENCE = 0.7  # about how often the spotter reads a text that is there
THE_VERY_WORDS = 0.85  # a search's score: a slip is allowed only in a long word


def presence(inquiry: Inquiry, form: Form) -> Answer | None:
    """None if the subject may be a thing and not a text, or may be there in other words."""
    if form.is_description or not (form.word or form.is_literal):
        return None
    hits = _hits(inquiry, form.subject)
    named = by_words(inquiry, form.reference, share=1)
    if named and named.sign:
        sign = named.sign
        hits = [hit for hit in hits if sign.start <= hit.time <= sign.end and hit.box.overlaps(sign.box_at(hit.time))]
    if hits:
        return Answer("yes", 0.95 * hits[0].score, (Evidence(hits[0].time, hits[0].box, hits[0].text),))
    partly_there = Cues(inquiry.survey, form.subject).overlaps().any()
    if not form.word or (partly_there and not form.is_literal):
        return None
    return Answer("no", ABSENCE, ((named or locate(inquiry, form.question)).evidence,))


def _hits(inquiry: Inquiry, phrase: str) -> list[Hit]:
    try:
        found = Query(phrase, overlays=True).hits(inquiry.survey.catalogue, "")
    except UsageError:  # it has no letters, or too many to be on a sign
        return []
    close = (hit for hit in found if hit.score >= THE_VERY_WORDS or squeezed(phrase) in squeezed(hit.text))
    return sorted(close, key=lambda hit: -hit.score)
