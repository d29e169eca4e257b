"""Downloads SmolLM2-135M-Instruct and writes it as GGUF. conda-forge's llama.cpp comes with no converter."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import deserialize

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def download(name: str) -> bytes:
    return Path(hf_hub_download(MODEL, name)).read_bytes()


def interleaved(weights: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring dimensions, where the hub's weights pair the two halves of a head."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


config, tokenizer, chat = (json.loads(download(f"{name}.json")) for name in ("config", "tokenizer", "tokenizer_config"))
writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_head_count(config["num_attention_heads"])
writer.add_head_count_kv(config["num_key_value_heads"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
writer.add_token_merges(tokenizer["model"]["merges"])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_chat_template(chat["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
for name, tensor in deserialize(download("model.safetensors")):
    weights = gguf.dequantize(np.frombuffer(tensor["data"], np.uint8), gguf.GGMLQuantizationType.BF16)
    weights = weights.reshape(tensor["shape"])
    if (part := name.split(".")[-2]) in heads:
        weights = interleaved(weights, heads[part])
    kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(weights, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
