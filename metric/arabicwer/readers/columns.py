"""Which columns of a table hold the ids, the transcripts and the groups."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from arabicwer.errors import InputError
from arabicwer.readers.ids import Likeness, likeness
from arabicwer.readers.messages import quote, quote_some
from arabicwer.readers.options import COLUMN_FLAGS, Request, Side, ignores_ids, named_columns

_SPELLINGS = str.maketrans("أإآةىیکہ", "اااهييكه", "\u0640")


def key(name: str) -> str:
    """A column name without its case, spacing, punctuation, marks or Arabic article."""
    folded = unicodedata.normalize("NFKC", name[:200]).casefold().translate(_SPELLINGS)
    words = ("".join(filter(str.isalnum, word)) for word in re.split(r"[\s_]+", folded))
    return "".join(word.removeprefix("ال") for word in words)


def _keys(names: str) -> list[str]:
    return list(map(key, names.split()))


_REFERENCE = _keys(
    "reference references ref refs reference_text ref_text ref_raw reference_transcript reference_transcription "
    "ground_truth ground_truth_text truth gt gold gold_text target_text true_text "
    "المرجع المرجعي النص_المرجعي النص_الأصلي النص_الصحيح الأصل الجملة_المرجعية حوالہ اصل_متن"
)
_HYPOTHESIS = _keys(
    "hypothesis hypotheses hyp hyps hypo hypothesis_text hyp_text hyp_raw prediction predictions pred preds predicted "
    "pred_text pred_str predicted_text prediction_text output model_output asr asr_output asr_text asr_transcript "
    "recognized recognised decoded الفرضية التنبؤ التوقع النص_المتوقع النص_المتنبأ_به الناتج النص_الناتج المخرج "
    "المخرجات ناتج_النموذج مخرجات_النموذج مفروضہ پیش_گوئی"
)
_EITHER = _keys("text sentence transcript transcription النص الجملة التفريغ متن")
_TIERS: dict[Side, tuple[list[str], list[str]]] = {
    "reference": (_REFERENCE, _EITHER + _keys("target targets label labels expected actual")),
    "hypothesis": (_HYPOTHESIS, _EITHER),
}
_AUDIO = _keys(
    "audio_filepath audio_path audio_file wav_filename file_name file_path path file audio wav الملف اسم_الملف"
)
_IDS = [  # in order of preference
    *_keys("utterance_id utt_id pair_id segment_id seg_id sample_id id المعرف key utt uid audio_id file_id clip_id"),
    *_AUDIO,
    *_keys("الرقم رقم_المقطع رقم_الجملة"),
]
_OTHERS = _keys("duration offset start end speaker dialect language lang wer cer اللهجة المتحدث")
_KNOWN = {*_REFERENCE, *_HYPOTHESIS, *_TIERS["reference"][1], *_IDS, *_OTHERS}


@dataclass
class Choice:
    """Positions in a header."""

    texts: list[int]
    id: int | None = None
    offset: int | None = None
    """Where a segment starts in the audio file that `id` names."""
    group: int | None = None
    order: int | None = None
    """A column that resembles ids, in a table that names none."""


def is_usual(name: str) -> bool:
    return key(name) in _KNOWN


def count_known(row: Sequence[str], request: Request) -> int:
    """How many different usual or requested column names a row holds."""
    options = request.options
    named = [options.get("id_column") or "", options.get("group_by") or ""]
    named += [name for side in request.sides for name in named_columns(options, side)]
    wanted = {key(name) for name in named if not name.isdecimal()} - {""}
    return len(set(map(key, row[:1000])) & (_KNOWN | wanted))


def find(header: Sequence[str], name: str | None, where: str) -> int | None:
    """The position of a column that the user gave by name or number."""
    if name is None:
        return None
    found = [n for n, cell in enumerate(header) if cell == name]
    found = found or [n for n, cell in enumerate(header) if key(cell) == key(name) != ""]
    if len(found) > 1:
        raise InputError(f"{where}: has {len(found)} columns named {quote(name)}. Give the number of one instead.")
    if not found and re.fullmatch("[1-9][0-9]{0,5}", name) and int(name) <= len(header):
        return int(name) - 1
    return found[0] if found else None


def _texts(header: Sequence[str], side: Side, taken: Sequence[int | None], request: Request, where: str) -> list[int]:
    """The columns that could be this side's: those named, else those with the most telling usual name."""
    if named := named_columns(request.options, side):
        found = [n for name in named if (n := find(header, name, where)) is not None]
        return found if len(found) == len(named) else []
    free = {n: key(cell) for n, cell in enumerate(header) if n not in taken}
    return next(filter(None, ([n for n in free if free[n] in tier] for tier in _TIERS[side])), [])


def choose(header: Sequence[str], sample: Sequence[Sequence[str]], request: Request, where: str) -> Choice:
    """Find the wanted columns. `sample` holds the first values of each one."""
    options = request.options
    choice = Choice([], group=find(header, options.get("group_by"), where))
    if not ignores_ids(options):
        choice.id = find(header, options.get("id_column"), where)
    claimed = [find(header, name, where) for side in request.sides for name in named_columns(options, side)]
    for side in request.sides:
        named, flag = named_columns(options, side), COLUMN_FLAGS[side]
        found = _texts(header, side, [*claimed, *choice.texts, choice.id, choice.group], request, where)
        if not found:
            absent = [name for name in named if find(header, name, where) is None]
            raise InputError(
                f"{where}: has no {side} column{f' {quote(absent[0])}' if absent else ''}. "
                f"Its columns are {quote_some(header, 20)}. Name one with {flag}"
                + (", or give each side its own file with --ref and --hyp." if len(request.sides) > 1 else ".")
            )
        if len(found) > 1 and not named:
            rivals = quote_some([header[n] for n in found])
            raise InputError(f"{where}: any of the columns {rivals} could be the {side}. Choose with {flag}.")
        choice.texts += found
    if choice.id is None and not ignores_ids(options):
        _choose_id(header, sample, choice, is_one_side=len(request.sides) == 1)
    return choice


def _choose_id(header: Sequence[str], sample: Sequence[Sequence[str]], choice: Choice, *, is_one_side: bool) -> None:
    free = {key(cell): n for n, cell in reversed(list(enumerate(header))) if n not in choice.texts and any(sample[n])}
    if name := next((name for name in _IDS if name in free), None):
        choice.id = free[name]
        choice.offset = free.get("offset") if name in _AUDIO else None
    elif is_one_side:
        for n in sorted(free.values()):
            values = sample[n]
            is_label = n == 0 and all(re.fullmatch(r"[\w-]+", value) for value in values)
            distinct = len(set(values)) == len(values) > 1
            if distinct and not is_usual(header[n]) and (is_label or likeness(values) is Likeness.IDS):
                choice.order = n
                return


def is_guess(header: Sequence[str], column: int) -> bool:
    """Whether a column such as `text` was taken while another, with a name that we do not know, stands beside it."""
    return key(header[column]) in _EITHER and not all(is_usual(name) or not key(name) for name in header)


def is_id(name: str) -> bool:
    return key(name) in _IDS


def is_text(name: str, request: Request) -> bool:
    """Whether a column of this name could hold transcripts."""
    named = [key(name) for side in request.sides for name in named_columns(request.options, side)]
    return any(key(name) in names for names in (named, *_TIERS["reference"], _HYPOTHESIS))
