"""The transformers path against transformers' own, unbatched and uncached."""

import pytest
import random_qwen
import torch
import transformers
from media import Caption, counting_video, draw

from readreel.errors import ModelError, ModelUnavailableError
from readreel.models.local.model import LocalModel
from readreel.models.protocol import Prompt
from readreel.models.tokens import option_tokens
from readreel.reader import Reader

PICTURES = [draw([Caption(text, x=8)], size=(256, 128)) for text in ("NORTH", "CAFE", "EXIT", "BANK")]


@pytest.fixture(scope="module", params=random_qwen.FAMILIES)
def folder(request, tmp_path_factory):
    return random_qwen.tiny(request.param, tmp_path_factory.mktemp("qwen"))


@pytest.fixture
def parts(folder):
    return (
        transformers.AutoModelForImageTextToText.from_pretrained(folder),
        transformers.AutoProcessor.from_pretrained(folder),
    )


@pytest.fixture(params=[False, True], ids=["fastest", "general"])
def general(request):
    return request.param


def stock_reply(network, processor, text, kind, **media):
    messages = [{"role": "user", "content": [{"type": kind}, {"type": "text", "text": text}]}]
    chat = processor.apply_chat_template(messages, add_generation_prompt=True, enable_thinking=False)
    inputs = processor(text=[chat], return_tensors="pt", **media)
    output = network.generate(
        **inputs, max_new_tokens=4, do_sample=False, output_logits=True, return_dict_in_generate=True
    )
    reply = processor.decode(output.sequences[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True).strip()
    return reply, pytest.approx(sum(float(step.log_softmax(-1).max()) for step in output.logits), abs=1e-3)


def test_padded_and_cached_prompts_give_the_stock_reply(parts, general):
    cases = [("What?", PICTURES[0]), ("What does the tall sign say?", PICTURES[1].resize((128, 224)))]
    expected = [stock_reply(*parts, text, "image", images=[picture]) for text, picture in cases]
    model = LocalModel(*parts, general)
    prompts = [Prompt(text, model.encode([picture]), max_tokens=4) for text, picture in cases]
    for _ in ("fresh", "cached"):
        assert [(reply.text, reply.log_probability) for reply in model.generate(prompts)] == expected


def test_frames_go_in_as_a_video_with_their_times(parts, general):
    timing = {"fps": 10, "frames_indices": [0, 20, 40, 60], "total_num_frames": 80}
    expected = stock_reply(*parts, "What?", "video", videos=[PICTURES], video_metadata=[timing], do_sample_frames=False)
    model = LocalModel(*parts, general)
    frames = model.encode(PICTURES)
    slow, quick = model.generate([Prompt("What?", frames, times, 4) for times in ([0, 2, 4, 6], [0, 0.5, 1, 1.5])])
    assert (slow.text, slow.log_probability) == expected
    assert quick.log_probability != expected[1]


def test_a_cached_prompt_serves_one_that_starts_alike(parts, general):
    texts = ["It reads NORTH. What?", "It reads NORTH. Where is it?", "It reads NORTH. Where is it?", "Why?"]
    expected = [stock_reply(*parts, text, "image", images=PICTURES[:1]) for text in texts]
    model = LocalModel(*parts, general)
    replies = [model.generate([Prompt(text, model.encode(PICTURES[:1]), max_tokens=4)])[0] for text in texts]
    assert [(reply.text, reply.log_probability) for reply in replies] == expected


@pytest.mark.parametrize("folder", ["qwen2_5_vl", "qwen3_vl"], indirect=True)
def test_a_picture_is_encoded_once(parts, general):
    model, encoded = LocalModel(*parts, general), []
    parts[0].model.visual.register_forward_hook(
        lambda *call: encoded.append(len(call[2]["grid_thw"])), with_kwargs=True
    )
    for texts in (["What?", "Where?"], ["Why?"]):
        model.choose([Prompt(text, [seen]) for text in texts for seen in model.encode(PICTURES[:2])], ["yes", "no"])
    assert encoded == [2]


def test_batches_shrink_when_memory_runs_out(parts):
    model, room = LocalModel(*parts), 2
    prompts = [Prompt("Is it? Answer yes or no.", [picture]) for picture in model.encode(PICTURES)]
    expected = [row[0] for row in LocalModel(*parts).choose(prompts, ["yes", "no"])]

    def run_out(module, arguments, inputs):
        if len(inputs["grid_thw"]) > room:
            raise torch.OutOfMemoryError

    parts[0].model.visual.register_forward_pre_hook(run_out, with_kwargs=True)
    assert [row[0] for row in model.choose(prompts, ["yes", "no"])] == pytest.approx(expected, abs=1e-3)
    with pytest.raises(ModelError, match="does not fit in memory"):
        model.choose([Prompt("Is it?", model.encode(PICTURES))], ["yes", "no"])


def test_an_overflow_is_no_answer(parts):
    parts[0].lm_head.weight.data[0] = float("nan")
    model = LocalModel(*parts)
    for ask in (model.generate, lambda prompts: model.choose(prompts, ["yes", "no"])):
        with pytest.raises(ModelError, match="--precision"):
            ask([Prompt("What?", max_tokens=2)])


def test_a_picture_that_the_processor_refuses_is_an_error(parts):
    model = LocalModel(*parts)
    with pytest.raises(ModelError, match="aspect ratio"):
        model.generate([Prompt("What?", model.encode([PICTURES[0].resize((1000, 4))]))])


@pytest.mark.parametrize("method", ["plain", "sfa", "tracked"])
def test_every_method_runs_on_it(folder, tmp_path, method):
    answer = Reader(method, folder, answerer="per-view").ask(counting_video(tmp_path / "a.mp4"), "What?")
    assert answer.best_guess
    assert (answer.model, bool(answer.evidence)) == (str(folder), True)


def test_yes_is_every_spelling_of_yes_and_nothing_else():
    words = random_qwen.tokenizer(["yes Yes no No", "Yes no", "No yes", "no Yes"] * 4)
    yes, no = option_tokens(["yes", "no"], lambda text: words.encode(text, add_special_tokens=False))
    assert sorted(map(words.decode, yes)) == [" Yes", " yes", "Yes", "yes"]
    assert sorted(map(words.decode, no)) == [" No", " no", "No", "no"]


def test_a_models_own_code_does_not_run_unasked(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelUnavailableError, match="--trust-remote-code"):
        Reader(model=tmp_path).model.generate([Prompt("What?")])
    assert not (tmp_path / "ran").exists()
