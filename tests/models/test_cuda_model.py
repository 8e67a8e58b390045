"""CUDA's batches, caches and graphs. Needs only torch and transformers, with `pytest --noconftest`."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import random_qwen
import torch
from PIL import Image

from readreel.errors import ModelError
from readreel.models import Prompt
from readreel.models.local.model import LocalModel

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

YES_NO = ["yes", "no"]
NOISE = np.random.default_rng(0)
PICTURES = [
    Image.fromarray(NOISE.integers(0, 256, (*size, 3), np.uint8)).resize((size[1] * 32, size[0] * 32))
    for size in ((4, 8), (7, 4), (4, 8), (15, 20))
]


def prompts(model, question):
    seen = model.encode(PICTURES)
    return [
        *(Prompt(f"It reads {'north ' * n}. {question}", [picture], max_tokens=3) for n, picture in enumerate(seen)),
        Prompt(question, seen[:2], max_tokens=3),
        Prompt(question, [seen[0], seen[2]], times=[0.5, 3.0], max_tokens=3),
        Prompt(question, max_tokens=3),
    ]


@pytest.fixture(scope="module", params=random_qwen.FAMILIES)
def folder(request, tmp_path_factory):
    return random_qwen.tiny(request.param, tmp_path_factory.mktemp("qwen"))


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 0.001), ("float16", 0.015)])
def test_batched_and_cached_scores_equal_single_ones(folder, precision, tolerance):
    model = LocalModel.load(folder, "cuda", precision, False)
    for question in ("Is it north?", "Is it north?", "Is there a cafe anywhere at all?"):
        exact = LocalModel.load(folder, "cuda", "float32", False)  # float32 takes the general path
        expected = [exact.choose([prompt], YES_NO)[0][0] for prompt in prompts(exact, question)]
        with ThreadPoolExecutor(1) as thread:  # as a web server would call it
            scores = thread.submit(model.choose, prompts(model, question), YES_NO).result()
        assert max(expected) - min(expected) > 5 * tolerance
        assert [row[0] for row in scores] == pytest.approx(expected, abs=tolerance)
        replies = model.generate(prompts(model, question))
        singly = [exact.generate([prompt])[0] for prompt in prompts(exact, question)]
        same = [(ours, theirs) for ours, theirs in zip(replies, singly, strict=True) if ours.text == theirs.text]
        assert len(same) >= len(replies) - 1  # a near tie between two tokens can go either way
        for ours, theirs in same:
            assert ours.log_probability == pytest.approx(theirs.log_probability, abs=6 * tolerance)


def test_batches_shrink_to_the_memory_that_there_is(folder):
    model = LocalModel.load(folder, "cuda", "float16", False)
    frames = model.encode([PICTURES[3].rotate(angle).resize((1280, 720)) for angle in range(48)])
    asked = [Prompt("Is it north?", [frame]) for frame in frames]
    expected = [row[0] for row in LocalModel.load(folder, "cuda", "float16", False).choose(asked, YES_NO)]
    torch.cuda.empty_cache()
    used, total = torch.cuda.memory_reserved(), torch.cuda.mem_get_info()[1]
    failures = torch.cuda.memory_stats()["num_ooms"]
    try:
        torch.cuda.set_per_process_memory_fraction((used + 8e8) / total)
        assert [row[0] for row in model.choose(asked, YES_NO)] == pytest.approx(expected, abs=0.015)
        assert torch.cuda.memory_stats()["num_ooms"] > failures
        torch.cuda.set_per_process_memory_fraction(1e-6)
        torch.cuda.empty_cache()
        with pytest.raises(ModelError, match="does not fit in memory"):
            model.choose([Prompt("Is it north?", frames[:20])], YES_NO)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
