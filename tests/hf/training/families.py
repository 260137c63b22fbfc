"""For each speech model of transformers: a tiny one, five utterances, and how its own documentation decodes them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import jiwer
import pytest
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from tests.hf.training import tiny
from tests.hf.training.tiny import TEXTS


@dataclass
class Speech:
    model: object
    processor: object
    rows: list
    transcribe: Callable
    """The family's own decoding of one row, given alone and without its reference."""
    padding: dict = field(default_factory=dict)
    side: str = "right"

    def collate(self, rows):
        padding = {"labels": -100} | self.padding
        return {name: padded([row[name] for row in rows], padding.get(name, 0), self.side) for name in rows[0]}

    def heard(self):
        with torch.no_grad():
            return [self.transcribe({name: value[None] for name, value in row.items()}) for row in self.rows]

    def expected(self):
        """What an evaluation must log under `raw`, by jiwer."""
        heard = [" ".join(text.split()) for text in self.heard()]
        assert any(heard), "a silent model would test nothing"
        return pytest.approx((jiwer.wer(TEXTS, heard), jiwer.cer(TEXTS, heard)))

    def trainer(self, folder, kind="Trainer", arguments=(), **options):
        settings = {"per_device_eval_batch_size": 2, "use_cpu": True, "report_to": [], "disable_tqdm": True}
        args = getattr(transformers, kind.replace("Trainer", "TrainingArguments"))(folder, **settings | dict(arguments))
        options = {"eval_dataset": self.rows, "processing_class": self.processor} | options
        return getattr(transformers, kind)(self.model, args, self.collate, self.rows, **options)


def rates(metrics):
    return metrics["eval_wer"], metrics["eval_cer"]


def padded(column, value=-100, side="right"):
    tensors = list(map(torch.as_tensor, column))
    if len({tensor.shape for tensor in tensors}) == 1:
        return torch.stack(tensors)
    if tensors[0].ndim == 2 and len(tensors[0]) == 1:  # one channel of samples
        return padded([tensor[0] for tensor in tensors], value)[:, None]
    return pad_sequence(tensors, True, value, side)


def ids(tokenizer, text):
    return torch.tensor(tokenizer.encode(text, add_special_tokens=False), dtype=torch.long)


def audio_of(batch):
    return {name: value for name, value in batch.items() if name not in ("labels", "decoder_input_ids", "input_ids")}


def ones(*shape):
    return torch.ones(shape, dtype=torch.long)


def waves(at, uneven=True):
    length = 9600 + 3200 * at * uneven
    return {"input_values": torch.randn(length), "attention_mask": ones(length)}


def channel(at, uneven=True):
    samples, mask = waves(at, uneven).values()
    return {"input_values": samples[None], "padding_mask": mask}


def frames(at, width, uneven=True):
    length = 192 + 64 * at * uneven
    return {"input_features": torch.randn(length, width), "attention_mask": ones(length)}


def extractor():
    """Processors need one, though the tests make their own features."""
    return transformers.Wav2Vec2FeatureExtractor()


def wav2vec2(name, uneven=True):
    uneven &= not name.startswith(("Wav2Vec2Conformer", "Data2Vec", "SEW"))  # padding leaks into their real frames
    processor = transformers.Wav2Vec2Processor(extractor(), tokenizer := tiny.letters())
    model = tiny.model(name, tokenizer, feat_extract_norm="layer")
    inputs = (frames(at, 160, uneven) if "Bert" in name else waves(at, uneven) for at in range(len(TEXTS)))
    rows = [each | {"labels": ids(tokenizer, text)} for each, text in zip(inputs, TEXTS, strict=True)]

    def transcribe(batch):
        text = processor.batch_decode(model(**audio_of(batch)).logits.argmax(-1))[0]
        return text.replace("[UNK]", "\ufffd").replace("<s>", "").replace("</s>", "")

    return Speech(model, processor, rows, transcribe)


_CONFORMERS = {
    "ParakeetForCTC": ("ParakeetProcessor", 80),
    "LasrForCTC": ("LasrProcessor", 128),
    "GraniteSpeech5ForCTC": ("GraniteSpeech5Processor", 320),
    "OmniASRForCTC": ("OmniASRCTCProcessor", None),
    "ParakeetForRNNT": ("ParakeetProcessor", 80),
    "ParakeetForTDT": ("ParakeetProcessor", 80),
    "NemotronAsrStreamingForRNNT": ("NemotronAsrStreamingProcessor", 80),
    "Nemotron3_5AsrForRNNT": ("Nemotron3_5AsrProcessor", 80),
}


def conformer_processor(name, tokenizer):
    old = not hasattr(transformers, "ParakeetForTDT")  # transformers 4 insists on its own feature extractor
    return getattr(transformers, _CONFORMERS[name][0])(
        transformers.ParakeetFeatureExtractor() if old else extractor(), tokenizer
    )


def subword_ctc(name, uneven=True):
    tokenizer, width = tiny.parakeet_tokenizer(), _CONFORMERS[name][1]
    processor, model = conformer_processor(name, tokenizer), tiny.model(name, tokenizer, subsample_layers=[0])
    inputs = (frames(at, width, uneven) if width else channel(at, uneven) for at in range(len(TEXTS)))
    rows = [each | {"labels": ids(tokenizer, text)} for each, text in zip(inputs, TEXTS, strict=True)]

    def transcribe(batch):
        text = processor.batch_decode(model.generate(**audio_of(batch)))[0]
        return text.replace("<unk>", "\ufffd").replace("<s>", "").replace("</s>", "")

    return Speech(model, processor, rows, transcribe, {"labels": tokenizer.pad_token_id})


def transducer(name):
    tokenizer = tiny.parakeet_tokenizer(control=["<blank>"])
    blank = tokenizer.convert_tokens_to_ids("<blank>")
    processor = conformer_processor(name, tokenizer)
    model = tiny.model(name, tokenizer, blank_token_id=blank, max_symbols_per_step=2)
    model.generation_config.update(decoder_start_token_id=blank, max_new_tokens=None)
    if name.endswith("RNNT"):  # its own loss needs torchaudio, and plays no part in a rate
        model.loss_function = lambda logits, **_: logits.mean()
    else:
        model.generation_config.suppress_tokens = list(range(len(tokenizer), len(tokenizer) + 5))
    rows = [
        frames(0, 80) | {"labels": ids(tokenizer, text), "decoder_input_ids": ids(tokenizer, f"<blank>{text}")}
        for text in TEXTS
    ]

    def transcribe(batch):
        return processor.batch_decode(model.generate(**audio_of(batch)).sequences, skip_special_tokens=True)[0]

    padding = tokenizer.pad_token_id if name.endswith("TDT") else blank
    return Speech(model, processor, rows, transcribe, {"labels": padding, "decoder_input_ids": padding})


def encoder_decoder(model, processor, inputs, prompt=None, **options):
    """`prompt` is what the decoder is given before the transcript, in training and in generation alike."""
    tokenizer = getattr(processor, "tokenizer", processor)
    rows = []
    for text in TEXTS:
        said = torch.cat([ids(tokenizer, (prompt or "") + text), torch.tensor([tokenizer.eos_token_id])])
        rows.append(
            inputs() | ({"decoder_input_ids": said[:-1].clone(), "labels": said[1:]} if prompt else {"labels": said})
        )
    options |= {"decoder_input_ids": ids(tokenizer, prompt)[None]} if prompt else {}
    grouping = {"group_tokens": False} if "CTC" in type(tokenizer).__name__ else {}

    def transcribe(batch):
        return processor.decode(model.generate(**audio_of(batch), **options)[0], skip_special_tokens=True, **grouping)

    return Speech(model, processor, rows, transcribe, {"decoder_input_ids": tokenizer.pad_token_id})


@cache
def whisper_processor():
    return transformers.WhisperProcessor.from_pretrained("openai/whisper-tiny")


def whisper(name="WhisperForConditionalGeneration"):
    processor = whisper_processor()
    start = processor.tokenizer.convert_tokens_to_ids("<|startoftranscript|>")
    model = tiny.model(name, processor.tokenizer, decoder_start_token_id=start)
    return encoder_decoder(model, processor, lambda: {"input_features": torch.randn(80, 20)})


def moonshine(name):
    tokenizer = tiny.fast()
    return encoder_decoder(tiny.model(name, tokenizer, {"num_key_value_heads": 2}), tokenizer, lambda: waves(0))


def speech_to_text(name):
    tokenizer = tiny.pieces("Speech2TextTokenizer")
    model = tiny.model(name, tokenizer, decoder_start_token_id=tokenizer.eos_token_id)
    return encoder_decoder(model, tokenizer, lambda: frames(0, 80))


def speecht5(name):
    tokenizer = tiny.pieces("SpeechT5Tokenizer")
    return encoder_decoder(tiny.model(name, tokenizer), tokenizer, lambda: waves(0))


def composed(name):
    """Its tokenizer is a CTC one, which must not collapse what a decoder writes."""
    tokenizer = tiny.letters()
    encoder = tiny.model("Wav2Vec2Model", tokenizer)
    decoder = tiny.model("BertLMHeadModel", tokenizer, is_decoder=True, add_cross_attention=True)
    model = tiny.generating(getattr(transformers, name)(encoder=encoder, decoder=decoder).eval(), tokenizer)
    model.config.decoder_start_token_id = model.generation_config.decoder_start_token_id = tokenizer.bos_token_id
    model.config.pad_token_id = tokenizer.pad_token_id
    return encoder_decoder(model, tokenizer, lambda: waves(0))


def seamless(name):
    tokenizer = tiny.fast(control=["__arb__", "__eng__"])
    model = tiny.model(name, tokenizer, decoder_start_token_id=tokenizer.eos_token_id)
    codes = {code: tokenizer.convert_tokens_to_ids(f"__{code}__") for code in ("eng", "arb")}
    model.generation_config.text_decoder_lang_to_code_id = codes
    speech = encoder_decoder(model, tokenizer, lambda: frames(0, 160), tgt_lang="arb")
    for row in speech.rows:
        row["labels"] = torch.cat([ids(tokenizer, "</s>__arb__"), row["labels"]])
    return speech


def prompted(name):
    tokenizer = tiny.fast(control=["<|ar|>", "<|pnc|>"])
    model = tiny.model(name, tokenizer, word_timestamp_layer=0, word_boundary_layer=0)
    return encoder_decoder(model, tokenizer, lambda: frames(0, 128), prompt="<s> <|ar|><|pnc|>")


def mel(width=128, length=20, mask=None):
    return lambda: {"input_features": torch.randn(width, length)} | ({mask: ones(length)} if mask else {})


def stacked(length, width, name="input_features", mask="input_features_mask", masked=None):
    return lambda: {name: torch.randn(length, width)} | ({mask: ones(masked or length).bool()} if mask else {})


_AUDIO_MODELS = {  # the features of one utterance, and how many tokens stand for them
    "Qwen2AudioForConditionalGeneration": (mel(mask="feature_attention_mask"), 5),
    "Qwen2_5OmniThinkerForConditionalGeneration": (mel(mask="feature_attention_mask"), 5),
    "Qwen3ASRForConditionalGeneration": (mel(length=100, mask="input_features_mask"), 13),
    "VoxtralForConditionalGeneration": (mel(), 10),
    "GlmAsrForConditionalGeneration": (mel(mask="input_features_mask"), 2),
    "AudioFlamingo3ForConditionalGeneration": (mel(mask="input_features_mask"), 5),
    "MossTranscribeDiarizeForConditionalGeneration": (mel(80, 24, "input_features_mask"), 3),
    "GraniteSpeechForConditionalGeneration": (stacked(15, 160, masked=3), 3),
    "GraniteSpeechPlusForConditionalGeneration": (stacked(15, 160, masked=3), 3),
    "FunAsrNanoForConditionalGeneration": (stacked(3, 560), 3),
    "Nemotron3_5TranscribeForConditionalGeneration": (stacked(32, 128), 4),
    "OmniASRForConditionalGeneration": (lambda: channel(0), 29),
    "VibeVoiceAsrForConditionalGeneration": (lambda: channel(0), 3),
    "Phi4MultimodalForCausalLM": (
        lambda: {"audio_input_features": torch.randn(24, 80), "audio_embed_sizes": torch.tensor(3)},
        3,
    ),
}
_SECTIONS = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 3, 3]}
_SETTINGS = {
    "Phi4MultimodalForCausalLM": {"num_blocks": 1},
    "FunAsrNanoForConditionalGeneration": {"adaptor_config": {"intermediate_size": 8}},
    "Nemotron3_5TranscribeForConditionalGeneration": {
        "blank_token_id": 0,
        "text_config": {"layers_block_type": ["full_attention"]},
    },
    "MossTranscribeDiarizeForConditionalGeneration": {"max_source_positions": 12},
    "Qwen2_5OmniThinkerForConditionalGeneration": {"depth": 1, "(rope_scaling|rope_parameters)": _SECTIONS},
}


def chat_tokenizer(template, placeholder):
    control = ["<|im_start|>", placeholder]
    tokenizer = tiny.fast(control=control, more="\nusertanibTcA", eos_token="<|im_end|>")
    tokenizer.chat_template = template
    return tokenizer


def decoder_only(
    name="Qwen2AudioForConditionalGeneration",
    masked="prompt",
    template=tiny.CHAT,
    side="right",
    placeholder="<|AUDIO|>",
):
    """`masked` is what the labels leave out: the "prompt", only the "audio" as the processors do, or "nothing"."""
    tokenizer, (features, places) = chat_tokenizer(template, placeholder), _AUDIO_MODELS[name]
    audio = tokenizer.convert_tokens_to_ids(placeholder)
    model = tiny.model(
        name, tokenizer, {"vision_start_token_id": -1}, **{"audio_token_(id|index)": audio}, **_SETTINGS.get(name, {})
    )
    model.generation_config.update(min_new_tokens=3, suppress_tokens=[audio, tokenizer.pad_token_id])
    rows, prompts = [], {}
    for at, text in enumerate(TEXTS):
        request = f"{placeholder * places}Transcribe{' it' * at}"
        prompt = ids(tokenizer, f"<|im_start|>user\n{request}<|im_end|>\n<|im_start|>assistant\n")
        whole = torch.cat([prompt, ids(tokenizer, f"{text}<|im_end|>\n")])
        mask = {"prompt": torch.arange(len(whole)) < len(prompt), "audio": whole == audio, "nothing": whole < 0}[masked]
        rows.append(features() | {"input_ids": whole, "attention_mask": ones(len(whole))})
        rows[-1]["labels"], prompts[str(whole.tolist())] = whole.masked_fill(mask, -100), prompt[None]

    def transcribe(batch):
        prompt = prompts[str(batch["input_ids"][0].tolist())]
        output = model.generate(**audio_of(batch) | {"input_ids": prompt, "attention_mask": torch.ones_like(prompt)})
        return tokenizer.decode(output[0, prompt.shape[1] :], skip_special_tokens=True)

    return Speech(model, tokenizer, rows, transcribe, {"input_ids": tokenizer.pad_token_id}, side)


_WAV2VEC2 = "Wav2Vec2", "Wav2Vec2Bert", "Wav2Vec2Conformer", "Hubert", "WavLM", "Data2VecAudio", "UniSpeech"
MAKERS = {
    **{f"{name}ForCTC": wav2vec2 for name in (*_WAV2VEC2, "UniSpeechSat", "SEW", "SEWD")},
    **{name: subword_ctc if name.endswith("CTC") else transducer for name in _CONFORMERS},
    "WhisperForConditionalGeneration": whisper,
    "MoonshineForConditionalGeneration": moonshine,
    "MoonshineStreamingForConditionalGeneration": moonshine,
    "Speech2TextForConditionalGeneration": speech_to_text,
    "SpeechT5ForSpeechToText": speecht5,
    "SpeechEncoderDecoderModel": composed,
    "SeamlessM4TForSpeechToText": seamless,
    "SeamlessM4Tv2ForSpeechToText": seamless,
    **{f"{name}ForConditionalGeneration": prompted for name in ("Canary", "CohereAsr", "CohereAsrV2")},
    **dict.fromkeys(_AUDIO_MODELS, decoder_only),
}


def installed(*makers):
    """The names of the models that this version of transformers has, of some makers or of all."""
    return [name for name, maker in MAKERS.items() if hasattr(transformers, name) and maker in (makers or [maker])]


def build(name, **options):
    return MAKERS[name](name, **options)
