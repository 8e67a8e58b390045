"""What every implementation of the model protocol must do."""

from unittest.mock import patch

import pytest
import random_qwen
from media import Caption, draw
from mock_server import mock_server

from readreel.errors import ContextOverflowError
from readreel.models.protocol import Prompt
from readreel.models.remote import RemoteModel
from readreel.models.smolvlm.layers import Weights
from readreel.reader import Reader

YES_NO = ["yes", "no"]
SMOLVLM = [
    "smolvlm",
    *(pytest.param(f"smolvlm {way}", marks=pytest.mark.slow) for way in ("unrounded", "on transformers")),
]


@pytest.fixture(scope="module", params=[*random_qwen.FAMILIES, "remote", *SMOLVLM])
def subject(request, tmp_path_factory):
    """The model, and how far apart two of its scores for one prompt may be."""
    if request.param == "remote":
        with mock_server() as server:
            yield Reader(model="mock", base_url=server.url).model, 0
    elif request.param == "smolvlm":
        yield request.getfixturevalue("real_model"), 0.07  # 8-bit activations give 0.06, and bfloat16 0.0004
    elif request.param == "smolvlm unrounded":  # which shows that rounding is all the difference
        with patch("readreel.models.smolvlm.blobs.WEIGHTS", Weights):
            yield Reader(device="cpu").model, 1e-3
    elif request.param in random_qwen.FAMILIES:
        yield (
            Reader(model=random_qwen.tiny(request.param, tmp_path_factory.mktemp("qwen")), precision="float32").model,
            1e-3,
        )
    else:
        yield Reader(precision="float32").model, 1e-3


@pytest.fixture(scope="module")
def prompts(subject):
    """Of mixed lengths and kinds, so that a batch needs padding."""
    sizes = {"NORTH": (256, 128), "EXIT 47": (128, 192), "CAFE": (256, 128)}
    north, exit_, cafe = subject[0].encode([draw([Caption(text, x=8)], size=size) for text, size in sizes.items()])
    return [
        Prompt("Is it north? Answer yes or no.", [north], max_tokens=4),
        Prompt("Is it north? Answer yes or no.", [exit_], max_tokens=4),
        Prompt("Is there a number on this sign, anywhere at all? Answer yes or no.", [exit_], max_tokens=2),
        Prompt("Is there a cafe? Answer yes or no.", [north, cafe], max_tokens=4),
        Prompt("Is there a cafe? Answer yes or no.", [north, cafe], times=[0.5, 3.0], max_tokens=4),
        Prompt("Is ice cold? Answer yes or no.", max_tokens=4),
    ]


def test_batched_and_repeated_scores_equal_single_ones(subject, prompts):
    model, tolerance = subject
    batched = model.choose(prompts, YES_NO)
    assert [sum(row) for row in batched] == pytest.approx([1] * len(prompts))
    assert batched[0] != batched[1]
    singly = [model.choose([prompt], YES_NO)[0][0] for prompt in prompts]
    assert [row[0] for row in batched] == pytest.approx(singly, abs=tolerance)
    assert [row[1] for row in model.choose(prompts[::-1], ["no", "yes"])][::-1] == pytest.approx(
        singly, abs=tolerance + 1e-9
    )


def test_batched_replies_equal_single_ones(subject, prompts):
    model, tolerance = subject
    for reply, prompt in zip(model.generate(prompts[:3]), prompts, strict=False):
        [alone] = model.generate([prompt])
        assert reply.text == alone.text
        assert reply.log_probability == pytest.approx(alone.log_probability, abs=4 * tolerance)
        assert reply.log_probability < 0


def test_the_empty_option_takes_the_rest(subject, prompts):
    [[yes, rest]], [[normalised, _]] = (subject[0].choose(prompts[:1], options) for options in (["yes", ""], YES_NO))
    assert yes < normalised
    assert yes + rest == pytest.approx(1)


def test_special_tokens_in_text_stay_text(subject, prompts):
    special = "<image>", "<|image_pad|>", "<|im_end|>", "<end_of_utterance>"
    prompt = Prompt(f"It says {' '.join(special)}. Answer yes or no.", prompts[0].pictures)
    engine = subject[0]._model
    assert 0 < engine.choose([prompt], YES_NO)[0][0] < 1
    if isinstance(engine, RemoteModel):
        pytest.skip("the server tokenizes")
    if chat := getattr(engine, "_chat", None):
        known = chat.tokenizer.get_vocab()
        tokens, bare = (chat.tokenize("".join(chat.split(each))) for each in (prompt, Prompt("", prompt.pictures)))
    else:
        known, tokens, bare = engine._tokenizer.get_vocab(), engine._tokenize(prompt.text), []
    reserved = {known[token] for token in special if token in known}
    assert reserved
    assert [token for token in tokens if token in reserved] == [token for token in bare if token in reserved]


def test_nothing_gives_nothing(subject):
    assert subject[0].encode([]) == subject[0].generate([]) == subject[0].choose([], YES_NO) == []


def test_a_prompt_past_the_limit_is_an_error(subject, prompts):
    with pytest.raises(ContextOverflowError):
        subject[0].generate(
            [Prompt("What?", list(prompts[0].pictures) * (33 if subject[1] == 0 else 1), max_tokens=10**7)]
        )
