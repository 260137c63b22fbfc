"""The usual names of columns, and whether a row is made of names."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

from rapidfuzz.fuzz import ratio

from arabicwer.corpus import AUDIO, END, RECORDING, SPEAKER, START
from arabicwer.readers.options import HYP, REF
from arabicwer.readers.transcript import CHANNEL, DURATION, KEY, SYSTEM
from arabicwer.resources import bundled

ARABIC = re.compile("[\u0621-\u064a\u0671-\u06d3\ufb50-\ufdff\ufe70-\ufefc]")
MEDIA = r"\.(?i:wav|flac|mp3|mp4|m4a|ogg|opus|sph|webm|aac|amr|wma|mkv|mov|pcm)"
_SPELLINGS = str.maketrans("أإآٱةىیکہ", "ااااهييكه", "\u0640")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name without its case, spacing, punctuation, marks or Arabic article.

    >>> key("Ground-Truth"), key("النص الأصلي")
    ('groundtruth', 'نصاصلي')
    """
    folded = unicodedata.normalize("NFKC", name[:200]).casefold().translate(_SPELLINGS)
    return "".join("".join(filter(str.isalnum, word)).removeprefix("ال") for word in re.split(r"[\s_]+", folded))


def words(name: str) -> set[str]:
    return set(map(key, re.split(r"[\s\d_().:/-]+|(?<=[a-z])(?=[A-Z])", name[:200]))) - {""}


def _keys(names: str) -> list[str]:
    return list(map(key, names.split()))


USUAL = {  # each in order of preference
    REF: _keys(
        "reference references ref refs reference_text ref_text ref_raw reference_transcript reference_transcription "
        "ground_truth ground_truth_text truth gt gold gold_text target_text true_text "
        "المرجع المرجعي النص_المرجعي النص_الأصلي النص_الصحيح الأصل الجملة_المرجعية حوالہ اصل_متن"
    ),
    HYP: _keys(
        "hypothesis hypotheses hyp hyps hypo hypothesis_text hyp_text hyp_raw prediction predictions pred preds "
        "predicted pred_text pred_str predicted_text prediction_text output model_output asr asr_output asr_text "
        "asr_transcript recognized recognised decoded الفرضية التنبؤ التوقع المتوقع النص_المتوقع النص_المتنبأ_به "
        "الناتج النص_الناتج المخرج المخرجات ناتج_النموذج مخرجات_النموذج مفروضہ پیش_گوئی"
    ),
    KEY: _keys(
        "utterance_id utt_id pair_id segment_id seg_id sample_id id المعرف key utt uid audio_id file_id clip_id cut_id "
        "supervision_id الرقم رقم_المقطع رقم_الجملة"
    ),
    AUDIO: _keys(
        "audio_filepath audio_path audio_file wav_filename wav_path file_name file_path path file audio wav "
        "الملف اسم_الملف"
    ),
    SPEAKER: _keys("speaker speaker_id spk spk_id speaker_name client_id المتحدث"),
    RECORDING: _keys("recording recording_id rec_id reco session_id التسجيل"),
    START: _keys("offset start start_time begin begin_time البداية"),
    END: _keys("end end_time النهاية"),
    DURATION: _keys("duration"),
    CHANNEL: _keys("channel"),
    SYSTEM: _keys("system model system_name model_name model_id checkpoint engine النموذج النظام"),
}
EITHER = _keys("text sentence transcript transcription النص الجملة التفريغ متن")
TARGETS = _keys("target targets label labels expected actual label_str y_true original")
LAST_RESORT = _keys("wrd txt words raw_transcription utterance")
ABOUT_TEXT = _keys(
    "wer cer id path file audio len length count num score confidence lang language label time tokens norm "
    "normalized normalised clean cleaned translation note notes comment comments prev previous next context prompt"
)
"""Words in the name of a column that says something about a transcript, and is not one."""
KNOWN = {name for role in USUAL.keys() - {SYSTEM} for name in USUAL[role]}
KNOWN |= {*EITHER, *TARGETS, "wrd", "txt", *_keys("dialect language lang wer cer اللهجة")}
_TELLING = _keys(
    "model system human manual original correct whisper column col result results النموذج النظام الصحيح الصحيحة "
    "الأصلي الأصلية الآلي اليدوي البشري العمود النتيجة المكتوب المسموع المنطوق "
    "الحقيقي المستخرج ويسبر ماڈل درست نتیجہ"
)
_HEADER_WORDS = {*KNOWN, *_TELLING}


def side_of(name: str) -> str | None:
    """The side that a name stands for, in whole or by one of its words. `ref_len` stands for none."""
    own = words(name)
    for side, usual in ((REF, {*USUAL[REF], *TARGETS}), (HYP, set(USUAL[HYP]))):
        if key(name) in usual or (own & set(USUAL[side]) and own.isdisjoint(ABOUT_TEXT)):
            return side
    return None


def mostly_arabic(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(ARABIC.search(cell)) for cell in cells) > sum(map(bool, cells))


def are_names(first: Sequence[str], below: Sequence[str]) -> bool:
    """Whether the first texts of some columns name them, given the texts of one column below.

    A reference and its hypothesis resemble each other. Names do not, or differ by a number, or have a header's words.
    """
    if len(set(map(key, first))) < len(first) or not first or any(len(cell) > 100 for cell in first):
        return False
    hints, pair = [words(cell) & _HEADER_WORDS for cell in first], first[-2:]
    likeness = ratio(key(pair[0]), key(pair[-1])) if len(pair) > 1 else 100
    is_telling = [bool(words(cell)) and words(cell) <= _HEADER_WORDS for cell in pair]
    if mostly_arabic(below) and all(re.search("[A-Za-z]", cell) and not ARABIC.search(cell) for cell in first):
        is_numbered = len(pair) > 1 and words(pair[0]) == words(pair[1]) and " " not in "".join(pair)
        return likeness < 60 or is_numbered or "_" in "".join(first) or (any(hints) and first[0].count(" ") < 6)
    is_short = all(cell.count(" ") < 4 for cell in first)
    is_above_sentences = len(below) > 1 and all(" " in cell for cell in below if cell)
    if len(pair) == 1:
        return key(pair[0]) in KNOWN and is_above_sentences
    are_definite = all(re.search(r"(?:^| )ال", cell) and cell.count(" ") < 2 for cell in pair) and likeness < 50
    has_words = all(hints[-2:]) and hints[-1] != hints[-2] and (likeness < 85 or all(is_telling))
    return is_short and (has_words or (is_above_sentences and (are_definite or (any(is_telling) and likeness < 60))))


@cache
def _lexicon_rows(name: str) -> list[list[str]]:
    lines = bundled(f"policies/lexicons/{name}.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")][1:]


@cache
def _tag_words() -> set[str]:
    return {key(row[0]) for row in _lexicon_rows("spoken-2-tags")}


def is_tag(text: str) -> bool:
    """Whether the text in some brackets is one of those that annotators write, such as "noise"."""
    return key(text) in _tag_words() or key(text.partition(" ")[0]) in _tag_words()


@cache
def counted_words() -> set[str]:
    """The months, currencies, units and scales that follow a number in speech."""
    cells = [cell for row in _lexicon_rows("spoken-2-ar-measures") for cell in row[2:4]]
    for name in ("spoken-2-ar-number-terms", "spoken-2-ur-number-terms", "spoken-ar-numbers"):
        cells += [row[0] for row in _lexicon_rows(name) if row[1] in ("month", "scale")]
    return {key(phrase.split()[0]) for cell in cells for phrase in cell.split(",") if phrase.strip()} - {"في", "ف"}
