"""Real transformers models with a few thousand random weights, and tokenizers for a few sentences."""

import io
import json
import re
import tempfile
from pathlib import Path

import sentencepiece
import tokenizers
import torch
import transformers

TEXTS = ["الله أكبر", "نعم", "ذهب الولد إلى البيت", "لا لا", "ممتاز جدا"]
LETTERS = sorted(set("".join(TEXTS)))
CHAT = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
_SIZES = {
    r"(.*_)?(hidden_size|hidden_dim|d_model|intermediate_size|ffn_dim|conv_channels|embed_dim)": 32,
    r"output_dim|.*_out_channel": 32,
    r"(.*_)?(num_hidden|encoder|decoder|num|prediction)_layers": 1,
    r"(.*_)?(attention|key_value|num)_heads|n_groups|n_routed_experts|num_experts_per_tok|num_filters": 2,
    r"head_dim|dim_head|mamba_head_dim": 16,
    r"max_source_positions": 10,
    r"tie_word_embeddings": False,
    r"initializer_range|init_std": 0.4,
}
_PER_LAYER = "layer_types", "layers_block_type", "mlp_layer_types", "sliding_windows"


def _shrunk(settings, sizes):
    def value(name, old):
        if isinstance(old, dict) and name.endswith(("config", "encoder", "decoder")):
            return _shrunk(old, sizes) | sizes.get(name, {})
        if name in ("conv_dim", "depths"):
            return [8 if name == "conv_dim" else 1] * len(old)
        if name in _PER_LAYER and old:
            return old[:1]
        return next((new for names, new in [*sizes.items(), *_SIZES.items()] if re.fullmatch(names, name)), old)

    return {name: value(name, old) for name, old in settings.items()}


def model(name, tokenizer, added=(), **settings):
    """A class's default architecture, shrunk, for a tokenizer. A setting holds at every depth of the configuration."""
    kind = getattr(transformers, name)
    ids = {f"{role}_token_id": getattr(tokenizer, f"{role}_token_id") for role in ("pad", "bos", "eos")}
    sizes = {"vocab_size": len(tokenizer), "decoder_start_token_id": tokenizer.bos_token_id, **ids, **settings}
    torch.manual_seed(0)
    defaults = kind.config_class().to_dict() | dict(added)
    unset = {part: made for part, made in kind.config_class.sub_configs.items() if defaults.get(part, {}) is None}
    defaults |= {part: made().to_dict() for part, made in unset.items() if made is not transformers.AutoConfig}
    config = kind.config_class(**_shrunk(defaults, sizes))
    return generating(kind(config).eval(), tokenizer)


def generating(built, tokenizer):
    if built.can_generate():
        config = built.generation_config
        config.pad_token_id, config.eos_token_id = tokenizer.pad_token_id, tokenizer.eos_token_id
        config.max_new_tokens, config._from_model_config = 12, False
    return built


def letters(texts=TEXTS, kind="Wav2Vec2CTCTokenizer", **options):
    """A CTC tokenizer whose blank is not id 0."""
    tokens = [*sorted(set("".join(texts)) - {" "}), "|", "[UNK]", "[PAD]", "<s>", "</s>"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vocab.json")
        path.write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
        return getattr(transformers, kind)(str(path), unk_token="[UNK]", pad_token="[PAD]", **options)


def fast(kind="PreTrainedTokenizerFast", control=(), more="", **options):
    """A tokenizer of the `tokenizers` library, with a token for each letter."""
    roles = {"pad_token": "<pad>", "eos_token": "</s>", "bos_token": "<s>", "unk_token": "<unk>"} | options
    tokens = dict.fromkeys([*LETTERS, *more, *(roles[f"{role}_token"] for role in ("pad", "eos", "bos", "unk"))])
    core = tokenizers.Tokenizer(tokenizers.models.BPE({t: at for at, t in enumerate(tokens)}, [], unk_token="<unk>"))
    core.decoder = tokenizers.decoders.Fuse()
    core.add_special_tokens(list(control))
    return getattr(transformers, kind)(tokenizer_object=core, **roles)


def parakeet_tokenizer(**options):
    return fast("ParakeetTokenizer" if hasattr(transformers, "ParakeetForTDT") else "ParakeetTokenizerFast", **options)


def pieces(name):
    """The SentencePiece tokenizer of Speech2Text or SpeechT5."""

    folder, trained = Path(tempfile.mkdtemp()), io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXTS), model_writer=trained, model_type="char", pad_id=3, minloglevel=2
    )
    (folder / "spm").write_bytes(trained.getvalue())
    if name == "SpeechT5Tokenizer":
        return transformers.SpeechT5Tokenizer(str(folder / "spm"))
    core = sentencepiece.SentencePieceProcessor(model_proto=trained.getvalue())
    (folder / "vocab").write_text(json.dumps({core.id_to_piece(at): at for at in range(len(core))}))
    return transformers.Speech2TextTokenizer(str(folder / "vocab"), str(folder / "spm"))
