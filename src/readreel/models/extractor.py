"""A small text model that points at the span of a text which answers a question."""

import json
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

EXTRACTING_MODEL = "deepset/tinyroberta-squad2"
MOST_TOKENS = 320  # of question and text together; time grows a little faster than this
LONGEST_QUESTION = 300  # characters
LONGEST_SPAN = 30  # tokens
MOST_SPANS = 24


class Span(NamedTuple):
    """`start` and `end` count characters. What the spans' probabilities leave is that of there being no answer."""

    start: int
    end: int
    probability: float


class Extractor:
    """Loads when first used."""

    def fetch(self) -> list[Path]:
        from readreel.models.hub import fetch_file

        return [fetch_file(EXTRACTING_MODEL, name) for name in ("config.json", "tokenizer.json", "model.safetensors")]

    def spans(self, question: str, text: str) -> list[Span]:
        """The likeliest first."""
        tokenizer, embeddings, request = self._loaded
        tokens = tokenizer.encode(question[:LONGEST_QUESTION], text)
        starts, ends = request.infer([embeddings[tokens.ids][None].astype("f4")])[0][0].T.astype(float)
        inside = np.array([part == 1 for part in tokens.sequence_ids])
        allowed = np.triu(np.tril(inside[:, None] & inside, LONGEST_SPAN))
        allowed[0, 0] = True  # which stands for no answer
        odds = np.where(allowed, np.exp(starts[:, None] - starts.max() + ends - ends.max()), 0)
        best = zip(*np.unravel_index(np.argsort(-odds, None)[:MOST_SPANS], odds.shape), strict=True)
        offsets, total = tokens.offsets, odds.sum()
        return [Span(offsets[a][0], offsets[b][1], odds[a, b] / total) for a, b in best if a and odds[a, b]]

    def __getstate__(self) -> dict[str, Any]:
        return {}  # another process loads its own

    @cached_property
    def _loaded(self) -> tuple[Any, Any, Any]:
        from tokenizers import Tokenizer

        from readreel.models.blobs import converted, loaded

        config, vocabulary, checkpoint = self.fetch()
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.enable_truncation(MOST_TOKENS)
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "</s>" on a slide stays text
        graphs = {"spans": partial(_graph, config=json.loads(config.read_bytes()))}
        folder = converted("roberta", checkpoint, "roberta.embeddings.word_embeddings.weight", graphs)
        return tokenizer, np.load(folder / "embeddings.npy", mmap_mode="r"), loaded(folder / "spans.blob")


def _graph(weights: Any, config: dict[str, Any]) -> Any:
    """RoBERTa, from its words' embeddings to each token's logits for starting and for ending the answer."""
    import openvino as ov
    import openvino.opset13 as op

    norm = partial(weights.layer_norm, epsilon=config["layer_norm_eps"])
    words = op.parameter([1, -1, config["hidden_size"]], ov.Type.f32)
    places = weights["roberta.embeddings.position_embeddings.weight"][config["pad_token_id"] + 1 :]
    places = op.constant((places + weights["roberta.embeddings.token_type_embeddings.weight"])[None])
    x = words + op.slice(places, [0], op.gather(op.shape_of(words), [1], 0), [1], [1])
    x = norm(x, "roberta.embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        layer = f"roberta.encoder.layer.{number}"
        parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        h = weights.linear(
            weights.attention(x, parts, config["num_attention_heads"]), f"{layer}.attention.output.dense"
        )
        x = norm(x + h, f"{layer}.attention.output.LayerNorm")
        h = weights.linear(op.gelu(weights.linear(x, f"{layer}.intermediate.dense"), "ERF"), f"{layer}.output.dense")
        x = norm(x + h, f"{layer}.output.LayerNorm")
    return ov.Model([weights.linear(x, "qa_outputs", exact=True)], [words])
