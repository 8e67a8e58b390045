"""Whether batching, caching and the packed path change the scores of a full-size model with random weights.

    PYTHONPATH=src python benchmarks/gpu_agreement.py   # a CUDA GPU with 80 GB

bfloat16 rounds differently in batches of different shapes, so each way is compared with float32, one prompt at a time.
"""

import math

import random_qwen
import torch
from gpu_schedule import CORPUS, READING, SCORE, YES_NO, sentence, tracked_clip

from readreel.models import Prompt
from readreel.models.local.model import LocalModel


def log_odds(model, views, question, together):
    prompts = [Prompt(reading + SCORE.format(question), model.encode([picture])) for reading, picture in views]
    calls = [prompts] if together else [[prompt] for prompt in prompts]
    return torch.tensor([math.log(yes / no) for call in calls for yes, no in model.choose(call, YES_NO)])


def main():
    words = random_qwen.tokenizer(CORPUS)
    processor, network = random_qwen.processor("qwen2_5_vl", words), random_qwen.full_size(words, "cuda")
    clip = tracked_clip(0)
    views = [(READING.format(sentence(clip.draw, 20)), p) for pictures in clip.pictures.values() for p in pictures]
    question, other = clip.questions[:2]
    exact_network = random_qwen.full_size(words, "cuda", torch.float32)
    exact_network.load_state_dict(network.state_dict())
    exact = log_odds(LocalModel(exact_network, processor, general=True), views, question, False)
    print(f"log-odds of yes for {len(views)} views; their standard deviation is {exact.std():.3f}")
    print(f"{'difference from float32, one at a time':52}{'mean':>9}{'largest':>9}")
    for name, subject, general in (
        ("float32, general", exact_network, True),
        ("bfloat16, general", network, True),
        ("bfloat16, packed", network, False),
    ):
        for way in ("one at a time", "batched", "batched and cached"):
            model = LocalModel(subject, processor, general)
            if "cached" in way:
                log_odds(model, views, other, True)
            difference = (log_odds(model, views, question, "batched" in way) - exact).abs()
            print(f"{f'{name}, {way}':52}{difference.mean():9.5f}{difference.max():9.5f}", flush=True)


if __name__ == "__main__":
    main()
