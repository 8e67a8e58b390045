"""SINGULARITY-temporal: BERT's last layers attend to ViT's frames, and a copy of those layers writes the answer."""

from collections.abc import Sequence
from random import sample as drawn
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.transforms import v2
from transformers import BertModel, ViTConfig, ViTModel
from transformers.models.bert.modeling_bert import BertPredictionHeadTransform

from readreel.trained.baseline import Guess, Sample, attending, bert_config, bert_layers, best_answers
from readreel.trained.frame_model import ANSWER_PIECES, SMALL_VISION, Watcher
from readreel.trained.pretrained import Config, pretrained, tokenizer_of
from readreel.trained.recipes import Recipe

SHARED_WIDTH = 256  # of the space in which pictures and captions are contrasted
MASKED = 0.15


class Singularity(Watcher):
    frames = 12

    def __init__(self, spec: Config, tokenizer: Any) -> None:
        super().__init__(spec, tokenizer, spec["vit"]["image_size"])
        bert, width = spec["bert"], spec["bert"]["hidden_size"]
        fusing = max(1, bert["num_hidden_layers"] // 4)
        self.vision = ViTModel(ViTConfig(**spec["vit"] | {"attn_implementation": "sdpa"}), add_pooling_layer=False)
        self.bridge = nn.Sequential(nn.Linear(spec["vit"]["hidden_size"], width), nn.LayerNorm(width))
        self.moments = nn.Parameter(torch.zeros(width, spec["train_frames"]))
        self.temporal = bert_layers(bert, 2)
        self.text = BertModel(bert_config(bert, bert["num_hidden_layers"] - fusing), add_pooling_layer=False)
        self.fusion, self.decoder = bert_layers(bert, fusing, crossing=True), bert_layers(bert, fusing, crossing=True)
        self.head = BertPredictionHeadTransform(self.text.config)
        self.head_bias = nn.Parameter(torch.zeros(bert["vocab_size"]))
        self.shared_picture, self.shared_text = nn.Linear(width, SHARED_WIDTH), nn.Linear(width, SHARED_WIDTH)
        self.temperature, self.matcher = nn.Parameter(torch.tensor(0.07)), nn.Linear(width, 2)
        self.augment: Any = nn.Identity()

    @classmethod
    def start(cls, recipe: Recipe) -> Self:
        bert, vit = pretrained(recipe.start, "bert"), pretrained(recipe.vision, "vit") if recipe.vision else None
        spec = {"bert": bert.config, "train_frames": recipe.train_frames, "pretraining": True}
        model = cls(spec | {"vit": vit.config if vit else SMALL_VISION}, tokenizer_of(recipe.start))
        model.vision.load_state_dict(vit.weights if vit else {}, strict=False)  # all but its pooler
        model.start_encoder(model.vision, vit.colours if vit else None)
        for layer in model.temporal.layer:  # these start by passing the frames through, and not by blurring them
            for value in (*layer.attention.output.dense.parameters(), *layer.output.dense.parameters()):
                nn.init.zeros_(value)
        model.text.load_state_dict(bert.model.bert.state_dict(), strict=False)
        last = bert.model.bert.encoder.layer[-len(model.fusion.layer) :]
        for layer, source in zip(model.fusion.layer, last, strict=True):
            layer.load_state_dict(source.state_dict(), strict=False)  # cross-attention is new
        model.head.load_state_dict(bert.model.cls.predictions.transform.state_dict())
        model.head_bias.data.copy_(bert.model.cls.predictions.bias)
        return model

    def prepare(self, recipe: Recipe, samples: Sequence[Sample]) -> None:
        super().prepare(recipe, samples)
        if self.spec["pretraining"]:
            self.decoder.load_state_dict(self.fusion.state_dict())
        self.moments = nn.Parameter(self._moments(recipe.train_frames).detach())
        self.spec |= {"pretraining": recipe.pretrain, "train_frames": recipe.train_frames}
        if not recipe.small:
            crop = v2.RandomResizedCrop(self.spec["vit"]["image_size"], scale=(0.5, 1))
            self.augment = v2.Compose([crop, v2.RandomHorizontalFlip()])

    def forward(self, samples: Sequence[Sample]) -> Tensor:
        count = self.spec["train_frames"]
        chosen = [[sample.frames[at] for at in sorted(drawn(range(self.frames), count))] for sample in samples]
        seen = self.see(torch.stack([self.augment(frames) for frames in self.pixels(chosen)]))
        if self.spec["pretraining"]:
            return torch.stack(list(self.pretraining_losses(samples, seen).values())).sum()
        fused = self._question([sample.question for sample in samples], seen)
        answers, real = self.padded([[self.cls, *self.answer_pieces(s.any_answer()), self.sep] for s in samples])
        states = self._decode(answers[:, :-1], *fused)
        return functional.cross_entropy(self._logits(states[real[:, 1:]]), answers[:, 1:][real[:, 1:]])

    def answer(self, sample: Sample) -> Guess:
        fused = self._question([sample.question], self.see(self.pixels([sample.frames])))
        [said] = best_answers(
            lambda pieces: self._logits(self._decode(pieces, *fused)[:, -1]).log_softmax(-1),
            torch.tensor([[self.cls]], device=self.device),
            self.sep,
            ANSWER_PIECES,
        )
        return Guess(self.spelled(said.tokens), said.confidence, said.declined)

    def pretraining_losses(self, samples: Sequence[Sample], seen: Tensor) -> dict[str, Tensor]:
        """A question with its answer serves as a caption. Captions of one video are all true of it."""
        pieces, real = self.padded([self.pieces(f"{sample.question} {sample.any_answer()}") for sample in samples])
        text = self._read(pieces, real)
        same = torch.tensor([[one.frames == other.frames for other in samples] for one in samples], device=self.device)

        pictures = self.shared_picture(torch.unflatten(seen, 1, (self.spec["train_frames"], -1))[:, :, 0].mean(1))
        likeness = functional.normalize(pictures) @ functional.normalize(self.shared_text(text[:, 0])).T
        likeness = likeness.float() / self.temperature.clamp(0.001, 0.5)
        truth = same / same.sum(1, keepdim=True)
        contrastive = (functional.cross_entropy(likeness, truth) + functional.cross_entropy(likeness.T, truth)) / 2

        # Each picture also meets a wrong caption, and each caption a wrong picture; the more alike, the likelier.
        own = torch.arange(len(samples), device=self.device)
        caption, picture = (
            side.detach().masked_fill(same, -1e4).softmax(1).multinomial(1)[:, 0] for side in (likeness, likeness.T)
        )
        captions, videos = torch.cat([own, caption, own]), torch.cat([own, own, picture])
        verdicts = self.matcher(self._fuse(text[captions], real[captions], seen[videos])[:, 0])
        matching = functional.cross_entropy(verdicts, same[videos, captions].long())

        chance = torch.rand(pieces.shape, device=self.device) + (~real | (pieces == self.cls) | (pieces == self.sep))
        hidden = chance <= chance.min().clamp(min=MASKED)  # at least one
        masked = pieces.masked_fill(chance < 0.8 * MASKED, self.tokenizer.token_to_id("[MASK]"))
        masked = torch.where(chance < 0.1 * MASKED, torch.randint_like(pieces, len(self.head_bias)), masked)
        states = self._fuse(self._read(masked, real), real, seen)
        language = functional.cross_entropy(self._logits(states[hidden]), pieces[hidden])
        return {"contrastive": contrastive, "matching": matching, "masked language": language}

    def _moments(self, count: int) -> Tensor:
        """The temporal embeddings, stretched over that many frames."""
        return functional.interpolate(self.moments[None], count, mode="linear")[0]

    def see(self, pixels: Tensor) -> Tensor:
        patches = self.bridge(self.vision(pixels.flatten(0, 1)).last_hidden_state).unflatten(0, pixels.shape[:2])
        timed = (patches + self._moments(pixels.shape[1]).T[:, None]).flatten(1, 2)
        seen: Tensor = self.temporal(timed).last_hidden_state
        return seen

    def _read(self, pieces: Tensor, real: Tensor) -> Any:
        return self.text(pieces, attention_mask=real).last_hidden_state

    def _fuse(self, text: Tensor, real: Tensor, seen: Tensor) -> Any:
        return self.fusion(text, attending(real), seen).last_hidden_state

    def _question(self, questions: Sequence[str], seen: Tensor) -> tuple[Tensor, Tensor]:
        pieces, real = self.padded([self.pieces(question) for question in questions])
        return self._fuse(self._read(pieces, real), real, seen), real

    def _decode(self, pieces: Tensor, fused: Tensor, real: Tensor) -> Any:
        mask = attending(torch.ones_like(pieces, dtype=torch.bool), causal=pieces.shape[1])
        return self.decoder(self.text.embeddings(pieces), mask, fused, real[:, None, None]).last_hidden_state

    def _logits(self, states: Tensor) -> Tensor:
        return functional.linear(self.head(states), self.text.get_input_embeddings().weight, self.head_bias)
