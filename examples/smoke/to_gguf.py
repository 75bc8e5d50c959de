# /// script
# dependencies = ["gguf>=0.17", "huggingface-hub", "ml-dtypes", "numpy", "safetensors"]
# ///
"""Downloads a SmolLM2 model and stores it as the GGUF file that llama.cpp serves.

Usage: python to_gguf.py REPOSITORY FILE. Packaged builds of llama.cpp come without its converter.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def read_json(repository, name):
    return json.loads(Path(hf_hub_download(repository, name)).read_text(encoding="utf-8"))


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, repository, config):
    tokenizer = read_json(repository, "tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(repository, "tokenizer_config.json")["chat_template"])


def add_weights(writer, repository, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for source, stored in load_file(hf_hub_download(repository, "model.safetensors")).items():
        name, weights = names.get_name(source, try_suffixes=(".weight",)), stored.astype(np.float32)
        if n_heads := heads.get(source.split(".")[-2]):
            # llama.cpp rotates neighbouring rows of a head, where transformers rotates its two halves.
            weights = weights.reshape(n_heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            eight_bit = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quantize(weights, eight_bit), raw_dtype=eight_bit)


def convert(repository, target):
    config = read_json(repository, "config.json")
    aside = target.with_suffix(".part")
    writer = gguf.GGUFWriter(aside, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, repository, config)
    add_weights(writer, repository, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    aside.replace(target)


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
