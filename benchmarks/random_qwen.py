"""Qwen vision-language models with random weights: the real architectures and processors, and a made-up tokenizer."""

import torch
import transformers
from tokenizers import pre_tokenizers

FAMILIES = "qwen2_5_vl", "qwen3_vl", "qwen3_5"
SPECIAL = "endoftext im_start im_end vision_start vision_end image_pad video_pad"
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{% for part in message.content %}"
    "{% if part.type == 'text' %}{{ part.text }}"
    "{% else %}<|vision_start|><|{{ part.type }}_pad|><|vision_end|>{% endif %}"
    "{% endfor %}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
    "{% if enable_thinking is not defined or enable_thinking %}<think>{% endif %}"
)
TINY_TEXT = {"hidden_size": 64, "intermediate_size": 96, "num_attention_heads": 2, "num_key_value_heads": 1}
TINY_VISION = {"depth": 2, "hidden_size": 32, "intermediate_size": 48, "num_heads": 2, "out_hidden_size": 64}


def tokenizer(corpus=("yes Yes no No left Left right Right " * 4,)):
    """Byte-level, with whole tokens for the words of `corpus`."""
    specials = [f"<|{name}|>" for name in SPECIAL.split()]
    blank = transformers.Qwen2Tokenizer(
        vocab={b: n for n, b in enumerate(pre_tokenizers.ByteLevel.alphabet())}, merges=[]
    )
    trained = blank.train_new_from_iterator([list(corpus)], 2000, new_special_tokens=specials, show_progress=False)
    trained.eos_token, trained.pad_token = "<|im_end|>", "<|endoftext|>"
    return trained


def processor(family, words):
    if family == "qwen2_5_vl":
        pictures, videos = transformers.Qwen2VLImageProcessor(), transformers.Qwen2VLVideoProcessor()
        return transformers.Qwen2_5_VLProcessor(pictures, words, videos, chat_template=TEMPLATE)
    pictures, videos = transformers.Qwen2VLImageProcessor(patch_size=16), transformers.Qwen3VLVideoProcessor()
    return transformers.Qwen3VLProcessor(pictures, words, videos, chat_template=TEMPLATE)


def model(family, words, text, vision, device="cpu", dtype=torch.float32):
    ids = {
        f"{name}_token_id": words.convert_tokens_to_ids(f"<|{token}|>")
        for name, token in (
            ("image", "image_pad"),
            ("video", "video_pad"),
            *((f"vision_{e}",) * 2 for e in ("start", "end")),
        )
    }
    text = {"vocab_size": len(words), "bos_token_id": None, "eos_token_id": words.eos_token_id} | text
    config = transformers.AutoConfig.for_model(family, text_config=text, vision_config=vision, **ids)
    torch.manual_seed(0)
    with torch.device(device):
        return transformers.AutoModelForImageTextToText.from_config(config, dtype=dtype)


def full_size(words, device, dtype=torch.bfloat16):
    """Qwen2.5-VL-7B's architecture: 8.29 billion parameters."""
    text = {"hidden_size": 3584, "intermediate_size": 18944, "num_attention_heads": 28, "num_key_value_heads": 4}
    rope = {"rope_type": "default", "rope_theta": 1e6, "mrope_section": [16, 24, 24]}
    text |= {"num_hidden_layers": 28, "vocab_size": 152064, "max_position_embeddings": 128000, "rope_parameters": rope}
    vision = {"depth": 32, "hidden_size": 1280, "intermediate_size": 3420, "num_heads": 16, "out_hidden_size": 3584}
    return model("qwen2_5_vl", words, text, vision | {"tokens_per_second": 2}, device, dtype).eval()


def tiny(family, folder, words=None):
    """Saves a model small enough for tests, with weights large enough that a wrong position changes its output."""
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [6, 5, 5]}
    text = TINY_TEXT | {"num_hidden_layers": 2, "rope_parameters": rope, "initializer_range": 0.2}
    vision = TINY_VISION | {"initializer_range": 0.2}
    if family == "qwen2_5_vl":
        vision |= {"fullatt_block_indexes": [1]}
    elif family == "qwen3_vl":
        text, vision = text | {"head_dim": 32}, vision | {"deepstack_visual_indexes": [0]}
    else:
        linear = {f"linear_{part}_head_dim": 16 for part in ("key", "value")}
        linear |= {f"linear_num_{part}_heads": 2 for part in ("key", "value")}
        text |= linear | {"head_dim": 128, "layer_types": ["linear_attention", "full_attention"]}
    words = words or tokenizer()
    network = model(family, words, text, vision)
    for name, values in network.named_parameters():
        if "norm" in name or name.endswith("bias"):  # these start as ones and zeros, which would hide their loss
            values.data += 0.1 * torch.randn_like(values)
    network.save_pretrained(folder)
    processor(family, words).save_pretrained(folder)
    return folder
