"""GIT: one decoder continues six frames and a question with the answer."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn import functional
from transformers import GitConfig, GitForCausalLM

from readreel.trained.baseline import Guess, Sample, decoded
from readreel.trained.frame_model import ANSWER_PIECES, SMALL_VISION, Watcher
from readreel.trained.pretrained import Config, pretrained, tokenizer_of
from readreel.trained.recipes import Recipe

_SIZES = ("vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads")


class Git(Watcher):
    frames = 6

    def __init__(self, spec: Config, tokenizer: Any) -> None:
        super().__init__(spec, tokenizer, spec["git"]["vision_config"]["image_size"])
        own = {"num_image_with_embedding": self.frames, "tie_word_embeddings": False, "attn_implementation": "eager"}
        self.network = GitForCausalLM(GitConfig(**spec["git"] | own))

    @classmethod
    def start(cls, recipe: Recipe) -> Self:
        """From a GIT, whose temporal embeddings are zero if it has none; or from a BERT, with a new image encoder."""
        source = pretrained(recipe.start, "git", "bert")
        config, weights = source.config, source.weights
        if from_bert := config["model_type"] == "bert":
            config = {name: config[name] for name in (*_SIZES, "max_position_embeddings")}
            config["vision_config"] = SMALL_VISION
            weights = {name.replace("bert.", "git.", 1): value for name, value in weights.items()}
            weights["output.weight"] = weights["git.embeddings.word_embeddings.weight"]
        model = cls({"git": config}, tokenizer_of(recipe.start))
        model.start_encoder(model.network.git.image_encoder, None if from_bert else source.colours)
        model.network.load_state_dict(weights, strict=False)
        return model

    def forward(self, samples: Sequence[Sample]) -> Tensor:
        """The loss is on the answer and its end token alone, so only their logits are worked out."""
        prompts = [self._prompt(sample) for sample in samples]
        answers = [[*self.answer_pieces(sample.any_answer()), self.sep] for sample in samples]
        pieces, real = self.padded([prompt + answer for prompt, answer in zip(prompts, answers, strict=True)])
        asked = torch.tensor([len(prompt) for prompt in prompts], device=self.device)
        scored = real & (torch.arange(pieces.shape[1], device=self.device) >= asked[:, None])
        pixels = self.pixels([sample.frames for sample in samples])
        states = self.network.git(pieces, real.long(), pixel_values=pixels, use_cache=False).last_hidden_state
        before = states[:, -pieces.shape[1] - 1 : -1]  # each piece is foretold from the place before it
        return functional.cross_entropy(self.network.output(before[scored]), pieces[scored])

    def answer(self, sample: Sample) -> Guess:
        prompt, real = self.padded([self._prompt(sample)])
        result = self.network.generate(
            input_ids=prompt,
            attention_mask=real.long(),
            pixel_values=self.pixels([sample.frames]),
            min_new_tokens=1,
            max_new_tokens=ANSWER_PIECES,
            eos_token_id=self.sep,
            return_dict_in_generate=True,
            output_logits=True,
        )
        said = decoded(
            result.sequences[0, prompt.shape[1] :].tolist(), torch.cat(result.logits).log_softmax(-1), self.sep
        )
        return Guess(self.spelled(said.tokens), said.confidence, said.declined)

    def _prompt(self, sample: Sample) -> list[int]:
        """With no [SEP], as the question and the answer are one caption."""
        return self.pieces(sample.question)[:-1]
