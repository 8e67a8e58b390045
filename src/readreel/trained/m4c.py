"""M4C: one transformer over a question, a frame's objects and its words, which writes an answer or copies it."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import choice
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from rapidfuzz.fuzz import token_set_ratio
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertModel

from readreel.errors import UsageError
from readreel.evaluation.attempts import VOTERS, annotated_time, vote
from readreel.evaluation.questions import Question
from readreel.geometry import Box
from readreel.index.clip import Clip
from readreel.timeline import Track
from readreel.trained.baseline import Baseline, Guess, Sample, attending, bert_config, bert_layers, best_answers
from readreel.trained.features import load_features
from readreel.trained.pretrained import Config, pretrained, tokenizer_of
from readreel.trained.recipes import Recipe
from readreel.trained.regions import PHOC_SIZE, STAGES, Regions, phoc, split
from readreel.words import fold

BEGIN, END, UNKNOWN = range(3)
MOST_VOCABULARY = 5000
LONGEST_ANSWER = 12
NEVER = -1e4  # the score of what cannot be chosen


class Context(NamedTuple):
    """The embedded words, objects and question, in that order, and the rows of the words."""

    states: Tensor
    real: Tensor
    words: list[Any]

    @property
    def most_words(self) -> int:
        return max(map(len, self.words))


class M4C(Baseline):
    frames = VOTERS

    def __init__(self, spec: Config, tokenizer: Any) -> None:
        super().__init__(spec, tokenizer)
        bert, width = spec["bert"], spec["bert"]["hidden_size"]

        def embedding(inputs: int) -> nn.Module:
            return nn.Sequential(nn.Linear(inputs, width), nn.LayerNorm(width))

        self.question = BertModel(bert_config(bert, min(3, bert["num_hidden_layers"])), add_pooling_layer=False)
        self.object_look, self.object_box = embedding(spec["look"]), embedding(4)
        self.word_look, self.word_box = embedding(spec["look"] + PHOC_SIZE + width), embedding(4)
        self.step, self.source = nn.Embedding(LONGEST_ANSWER, width), nn.Embedding(2, width)
        self.written_norm, self.step_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.transformer = bert_layers(bert, spec["layers"])
        self.classifier = nn.Linear(width, len(spec["vocabulary"]))
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width)

    @classmethod
    def start(cls, recipe: Recipe) -> Self:
        if not recipe.vision:
            raise UsageError("m4c needs a detector: name a DETR model with --vision")
        bert, folder = pretrained(recipe.start, "bert"), Path(recipe.vision).expanduser()
        channels = pretrained(recipe.vision, "detr").model.model.backbone.intermediate_channel_sizes
        spec = {
            "bert": bert.config,
            "detector": str(folder.resolve()) if folder.is_dir() else recipe.vision,
            "look": sum(channels[stage] for stage in STAGES),
            "vocabulary": ["<BEGIN>", "<END>", "<UNKNOWN>"],
        }
        sizes = (
            {"layers": 2, "side": 384, "objects": 4} if recipe.small else {"layers": 4, "side": 1333, "objects": 100}
        )
        model = cls(spec | sizes, tokenizer_of(recipe.start))
        model.question.load_state_dict(bert.model.bert.state_dict(), strict=False)  # its first layers
        return model

    def prepare(self, recipe: Recipe, samples: Sequence[Sample]) -> None:
        """Adds the commonest words of the answers to the vocabulary."""
        counts = Counter(word for sample in samples for answer in sample.answers for word in split(answer))
        known, common = self.classifier, (word for word, _ in counts.most_common(MOST_VOCABULARY))
        self.spec["vocabulary"] = list(dict.fromkeys([*self.spec["vocabulary"], *common]))
        self.classifier = nn.Linear(known.in_features, len(self.spec["vocabulary"]))
        with torch.no_grad():
            self.classifier.bias.fill_(-math.log(self.classifier.out_features))  # nearly every word is wrong
            self.classifier.weight[: known.out_features] = known.weight
            self.classifier.bias[: known.out_features] = known.bias

    def extractor(self, device: torch.device) -> Regions:
        return Regions(self.spec["detector"], self.spec["side"], self.spec["objects"], device)

    def training_times(self, clip: Clip, question: Question) -> list[float]:
        time = question.evidence_time
        if time is None and question.answers:
            time = best_matching_time(clip.scan().tracks, question.text, question.answers)
        return [annotated_time(clip, time)]

    def parameter_groups(self, rate: float) -> list[dict[str, Any]]:
        """The pretrained question encoder learns ten times more slowly."""
        fresh = [value for name, value in self.named_parameters() if not name.startswith("question.")]
        return [{"params": fresh, "lr": rate}, {"params": list(self.question.parameters()), "lr": rate / 10}]

    def forward(self, samples: Sequence[Sample]) -> Tensor:
        context = self._context([sample.question for sample in samples], [sample.frames[0] for sample in samples])
        known = {word: index for index, word in enumerate(self.spec["vocabulary"])}
        lessons = [_lesson(s.any_answer(), known, rows["word"]) for s, rows in zip(samples, context.words, strict=True)]
        previous, real = self.padded([[BEGIN, *map(choice, lesson[:-1])] for lesson in lessons])
        scores = self._scores(context, previous)[real]
        targets = torch.zeros(scores.shape)
        for step, right in enumerate(right for lesson in lessons for right in lesson):
            targets[step, right] = 1
        return functional.binary_cross_entropy_with_logits(scores, targets.to(scores), reduction="sum") / len(scores)

    def answer(self, sample: Sample) -> Guess:
        """The commonest of the frames' answers. A frame that declines has no vote, unless all do."""
        frames = list(dict.fromkeys(sample.frames))
        context, vocabulary = self._context([sample.question] * len(frames), frames), self.spec["vocabulary"]

        def following(previous: Tensor) -> Tensor:
            scores = self._scores(context, previous)[:, -1]
            scores[:, [BEGIN, UNKNOWN]] = NEVER
            return functional.logsigmoid(scores)

        guesses, begun = [], torch.full((len(frames), 1), BEGIN, device=self.device)
        for path, rows, said in zip(
            frames, context.words, best_answers(following, begun, END, LONGEST_ANSWER), strict=True
        ):
            words = [*vocabulary, *rows["word"]]
            text = [words[token] for token in said.tokens]
            pointed = [token - len(vocabulary) for token in said.tokens if token >= len(vocabulary)]
            read = rows[pointed or np.isin(rows["word"], text)]
            box = Box.around(Box(*edges) for edges in read["box"].tolist()) if len(read) else None
            where = sample.frames.index(path), box, " ".join(read["word"])
            guesses.append(Guess(" ".join(text), said.confidence, said.declined, *where))
        voters = [guess for guess in guesses if not guess.declined] or guesses
        voters.sort(key=lambda guess: -guess.confidence)  # so that the surest wins a tie
        winner, share = vote([guess.text for guess in voters])
        return voters[winner]._replace(confidence=voters[winner].confidence * share)

    def _context(self, questions: Sequence[str], frames: Sequence[Path]) -> Context:
        regions = [load_features(path) for path in frames]
        words, objects = [rows[rows["word"] != ""] for rows in regions], [rows[rows["word"] == ""] for rows in regions]

        def column(groups: Sequence[Any], name: str) -> tuple[Tensor, Tensor]:
            return self.padded([rows[name].astype(np.float32) for rows in groups])

        (word_looks, real_words), (object_looks, real_objects) = column(words, "look"), column(objects, "look")
        spellings, _ = self.padded([self._spelling(rows["word"].tolist()) for rows in words])
        pieces, real_pieces = self.padded([self.pieces(question) for question in questions])
        states = [
            self.dropout(
                self.word_look(torch.cat([word_looks, spellings], -1)) + self.word_box(column(words, "box")[0])
            ),
            self.dropout(self.object_look(object_looks) + self.object_box(column(objects, "box")[0])),
            self.question(pieces, attention_mask=real_pieces).last_hidden_state,
        ]
        return Context(torch.cat(states, 1), torch.cat([real_words, real_objects, real_pieces], 1), words)

    @torch.no_grad()
    def _spelling(self, words: list[str]) -> Tensor:
        """Each word's PHOC and its word vector. As in FastText, that is a mean over its pieces, so any word has one."""
        table: Tensor = self.question.get_input_embeddings().weight
        if not words:
            return table.new_zeros(0, PHOC_SIZE + table.shape[1])
        pieces, real = self.padded([self.pieces(word)[1:-1] or [self.sep] for word in words])
        parts = (
            torch.from_numpy(np.stack([phoc(word) for word in words])).to(table),
            (table[pieces] * real[..., None]).sum(1),
        )
        return torch.cat([functional.normalize(part) for part in parts], 1)

    def _scores(self, context: Context, previous: Tensor) -> Tensor:
        """After each of the `previous` tokens, a score for every word of the vocabulary and then of the frame."""
        known, steps, words = self.classifier.out_features, previous.shape[1], context.most_words
        copied = previous >= known
        written = functional.embedding(previous.clamp(max=known - 1), self.classifier.weight)
        pointed = context.states.take_along_dim((previous - known).clamp(min=0)[..., None], 1)
        place = self.step_norm(self.step.weight[:steps] + self.source(copied.long()))
        answer = self.written_norm(torch.where(copied[..., None], pointed, written)) + self.dropout(place)
        mask = attending(functional.pad(context.real, (0, steps), value=True), causal=steps)
        states = self.transformer(torch.cat([context.states, answer], 1), mask).last_hidden_state
        pointing = self.query(states[:, -steps:]) @ self.key(states[:, :words]).mT / math.sqrt(states.shape[-1])
        pointing = pointing.masked_fill(~context.real[:, None, :words], NEVER)
        return torch.cat([self.classifier(states[:, -steps:]), pointing], -1).float()


def _lesson(answer: str, known: dict[str, int], read: Sequence[str]) -> list[list[int]]:
    """For each step of the answer, every token that is right: the word in the vocabulary, and in the frame."""

    def tokens(word: str) -> list[int]:
        copies = [len(known) + at for at, seen in enumerate(read) if seen == word]
        return [known[word], *copies] if word in known else copies or [UNKNOWN]

    return [*map(tokens, split(answer)[: LONGEST_ANSWER - 1]), [END]]


def best_matching_time(tracks: Sequence[Track], question: str, answers: Sequence[str]) -> float | None:
    """When the line most like an answer is clearest; failing any such line, the one most like the question."""

    def likeness(track: Track) -> tuple[float, float]:
        to_answer = max(token_set_ratio(track.text, answer, processor=fold, score_cutoff=60) for answer in answers)
        return to_answer, token_set_ratio(track.text, question, processor=lambda text: " ".join(split(text)))

    return max(tracks, key=likeness).time if tracks else None
