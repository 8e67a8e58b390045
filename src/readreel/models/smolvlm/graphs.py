"""SmolVLM's two networks as OpenVINO graphs, built straight from the checkpoint.

Tracing the torch modules would need torch and three times the memory, and could not share one cached
picture prefix between prompts without copying it in every layer.
"""

import math
from typing import Any

import openvino as ov
import openvino.opset13 as op

from readreel.models.smolvlm.layers import Config, Node, Weights, rearranged, scalar


def vision_graph(weights: Weights, config: Config) -> Any:
    """One square RGB picture of bytes to the embeddings that stand for it in a prompt."""
    vision, pooling = config["vision_config"], config["scale_factor"]
    side, patch, heads = vision["image_size"], vision["patch_size"], vision["num_attention_heads"]
    grid, width = side // patch, vision["hidden_size"]
    pixels = op.parameter([side, side, 3], ov.Type.u8)
    x = op.convert(pixels, "f32") * scalar(2 / 255) - scalar(1)
    x = rearranged(x, [grid, patch, grid, patch, 3], [0, 2, 4, 1, 3], [1, grid * grid, -1])
    x = weights.exact_linear(x, "model.vision_model.embeddings.patch_embedding")
    x = x + op.constant(weights["model.vision_model.embeddings.position_embedding.weight"][None])
    number = 0
    while f"{(layer := f'model.vision_model.encoder.layers.{number}')}.mlp.fc1.weight" in weights:
        h = weights.layer_norm(x, f"{layer}.layer_norm1")
        h = weights.attention(h, [f"{layer}.self_attn.{part}_proj" for part in "qkv"], heads)
        x = x + weights.linear(h, f"{layer}.self_attn.out_proj")
        h = weights.linear(weights.layer_norm(x, f"{layer}.layer_norm2"), f"{layer}.mlp.fc1")
        x = x + weights.linear(_gelu(h), f"{layer}.mlp.fc2")
        number += 1
    x = weights.layer_norm(x, "model.vision_model.post_layernorm")
    cells = grid // pooling
    x = rearranged(x, [cells, pooling, cells, pooling, width], [0, 2, 1, 3, 4], [1, cells * cells, -1])
    return ov.Model([weights.linear(x, "model.connector.modality_projection.proj")], [pixels])


def _gelu(x: Node) -> Node:
    """The usual form with tanh, written with a sigmoid, which is the same function and quicker."""
    slope = 2 * math.sqrt(2 / math.pi)
    return x * op.sigmoid(x * (x * x * scalar(0.044715 * slope) + scalar(slope)))


def language_graph(weights: Weights, config: Config) -> Any:
    """One step of the decoder over a batch, with no state of its own.

    Inputs: embeddings [batch, new, width]; cos and sin [batch, 1, new, head]; an additive mask
    [batch, 1, 1, new, past + new]; the positions in each row that want logits; then keys and values
    [batch, groups, past, head] for each layer. Outputs: the logits at those positions, and the
    new keys and values stacked as [2 × layers, batch, groups, new, head].
    """
    text = config["text_config"]
    heads, groups, head = text["num_attention_heads"], text["num_key_value_heads"], text["head_dim"]
    epsilon = text["rms_norm_eps"]
    x = embeddings = op.parameter([-1, -1, text["hidden_size"]], ov.Type.f32)
    cos, sin = (op.parameter([-1, 1, -1, head], ov.Type.f32) for _ in range(2))
    mask = op.parameter([-1, 1, 1, -1, -1], ov.Type.f32)
    last = op.parameter([-1, -1], ov.Type.i32)
    past = [op.parameter([-1, groups, -1, head], ov.Type.f32) for _ in range(2 * text["num_hidden_layers"])]
    # The query heads of a group share its keys, so they are laid end to end as one long run of queries.
    mask_rows = op.squeeze(op.concat([mask] * (heads // groups), 3), [2])
    lengths = op.concat([op.gather(op.shape_of(past[0]), [2], 0), op.constant([-1])], 0)

    def rotated(vectors: Node) -> Node:
        low, high = op.split(vectors, -1, 2).outputs()
        return op.multiply(vectors, cos) + op.concat([op.multiply(high, scalar(-1)), low], -1) * sin

    present = []
    for number in range(text["num_hidden_layers"]):
        layer = f"model.text_model.layers.{number}"
        h = weights.rms_norm(x, f"{layer}.input_layernorm", epsilon)
        h = weights.linear(h, *(f"{layer}.self_attn.{part}_proj" for part in "qkv"))
        h = rearranged(h, [0, 0, heads + 2 * groups, head], [0, 2, 1, 3])
        q, k, v = op.variadic_split(h, 1, [heads, groups, groups]).outputs()
        q, k = op.reshape(rotated(q) * scalar(head**-0.5), [0, groups, -1, head], True), rotated(k)
        present += [op.unsqueeze(k, 0), op.unsqueeze(v, 0)]
        scores = op.concat([op.matmul(q, past[2 * number], False, True), op.matmul(q, k, False, True)], -1)
        on_past, on_new = op.variadic_split(op.softmax(scores + mask_rows, -1), -1, lengths).outputs()
        h = op.matmul(on_past, past[2 * number + 1], False, False) + op.matmul(on_new, v, False, False)
        h = rearranged(h, [0, heads, -1, head], [0, 2, 1, 3], [0, 0, heads * head])
        x = x + weights.linear(h, f"{layer}.self_attn.o_proj")
        h = weights.rms_norm(x, f"{layer}.post_attention_layernorm", epsilon)
        gate, up = op.split(weights.linear(h, f"{layer}.mlp.gate_proj", f"{layer}.mlp.up_proj"), -1, 2).outputs()
        x = x + weights.linear(op.multiply(op.swish(gate), up), f"{layer}.mlp.down_proj")
    x = weights.rms_norm(op.gather(x, last, 1, 1), "model.text_model.norm", epsilon)
    return ov.Model([weights.linear(x, "lm_head"), op.concat(present, 0)], [embeddings, cos, sin, mask, last, *past])
