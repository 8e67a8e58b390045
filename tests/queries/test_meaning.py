import pytest
from media import Caption, draw
from scans import line, scan_of

from readreel.errors import UsageError
from readreel.models.embedder import Embedder
from readreel.queries.meaning import Meaning
from readreel.reader import Reader

TEXTS = "24 HOUR PHARMACY OPEN LATE", "RESTROOMS", "Smith & Sons Solicitors", "SPEED LIMIT 40", "STOP", "xqz", "12.5"
STREET = scan_of(*(line(text, 3 * n, 3 * n + 1) for n, text in enumerate(TEXTS)))


@pytest.fixture(scope="module")
def embedder():
    return Embedder()


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("chemist", [TEXTS[0]]),
        ("toilet", [TEXTS[1]]),
        ("lawyer", [TEXTS[2]]),
        ("maximum speed 40", [TEXTS[3]]),
        ("maximum speed 50", []),
        ("submarine", []),
        ("12", []),
    ],
)
def test_other_words_are_found_and_unrelated_ones_are_not(embedder, query, found):
    assert [hit.text for hit in Meaning(query, embedder).hits(STREET)] == found


def test_the_very_words_come_first_and_vectors_are_kept(command, tmp_path, monkeypatch):
    draw([Caption("PHARMACY", y=20), Caption("CHEMIST", x=280, y=200)]).save(tmp_path / "a.png")
    hits = command("search", "chemist", tmp_path, "--meaning", "--json").lines
    assert [(hit["text"], "by_meaning" in hit) for hit in hits] == [("CHEMIST", False), ("PHARMACY", True)]
    monkeypatch.delattr(Embedder, "vectors")
    assert len(Reader().search("chemist", tmp_path, meaning=True).hits) == 2
    assert len(Reader().search("chemist", tmp_path).hits) == 1


def test_a_regular_expression_has_no_meaning():
    with pytest.raises(UsageError, match="choose regex or meaning"):
        Reader().search("a", "a.mp4", regex=True, meaning=True)
