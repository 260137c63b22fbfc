"""Every speech model of the installed transformers, in the real Trainer, against its own decoding."""

import pytest
import torch
import transformers
from transformers.models.auto import modeling_auto

import arabicwer
from tests.hf.training import families, tiny
from tests.hf.training.families import build, installed, rates

CTC = installed(families.wav2vec2, families.subword_ctc)
TRANSDUCERS, DECODER_ONLY = installed(families.transducer), installed(families.decoder_only)
PROMPTED = installed(families.prompted, families.seamless)
PLAIN = [name for name in installed() if name not in CTC + TRANSDUCERS + DECODER_ONLY + PROMPTED]
REFUSED = [
    name
    for name in (
        "DiaForConditionalGeneration",
        "KyutaiSpeechToTextForConditionalGeneration",
        "Pop2PianoForConditionalGeneration",
        "Qwen2_5OmniForConditionalGeneration",
        "SeamlessM4Tv2Model",
        "SpeechT5ForTextToSpeech",
        "VibeVoiceForConditionalGeneration",
        "VoxtralRealtimeForConditionalGeneration",
        "Wav2Vec2ForSequenceClassification",
    )
    if hasattr(transformers, name)
]
GENERATE = {"predict_with_generate": True}


def hooked(speech, folder, kind="Trainer", arguments=(), **options):
    told = {"ctc": False} if isinstance(speech.model, transformers.SpeechEncoderDecoderModel) else {}
    hook = arabicwer.make_compute_metrics(speech.processor, "raw", **told)
    return speech.trainer(folder, kind, arguments, compute_metrics=hook, **options)


def test_no_speech_model_is_left_out():
    tasks = [f"MODEL_FOR_{task}_MAPPING_NAMES" for task in ("CTC", "SPEECH_SEQ_2_SEQ", "RNNT", "TDT")]
    known = {name for task in tasks for name in getattr(modeling_auto, task, {}).values()}
    assert known - {"MCTCTForCTC"} <= {*installed(), *REFUSED}  # M-CTC-T is deprecated, and gone from transformers 5


@pytest.mark.parametrize("kind", ["Trainer", "Seq2SeqTrainer"])
@pytest.mark.parametrize("name", installed())
def test_attach(name, kind, tmp_path):
    speech = build(name)
    metrics = arabicwer.attach(speech.trainer(tmp_path, kind), "raw").evaluate()
    assert rates(metrics) == speech.expected()
    assert metrics["eval_reference_words"] == 11 and "eval_loss" in metrics


@pytest.mark.parametrize("name", REFUSED)
def test_attach_refuses_a_model_that_cannot_transcribe(name, tmp_path):
    trainer = build("Wav2Vec2ForCTC").trainer(tmp_path)
    kind = getattr(transformers, name)
    trainer.model = kind.__new__(kind)  # the refusal reads only the class and the configuration
    torch.nn.Module.__init__(trainer.model)
    trainer.model.config = kind.config_class()
    with pytest.raises(arabicwer.InputError, match=name):
        arabicwer.attach(trainer)


@pytest.mark.parametrize("preprocess", [None, arabicwer.preprocess_logits_for_metrics])
@pytest.mark.parametrize("name", CTC)
def test_the_hook_with_ctc(name, preprocess, tmp_path):
    speech = build(name, uneven=False)
    assert rates(hooked(speech, tmp_path, preprocess_logits_for_metrics=preprocess).evaluate()) == speech.expected()


@pytest.mark.parametrize("preprocess", [None, arabicwer.preprocess_logits_for_metrics])
@pytest.mark.parametrize("name", PLAIN)
def test_the_hook_with_generation(name, preprocess, tmp_path):
    speech = build(name)
    trainer = hooked(speech, tmp_path, "Seq2SeqTrainer", GENERATE, preprocess_logits_for_metrics=preprocess)
    assert rates(trainer.evaluate()) == speech.expected()


@pytest.mark.parametrize("preprocess", [None, arabicwer.preprocess_logits_for_metrics])
@pytest.mark.parametrize("name", PLAIN + PROMPTED + TRANSDUCERS + DECODER_ONLY)
def test_the_hook_refuses_a_model_that_was_shown_the_reference(name, preprocess, tmp_path):
    speech = build(name)
    speech.rows = speech.rows[:1]
    trainer = hooked(speech, tmp_path, preprocess_logits_for_metrics=preprocess)
    with pytest.raises(arabicwer.InputError, match="attach"):
        trainer.evaluate(ignore_keys=["cache", "past_key_values", "decoder_cache", "rope_deltas"])


@pytest.mark.parametrize(("arguments", "ended"), [(GENERATE, True), (GENERATE, False), ({}, True)])
def test_the_hook_does_not_take_a_decoder_with_a_ctc_tokenizer_for_ctc(arguments, ended, tmp_path):
    speech = build("SpeechEncoderDecoderModel")
    speech.model.generation_config.suppress_tokens = [speech.processor.bos_token_id]
    speech.rows = [row | {"labels": row["labels"][: None if ended else -1]} for row in speech.rows]
    hook = arabicwer.make_compute_metrics(speech.processor)
    with pytest.raises(arabicwer.InputError, match="ctc=False"):
        speech.trainer(tmp_path, "Seq2SeqTrainer", arguments, compute_metrics=hook).evaluate()


@pytest.mark.parametrize("name", TRANSDUCERS)
def test_a_transducers_outputs_are_not_taken_for_ctc_logits(name, tmp_path):
    speech = build(name)
    speech.processor, speech.rows = speech.processor.tokenizer, speech.rows[:1]
    with pytest.raises(arabicwer.InputError, match="transducer's logits"):
        hooked(speech, tmp_path).evaluate(ignore_keys=["decoder_cache"])


@pytest.mark.parametrize("name", DECODER_ONLY)
def test_the_hook_refuses_generation_from_the_reference(name, tmp_path):
    with pytest.raises(arabicwer.InputError, match="repeat the model's input"):
        hooked(build(name), tmp_path, "Seq2SeqTrainer", GENERATE).evaluate()


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("masked", ["prompt", "audio", "nothing"])
def test_an_echo_is_known_though_the_audio_token_has_no_telling_name(masked, side, tmp_path):
    speech = families.decoder_only(masked=masked, side=side, placeholder="<|extra_1|>")
    with pytest.raises(arabicwer.InputError, match="repeat the model's input"):
        hooked(speech, tmp_path, "Seq2SeqTrainer", GENERATE).evaluate()


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("masked", "template"), [("prompt", None), ("prompt", tiny.CHAT), ("audio", tiny.CHAT), ("nothing", tiny.CHAT)]
)
def test_attach_finds_the_prompt(masked, template, side, tmp_path):
    speech = families.decoder_only(masked=masked, template=template, side=side)
    assert rates(arabicwer.attach(speech.trainer(tmp_path), "raw").evaluate()) == speech.expected()


def without_opening(row):
    """Mask all up to the audio's end, which leaves the instruction in the labels."""
    end = (row["labels"] == -100).nonzero().max()
    return row | {"labels": torch.cat([torch.full([end], -100), row["labels"][end:]])}


def packed(row):
    return row | {name: row[name].repeat(2) for name in ("input_ids", "attention_mask", "labels")}


@pytest.mark.parametrize(
    ("masked", "template", "change", "cause"),
    [
        ("nothing", None, dict, "where the prompt ends"),
        ("audio", None, dict, "several stretches"),
        ("audio", None, without_opening, "Every reference starts"),
        ("prompt", tiny.CHAT, packed, "several stretches"),
        ("prompt", None, packed, "several stretches"),
        ("prompt", tiny.CHAT, lambda row: row | {"labels": row["labels"].roll(-1)}, "position by position"),
    ],
)
def test_attach_refuses_labels_that_hide_the_prompts_end(masked, template, change, cause, tmp_path):
    speech = families.decoder_only(masked=masked, template=template)
    speech.rows = list(map(change, speech.rows[1:]))
    with pytest.raises(arabicwer.InputError, match=cause):
        arabicwer.attach(speech.trainer(tmp_path))


@pytest.mark.parametrize("name", ["Wav2Vec2ForCTC", *PLAIN[:1], *TRANSDUCERS[1:2], *PROMPTED[-1:], *DECODER_ONLY[:1]])
def test_the_labels_do_not_reach_the_prediction(name, tmp_path):
    """With each transcript's letters reversed, the model must write the same."""
    speech = build(name)
    tokenizer = getattr(speech.processor, "tokenizer", speech.processor)
    trainer = arabicwer.attach(speech.trainer(tmp_path), "raw")
    before = trainer.predict(speech.rows)
    for row, text in zip(speech.rows, tiny.TEXTS, strict=True):
        said = families.ids(tokenizer, text)
        for ids in (row[key] for key in ("labels", "input_ids", "decoder_input_ids") if key in row):
            at = max(at for at in range(len(ids)) if torch.equal(ids[at : at + len(said)], said))
            ids[at : at + len(said)] = said.flip(0)
    after = trainer.predict(speech.rows)
    assert (before.predictions == after.predictions).all() and (before.label_ids != after.label_ids).any()
