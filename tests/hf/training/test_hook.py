"""`make_compute_metrics`: decoding, and the forms in which the Trainer hands over its predictions."""

import math
from importlib.util import find_spec

import jiwer
import numpy as np
import pytest
import torch
import transformers

import arabicwer
from tests.conftest import needs
from tests.hf.training import families, tiny
from tests.hf.training.families import build, installed, rates
from tests.hf.training.tiny import TEXTS


@pytest.fixture(scope="module")
def letters():
    return tiny.letters()


@pytest.fixture(scope="module")
def whisper():
    return families.whisper_processor()


def padded(rows):
    return families.padded(rows).numpy()


def framed(tokenizer, rows):
    """Perfect CTC output: each token for two frames, then a blank."""
    return padded([[frame for token in row for frame in (token, token, tokenizer.pad_token_id)] for row in rows])


def test_ctc_padding_doubled_letters_and_untouched_inputs(letters):
    ids = [letters(text).input_ids for text in TEXTS]
    frames = framed(letters, ids)
    logits = np.eye(len(letters))[frames.clip(0)]
    logits[frames < 0] = -100
    prediction = transformers.EvalPrediction(logits, padded(ids))
    before = logits.copy(), prediction.label_ids.copy()
    metrics = arabicwer.make_compute_metrics(letters, "raw")(prediction)
    assert (metrics["wer"], metrics["cer"], metrics["reference_words"]) == (0, 0, 11)
    assert np.array_equal(logits, before[0]) and np.array_equal(prediction.label_ids, before[1])


def test_a_lost_doubled_letter_and_an_unknown_one_are_one_error_each(letters):
    labels, heard = letters("الله").input_ids, [letters(text).input_ids for text in ("اله", "الظه")]
    metrics = arabicwer.make_compute_metrics(letters)((padded(heard), padded([labels, labels])))
    assert (metrics["cer"], metrics["substitutions"], metrics["insertions"]) == (0.25, 2, 0)


def test_ctc_with_as_many_frames_as_labels(letters):
    labels = torch.tensor([letters("نعم").input_ids])
    ids = arabicwer.preprocess_logits_for_metrics(torch.eye(len(letters))[labels], labels)
    assert arabicwer.make_compute_metrics(letters)((ids, labels))["cer"] == 0


def test_logits_in_half_precision(letters):
    labels = torch.tensor([letters("نعم").input_ids])
    assert arabicwer.make_compute_metrics(letters)((torch.eye(len(letters))[labels].bfloat16(), labels))["cer"] == 0


def test_ctc_over_a_subword_tokenizer(whisper):
    labels = whisper.tokenizer(TEXTS, add_special_tokens=False).input_ids
    hook = arabicwer.make_compute_metrics(whisper, "raw", ctc=True)
    assert hook((framed(whisper.tokenizer, labels), padded(labels)))["cer"] == 0


def test_phonemes_are_words():
    tokenizer = tiny.letters(["abc"], "Wav2Vec2PhonemeCTCTokenizer", do_phonemize=False, word_delimiter_token="|")
    said, heard = (tokenizer.convert_tokens_to_ids(list(text)) for text in ("aab|c", "ab|c"))
    expected = jiwer.wer(*(tokenizer.decode(ids, group_tokens=False) for ids in (said, heard)))
    hook = arabicwer.make_compute_metrics(tokenizer, "raw")
    assert hook((framed(tokenizer, [heard]), padded([said])))["wer"] == expected == 1 / 4


@pytest.mark.parametrize("preprocess", [None, arabicwer.preprocess_logits_for_metrics])
@pytest.mark.parametrize(
    "arguments", [{"eval_do_concat_batches": False}, {"batch_eval_metrics": True}, {"eval_accumulation_steps": 1}]
)
@pytest.mark.parametrize("name", ["Wav2Vec2ForCTC", "WhisperForConditionalGeneration"])
def test_every_way_of_gathering_gives_the_same(name, arguments, preprocess, tmp_path):
    ctc = name.endswith("CTC")
    speech = build(name, uneven=False) if ctc else build(name)
    trainer = speech.trainer(
        tmp_path,
        "Seq2SeqTrainer",
        arguments | {"predict_with_generate": not ctc},
        compute_metrics=arabicwer.make_compute_metrics(speech.processor, "raw"),
        preprocess_logits_for_metrics=preprocess,
    )
    assert rates(trainer.evaluate()) == speech.expected()
    assert rates(trainer.evaluate()) == rates(arabicwer.attach(trainer, "raw").evaluate()) == speech.expected()


def test_batches_of_logits_with_other_outputs(tmp_path):
    speech = build("Wav2Vec2ForCTC", uneven=False)
    speech.model.config.output_hidden_states = True
    hook = arabicwer.make_compute_metrics(speech.processor, "raw")
    trainer = speech.trainer(tmp_path, arguments={"eval_do_concat_batches": False}, compute_metrics=hook)
    assert rates(trainer.evaluate()) == speech.expected()


def test_percent_and_several_policies(whisper):
    labels, heard = (padded(whisper.tokenizer([text]).input_ids) for text in ("إلى البيت", "الى البيت"))
    metrics = arabicwer.make_compute_metrics(whisper, ["raw", "lenient"], percent=True)((heard, labels))
    assert (metrics["wer"], metrics["wer_raw"], metrics["wer_lenient"], metrics["substitutions"]) == (50, 50, 0, 1)
    assert metrics["cer"] == metrics["cer_raw"] == pytest.approx(100 / 9)


def test_generated_ids_padded_with_minus_100(whisper):
    labels, heard = (padded(whisper.tokenizer(texts).input_ids) for texts in (TEXTS, [*TEXTS[:-1], "ممتاز"]))
    assert arabicwer.make_compute_metrics(whisper)((heard, labels))["wer"] == 1 / 11
    assert math.isnan(arabicwer.make_compute_metrics(whisper)((heard[:1], padded([[-100]])))["wer"])


PROMPTS = {
    "none": lambda prompt, pad: [],
    "whole": lambda prompt, pad: prompt,
    "padded": lambda prompt, pad: [pad, pad, *prompt],
    "shifted": lambda prompt, pad: prompt[1:],
    "masked": lambda prompt, pad: [-100] * len(prompt),
}


@pytest.mark.parametrize("in_predictions", ["none", "whole", "padded"])
@pytest.mark.parametrize("in_labels", PROMPTS)
def test_a_whisper_prompt_is_not_scored(whisper, in_labels, in_predictions):
    prompt, tokenizer = whisper.get_prompt_ids("كلام قيل من قبل").tolist(), whisper.tokenizer
    heard, labels = (
        padded([PROMPTS[form](prompt, tokenizer.pad_token_id) + row for row in tokenizer(TEXTS).input_ids])
        for form in (in_predictions, in_labels)
    )
    metrics = arabicwer.make_compute_metrics(whisper, "raw")((heard, labels))
    assert (metrics["cer"], metrics["reference_words"]) == (0, 11)


def test_whisper_timestamps_are_not_scored(whisper):
    heard, labels = (padded(whisper.tokenizer([text]).input_ids) for text in ("<|0.00|> نعم<|1.20|>", "نعم"))
    assert arabicwer.make_compute_metrics(whisper, "raw")((heard, labels))["cer"] == 0


@pytest.mark.parametrize("name", installed(families.transducer))
def test_a_transducer_keeps_doubled_letters(name):
    processor = build(name).processor
    said, lost, emitted = (padded([processor.tokenizer.encode(text)]) for text in ("الله", "اله", "<blank>الل<blank>ه"))
    hook = arabicwer.make_compute_metrics(processor, "raw")
    assert (hook((emitted, said))["cer"], hook((lost, said))["cer"]) == (0, 0.25)


def test_ctc_false_collapses_neither_side(letters):
    for tokenizer in (letters, tiny.parakeet_tokenizer()):
        said, lost = (padded([tokenizer.encode(text)]) for text in ("الله", "اله"))
        hook = arabicwer.make_compute_metrics(tokenizer, "raw", ctc=False)
        assert (hook((said, said))["cer"], hook((lost, said))["cer"]) == (0, 0.25)


def test_a_tokenizer_that_two_families_share_is_not_guessed_at():
    tokenizer = tiny.parakeet_tokenizer()
    said = padded([tokenizer.encode("الله")])
    hook = arabicwer.make_compute_metrics(tokenizer, "raw")
    assert hook((np.eye(len(tokenizer))[framed(tokenizer, said.tolist())], said))["cer"] == 0
    with pytest.raises(arabicwer.InputError, match="Pass the processor"):
        hook((said, said))


WRAPPED = {
    "Qwen3ASRProcessor": "language Arabic<asr_text>ذهب الولد",
    "VibeVoiceAsrProcessor": '[{"Start": 0, "End": 1, "Content": "ذهب"}, {"Start": 1, "End": 2, "Content": "الولد"}]',
    "MossTranscribeDiarizeProcessor": "[0.1][S01]ذهب[0.5][0.5][S02]الولد[0.9]",
    "Nemotron3_5TranscribeProcessor": "<spk:0> ذهب <spk:1> الولد",
    "AudioFlamingo3Processor": 'The spoken content of the audio is "ذهب الولد".',
    "GlmAsrProcessor": 'The spoken content of the audio is "ذهب الولد".',
}


@pytest.mark.parametrize("name", [name for name in WRAPPED if hasattr(transformers, name)])
def test_the_form_around_a_transcript_is_not_scored(name):
    tokenizer = tiny.fast(more=WRAPPED[name], control=["<|a|>"])
    for role in ("audio", "audio_bos", "audio_eos"):
        setattr(tokenizer, f"{role}_token", "<|a|>")
    more = {"alignment_tokenizer": tokenizer} if name.startswith("Nemotron") else {}
    processor = getattr(transformers, name)(transformers.WhisperFeatureExtractor(), tokenizer, **more)
    wrapped, plain = (padded([tokenizer.encode(text)]) for text in (WRAPPED[name], "ذهب البيت"))
    hook = arabicwer.make_compute_metrics(processor, "raw")
    assert hook((wrapped, plain))["wer"] == hook((plain, wrapped))["wer"] == 0.5


@pytest.fixture
def with_language_model():
    """A processor whose language model knows only the words of the references."""
    needs(find_spec("pyctcdecode"), "pyctcdecode")
    import pyctcdecode

    class Words(pyctcdecode.language_model.AbstractLanguageModel):
        order, known = 1, " ".join(TEXTS).split()

        def get_start_state(self):
            return None

        def score_partial_token(self, partial_token):
            return 0.0 if any(word.startswith(partial_token) for word in self.known) else -8.0

        def score(self, prev_state, word, is_last_word=False):
            return (0.0 if word in self.known else -8.0), None

    speech = build("Wav2Vec2BertForCTC", uneven=False)
    tokenizer = speech.processor.tokenizer
    alphabet = pyctcdecode.Alphabet.build_alphabet(tokenizer.convert_ids_to_tokens(range(len(tokenizer))))
    decoder = pyctcdecode.BeamSearchDecoderCTC(alphabet, Words())
    speech.processor = transformers.Wav2Vec2ProcessorWithLM(families.extractor(), tokenizer, decoder)
    speech.rows = [{name: value[:24] for name, value in row.items()} for row in speech.rows]
    greedy = speech.expected()
    speech.transcribe = lambda batch: speech.processor.decode(speech.model(**batch).logits[0].numpy()).text
    assert speech.expected().expected != greedy
    return speech


def test_a_language_model_is_used_or_its_loss_refused(with_language_model, tmp_path):
    speech = with_language_model
    trainer = speech.trainer(tmp_path, compute_metrics=arabicwer.make_compute_metrics(speech.processor, "raw"))
    assert rates(trainer.evaluate()) == speech.expected()
    trainer.preprocess_logits_for_metrics = arabicwer.preprocess_logits_for_metrics
    with pytest.raises(arabicwer.InputError, match="language model needs logits"):
        trainer.evaluate()
    assert rates(arabicwer.attach(trainer, "raw").evaluate()) == speech.expected()
