"""Fetch a model into a folder and write it there as one GGUF file, with its weights unchanged."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download
from numpy.typing import NDArray


@dataclass(frozen=True)
class Model:
    repository: str
    architecture: str
    # llama.cpp's name for the way in which text is split before byte-level BPE.
    pre_tokenizer: str


MODELS = {
    "smollm2-1.7b-instruct": Model("HuggingFaceTB/SmolLM2-1.7B-Instruct", "llama", "smollm"),
    "granite-3.3-2b-instruct": Model("ibm-granite/granite-3.3-2b-instruct", "granite", "refact"),
}
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model*.safetensors"]

# NumPy has no bfloat16, so the weights travel as their bit patterns.
Bfloat16 = NDArray[np.uint16]


def add_architecture(writer: gguf.GGUFWriter, weights: Path) -> None:
    config = json.loads((weights / "config.json").read_bytes())
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_BF16)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def add_tokenizer(writer: gguf.GGUFWriter, weights: Path, pre_tokenizer: str) -> None:
    tokenizer = json.loads((weights / "tokenizer.json").read_bytes())
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    ids |= {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(weights, load_merges=True).add_to_gguf(writer)


def interleave_rotary_pairs(matrix: Bfloat16, heads: int) -> Bfloat16:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows."""
    rows, columns = matrix.shape
    return matrix.reshape(heads, 2, rows // heads // 2, columns).swapaxes(1, 2).reshape(rows, columns)


def widen(vector: Bfloat16) -> NDArray[np.float32]:
    """A bfloat16 is the upper half of a float32."""
    return (vector.astype(np.uint32) << 16).view(np.float32)


def add_tensors(writer: gguf.GGUFWriter, source: Path) -> None:
    config = json.loads((source.parent / "config.json").read_bytes())
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    tensors = safetensors.deserialize(source.read_bytes())  # type: ignore[no-untyped-call, unused-ignore]
    for name, tensor in sorted(tensors):
        target = names.get_name(name, try_suffixes=[".weight"])
        if target is None or tensor["dtype"] != "BF16":
            raise SystemExit(f"{source}: {name} is not a bfloat16 tensor of a Llama model. Delete it and run again.")
        values = np.frombuffer(tensor["data"], dtype=np.uint16).reshape(tensor["shape"])
        if heads := rotary_heads.get(name.split(".")[-2]):
            values = interleave_rotary_pairs(values, heads)
        if values.ndim == 1:
            # llama.cpp reads the norms only as float32.
            writer.add_tensor(target, widen(values))
        else:
            writer.add_tensor(target, values, raw_dtype=gguf.GGMLQuantizationType.BF16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("weights", type=Path, help="folder for the downloaded files")
    parser.add_argument("output", type=Path, help="GGUF file to write")
    arguments = parser.parse_args()

    model = MODELS[arguments.model]
    snapshot_download(model.repository, local_dir=arguments.weights, allow_patterns=FILES)
    writer = gguf.GGUFWriter(arguments.output, model.architecture)
    writer.add_name(model.repository)
    add_architecture(writer, arguments.weights)
    add_tokenizer(writer, arguments.weights, model.pre_tokenizer)
    for shard in sorted(arguments.weights.glob("model*.safetensors")):
        add_tensors(writer, shard)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
