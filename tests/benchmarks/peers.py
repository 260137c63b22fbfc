"""The fastest things that a user can put together without arabicwer."""

import re
import statistics
import string

import jiwer
import kaldialign
import regex
import werx
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

_MARKS = re.compile("[\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u0640]")
_ALEFS = re.compile("[آأإ]")
_PUNCTUATION = re.compile(r"[^\w\s]")
_LEADERBOARD_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}،؛؟]")
_HARAKAT = re.compile("[\u064b-\u0652]")
_LONE_WAW = re.compile(r"(^|\s)و\s+")
_NOT_ENGLISH = re.compile(r"[^a-z0-9'\s]")
_SYMBOLS = regex.compile(r"[\p{P}\p{S}]")
_LUMS_MARKS = re.compile("[،.!'\"]")
_NOT_WHITELISTED = re.compile("[^ 0-9آؤئ-بت-غفقل-نوي\u064b\u064e-\u0651ٹپچڈڑکگںھہیے]")
_TAGS = re.compile(r"#\S+")
_DIGITS = re.compile("[٠-٩]")
BASIC_AR_PATTERNS = [(_MARKS.pattern, ""), (_ALEFS.pattern, "ا"), (_PUNCTUATION.pattern, " ")]


def basic_ar(text):
    text = _ALEFS.sub("ا", _MARKS.sub("", text)).replace("ى", "ي").replace("ة", "ه")
    return " ".join(_PUNCTUATION.sub(" ", text).split())


def basic_en(text):
    return _NOT_ENGLISH.sub("", text.lower().replace("-", " "))


def basic_any(text):
    return _SYMBOLS.sub("", text.lower())


def leaderboard(text, year=2026):
    """The protocol's steps, one call each. Its own code is not on PyPI."""
    text = _LEADERBOARD_PUNCTUATION.sub("", text) if year == 2026 else text.replace("}~،؛؟]", "")
    text = _ALEFS.sub("ا", _HARAKAT.sub("", text).replace("پ", "ب").replace("ڤ", "ف"))
    text = _DIGITS.sub(lambda digit: str(int(digit[0])), text.replace("ؤ", "و").replace("ئ", "ي").replace("ء", ""))
    return _LONE_WAW.sub(r"\1و", text) if year == 2026 else text


def wer_we_stand(references, hypotheses):
    refs = [_LUMS_MARKS.sub("", text) for text in references]
    results = werx.analysis(refs, [_TAGS.sub("", _NOT_WHITELISTED.sub("", text)) for text in hypotheses])
    return statistics.fmean(pair.wer for pair in results if pair.n_ref)


def mgb3(text):
    return text.replace("آ", "ا").replace("أ", "ا").replace("إ", "ا").replace("ة", "ه").replace("ى", "ي")


def after(normalise, scorer):
    return lambda references, hypotheses: scorer(list(map(normalise, references)), list(map(normalise, hypotheses)))


def werx_analysis(references, hypotheses):
    results = werx.analysis(references, hypotheses)
    errors = sum(pair.substitutions + pair.deletions + pair.insertions for pair in results)
    return errors / sum(pair.n_ref for pair in results)


def rapidfuzz_cer(references, hypotheses):
    return cpdist(references, hypotheses, scorer=Levenshtein.distance, workers=-1).sum() / sum(map(len, references))


def rapidfuzz_one(reference, hypothesis):
    words = basic_ar(reference).split()
    return Levenshtein.distance(words, basic_ar(hypothesis).split()) / len(words)


def rapidfuzz_one_cer(reference, hypothesis):
    text = basic_ar(reference)
    return Levenshtein.distance(text, basic_ar(hypothesis)) / len(text)


def jiwer_both(references, hypotheses):
    return jiwer.process_words(references, hypotheses).wer, jiwer.process_characters(references, hypotheses).cer


def jiwer_errors(references, hypotheses):
    output = jiwer.process_words(references, hypotheses)
    jiwer.collect_error_counts(output)
    return output.wer


def kaldi(**options):
    def rate(references, hypotheses):
        pairs = zip(references, hypotheses, strict=True)
        results = [kaldialign.edit_distance(refs.split(), hyps.split(), **options) for refs, hyps in pairs]
        return sum(result["total"] for result in results) / sum(result["ref_len"] for result in results)

    return rate
