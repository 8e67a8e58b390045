"""Model time a question for the published SFA schedule and for `tracked`'s, in one run.

    PYTHONPATH=src python benchmarks/gpu_schedule.py          # a CUDA GPU with 80 GB
    PYTHONPATH=src python benchmarks/gpu_schedule.py --tiny   # a small model on the CPU, to try the script

The model is Qwen2.5-VL-7B's architecture with random weights, and an answer is five tokens. The clock covers all
that lies between finished pictures and replies: hashing, resizing, tokenizing and the model. It leaves out decoding
and text spotting. The schedules are constants here, so that the script needs only torch and transformers.
"""

import argparse
import random
import statistics
import tempfile
import time
from functools import partial
from typing import NamedTuple

import numpy as np
import random_qwen
import torch
import transformers
from PIL import Image

from readreel.models import Prompt
from readreel.models.local.model import LocalModel

REPLY_TOKENS = 5
QUESTIONS_A_CLIP = 3, 4  # in turn
FRAME = 1280, 720
WINDOW = 768, 432  # α = 0.6
WINDOWS, ANSWER_FRAMES = 40, 10  # 10 s at 1 fps, with text in all four windows and a key region in every frame
# The joint answerer's median request on real clips: three frames, five close-ups and a log. Its reply cites a source.
SMALL_FRAME, CLOSE_UP, FRAMES_SENT, CLOSE_UPS_SENT, CLOSE_UPS_A_CLIP = (610, 343), (354, 266), 3, 5, 12
LOG_TOKENS, CITED_TOKENS, QUESTION_WORDS = 1350, 10, 10

YES_NO = "yes", "no"
SCORE = "Question: {}\nDoes this image show what the question asks about? Answer yes or no."
ANSWER = "{}\nAnswer the question using a single word or phrase."
WORDS = "north south exit road street bank cafe hotel open closed speed limit stop left right sale park city mile way"
CORPUS = [SCORE, ANSWER, f" {WORDS} Yes No", "user assistant", *WORDS.split()] * 4  # a token for each word


class Clip(NamedTuple):
    questions: list[str]
    pictures: dict[str, list[Image.Image]]
    draw: random.Random


def noise(draw, size):
    return Image.fromarray(np.random.default_rng(draw.getrandbits(32)).integers(0, 256, (*size[::-1], 3), np.uint8))


def sentence(draw, length):
    return " ".join(draw.choices(WORDS.split(), k=length))


def questions_of(draw, number):
    return [sentence(draw, QUESTION_WORDS) + "?" for _ in range(QUESTIONS_A_CLIP[number % 2])]


def sfa_clip(number):
    """Each question has frames of its own, since it chooses its own key regions."""
    draw = random.Random(number)
    questions = questions_of(draw, number)
    pictures = {question: [noise(draw, FRAME) for _ in range(ANSWER_FRAMES)] for question in questions}
    return Clip(questions, pictures | {"window": [noise(draw, WINDOW) for _ in range(WINDOWS)]}, draw)


def tracked_clip(number):
    draw = random.Random(number)
    frames = [noise(draw, SMALL_FRAME) for _ in range(FRAMES_SENT)]
    close_ups = [noise(draw, CLOSE_UP) for _ in range(CLOSE_UPS_A_CLIP)]
    return Clip(questions_of(draw, number), {"frame": frames, "close-up": close_ups}, draw)


def published_on_transformers(network, processor, windows_at_once, clip):
    """Yields after each question. Stock transformers, which keeps nothing from one question to the next."""

    def inputs(text, kind, rows, **media):
        messages = [{"role": "user", "content": [{"type": kind}, {"type": "text", "text": text}]}]
        chat = processor.apply_chat_template(messages, add_generation_prompt=True, enable_thinking=False)
        return processor(text=[chat] * rows, return_tensors="pt", device=network.device, **media).to(network.device)

    yes = processor.tokenizer.encode("yes")[0]
    timing = {"fps": 1, "frames_indices": list(range(ANSWER_FRAMES)), "total_num_frames": ANSWER_FRAMES}
    for question in clip.questions:
        for first in range(0, WINDOWS, windows_at_once):
            windows = clip.pictures["window"][first : first + windows_at_once]
            scored = inputs(SCORE.format(question), "image", len(windows), images=windows)
            with torch.inference_mode():
                network(**scored, logits_to_keep=1, use_cache=False).logits[:, -1].softmax(-1)[:, yes].tolist()
        video = {"videos": [clip.pictures[question]], "video_metadata": [timing], "do_sample_frames": False}
        lengths = {"min_new_tokens": REPLY_TOKENS, "max_new_tokens": REPLY_TOKENS}
        network.generate(**inputs(ANSWER.format(question), "video", 1, **video), do_sample=False, **lengths).tolist()
        yield


def sfa(model, clip, keeps_windows=False):
    """As published, each question encodes the windows again; here a changed pixel makes it do so."""
    for number, question in enumerate(clip.questions):
        if not (keeps_windows and number):
            for window in clip.pictures["window"]:
                window.putpixel((0, 0), (number, 0, 0))
            windows = model.encode(clip.pictures["window"])
        model.choose([Prompt(SCORE.format(question), [window]) for window in windows], YES_NO)
        frames = model.encode(clip.pictures[question])
        model.generate([Prompt(ANSWER.format(question), frames, range(ANSWER_FRAMES), REPLY_TOKENS)])
        yield


def tracked(model, clip, reply_tokens=CITED_TOKENS):
    """One request a question, with a log and close-ups that are chosen for it."""
    for question in clip.questions:
        pictures = model.encode([*clip.pictures["frame"], *clip.draw.sample(clip.pictures["close-up"], CLOSE_UPS_SENT)])
        model.generate([Prompt(f"{sentence(clip.draw, LOG_TOKENS)} {question}", pictures, None, reply_tokens)])
        yield


class Timing(NamedTuple):
    cold: float  # the first question of all, which sets up kernels and graphs
    first: float  # median over clips
    further: float  # median
    mean: float
    questions: int


def timed(schedule, make_clip, clips, warm_up=1):
    """Questions are asked one after another, and each ends with its results on the host."""
    seconds = []
    for number in range(warm_up + clips):
        clip = make_clip(number)
        marks = [time.perf_counter(), *(time.perf_counter() for _ in schedule(clip))]
        seconds.append(np.diff(marks).tolist())
    firsts = [clip[0] for clip in seconds[warm_up:]]
    further = [question for clip in seconds[warm_up:] for question in clip[1:]]
    every = firsts + further
    return Timing(seconds[0][0], *map(statistics.median, (firsts, further)), statistics.mean(every), len(every))


def report(name, timing):
    figures = "".join(f"{value:9.3f}" for value in (timing.cold, timing.first, timing.further, timing.mean))
    print(f"{name:52}{figures}{1 / timing.mean:9.2f}{timing.questions:6}", flush=True)
    return timing


def tiny(words):
    with tempfile.TemporaryDirectory() as folder:
        return transformers.AutoModelForImageTextToText.from_pretrained(random_qwen.tiny("qwen2_5_vl", folder, words))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tiny", action="store_true")
    parser.add_argument("--clips", type=int, default=40, help="for tracked; the slower schedules take a twentieth")
    options = parser.parse_args()
    many, few = options.clips, max(1, options.clips // 20)
    transformers.logging.set_verbosity_error()
    words = random_qwen.tokenizer(CORPUS)
    processor = random_qwen.processor("qwen2_5_vl", words)
    network = tiny(words) if options.tiny else random_qwen.full_size(words, "cuda")
    network.lm_head.weight.data[words.eos_token_id] = 0  # never the likeliest token, so no reply ends early
    device = torch.cuda.get_device_name() if network.device.type == "cuda" else "CPU"
    text = sentence(random, LOG_TOKENS)
    print(f"{device}, torch {torch.__version__}, transformers {transformers.__version__}, {network.dtype}")
    print(f"{network.num_parameters() / 1e9:.2f} billion random weights, {len(words.encode(text))} tokens a log")
    print(f"{'seconds a question':52}{'cold':>9}{'first':>9}{'further':>9}{'mean':>9}{'a second':>9}{'n':>6}")

    def measure(name, schedule, make_clip, clips, general=False):
        """Each schedule starts with empty caches."""
        return report(name, timed(partial(schedule, LocalModel(network, processor, general)), make_clip, clips))

    baselines = {}
    for way, at_once in (("a window at a time", 1), ("windows in one batch", WINDOWS)):
        name = f"published, stock transformers, {way}"
        stock = partial(published_on_transformers, network, processor, at_once)
        baselines[name] = report(name, timed(stock, sfa_clip, few))
    measure("tracked, general path", tracked, tracked_clip, few, general=True)
    # The packed path changes the network, so it comes after the others.
    ours = measure("tracked", tracked, tracked_clip, many)
    baselines["published, LocalModel"] = measure("published, LocalModel", sfa, sfa_clip, few)
    measure("sfa, which keeps its windows", partial(sfa, keeps_windows=True), sfa_clip, few)
    measure("tracked, if replies cited nothing", partial(tracked, reply_tokens=REPLY_TOKENS), tracked_clip, many)

    print(f"\n{'tracked is this many times faster than':52}{'first':>9}{'further':>9}{'throughput':>12}")
    for name, slow in baselines.items():
        print(f"{name:52}{slow.first / ours.first:9.1f}{slow.further / ours.further:9.1f}{slow.mean / ours.mean:12.1f}")


if __name__ == "__main__":
    main()
