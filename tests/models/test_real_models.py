"""The real spotter and the real small models."""

import platform

import pytest
from media import Caption, draw

from readreel.models.protocol import Prompt
from readreel.models.registry import rater_of
from readreel.models.smolvlm.layers import Weights
from readreel.reader import Reader

ONE_WORD = "What word is written?\nAnswer the question using a single word or phrase."


def test_sfa_reads_the_speed_limit(drive, real_model):
    answer = Reader("sfa", real_model).ask(drive, "What is the speed limit?", start=6, end=7.2)
    assert answer.text.split()[0] == "55"
    assert not answer.fell_back
    assert "55" in answer.evidence[0].text


def test_the_default_method_answers_the_demo_and_declines_what_it_does_not_show(drive, real_model):
    reader = Reader(model=real_model)
    answer = reader.ask(drive, "What is the speed limit?")
    assert (answer.text.split()[0], answer.evidence[0].text) == ("55", "55")
    assert reader.ask(drive, "What is the price of diesel?").text is None


def test_a_question_gives_the_same_numbers_whatever_was_asked_before(real_model):
    words = "DOCK", "PIER 9"
    signs = dict(zip(words, real_model.encode([draw([Caption(word)]) for word in words]), strict=True))

    def ask(question):
        texts = {word: f"Reference OCR token: {word}\n{question}" for word in words}
        return real_model.generate([Prompt(texts[word], [signs[word]], max_tokens=2) for word in words])

    first = ask("What is written?")
    assert ask("What is written?") == first
    ask("What is the number?")
    assert ask("What is written?") == first


def test_a_reply_is_rated_as_it_was_generated_whatever_is_rated_beside_it(real_model):
    prompt = Prompt(ONE_WORD, real_model.encode([draw([Caption("OLD HARBOUR", size=50)])]))
    [reply], rater = real_model.generate([prompt]), rater_of(real_model)
    said = reply.text.removesuffix(".")
    own, shorter, longer, other = rater.likelihoods(prompt, [said, said[:2], f"{said} road", "Museum"])
    assert own == pytest.approx(reply.log_probability, abs=0.7)  # it may end with a full stop or without
    assert own == pytest.approx(rater.likelihoods(prompt, [said])[0], abs=0.2)
    assert own > max(shorter, longer, other) + 2
    assert rater.openings(prompt, [said])[0] >= own


def test_plain_reads_a_photo(tmp_path, real_model):
    draw([Caption("HARBOUR", size=60)]).save(tmp_path / "sign.png")
    assert Reader("plain", real_model).ask(tmp_path / "sign.png", "What word is written?").text.upper() == "HARBOUR"


def test_a_language_model_can_be_the_scorer(tmp_path, real_model):
    draw([Caption("HARBOUR")]).save(tmp_path / "sign.png")
    reader = Reader("sfa", real_model, text_scorer="HuggingFaceTB/SmolLM2-135M-Instruct", tau=0)
    answer = reader.ask(tmp_path / "sign.png", "What word is written?")
    assert (answer.text.upper(), answer.fell_back) == ("HARBOUR", False)


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the fast path is for x86")
def test_the_fast_path_agrees_with_transformers(monkeypatch):
    monkeypatch.setattr("readreel.models.smolvlm.blobs.WEIGHTS", Weights)  # as on Arm, with activations in floats
    pictures = [draw([Caption(word, size=60)]) for word in ("HARBOUR", "MUSEUM")]
    results = []
    for model in (Reader(device="cpu").model, Reader(device="cpu", precision="float32").model):
        one, other = model.encode(pictures)
        asked = [Prompt("Does it say harbour? Answer yes or no.", seen) for seen in ([one], [other], [one, other], [])]
        replies = model.generate([Prompt(ONE_WORD, [one]), Prompt(ONE_WORD, [other])])
        results.append(([row[0] for row in model.choose(asked, ["yes", "no"])], [reply.text for reply in replies]))
    (fast_scores, fast_texts), (scores, texts) = results
    assert fast_scores == pytest.approx(scores, abs=0.08)  # the weights still have 8 bits
    assert fast_texts == texts
