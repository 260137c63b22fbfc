"""Turn a policy's steps and equivalences, which are data, into the engine's; and check what they do to Urdu."""

import itertools
from collections.abc import Callable, Sequence

from arabicwer import limits
from arabicwer.errors import PolicyError
from arabicwer.numbers.numerals import Numerals, ProtectNumerals
from arabicwer.numbers.steps import NumberValues, SpellNumbers
from arabicwer.numbers.vocabulary import Vocabulary
from arabicwer.policy.document import Document
from arabicwer.rules.rule import Definition, Rule, rule_class
from arabicwer.text import steps, unicode
from arabicwer.text.annotation import Annotation
from arabicwer.text.engine.normalizer import Normalizer
from arabicwer.text.joiners import DeleteIdleJoiners
from arabicwer.text.quran.steps import DeleteVerseNumbers, Uthmani
from arabicwer.text.steps import Map, Step
from arabicwer.text.unicode import CharSet, characters
from arabicwer.text.word_steps import Attach, Lexicon, LowercaseWords, MapInContext, WordStep

Built = Sequence[Step | WordStep]

PROTECTED = "آؤئٹپچڈڑژکگںھہۂیۑےۓ"
_OTHER_LETTERS = "ابتثجحخدذرزسشصضطظعغفقلمنوء"
_POSITIONS = {
    "at the start of a word": (["{}اب", "{}یب"], "ھںےۓ"),
    "inside a word": ([f"{before}{{}}{after}ب" for before in "بپتٹجچدڈڑکگ" for after in "ای"], "ںےۓ"),
    "at the end of a word": (["باب{}", "بات{}", "باک{}"], "ۂئ"),
}
"""Words to try a letter in, and the letters that make no contrast there: no word starts with aspiration; ں and ے
only end words; a final hamza is the izafat, which writers may omit."""
_RESPELLED = {"ۓ": ("ئے", "یے")}


def _chosen(step: Document) -> CharSet:
    return characters(step.get("characters", "{Any}")) - characters(step.get("except", ""))


def _map(step: Document) -> Step | WordStep:
    if "after" in step or "before" in step:
        after, before = (characters(step.get(side, "{Any}")) for side in ("after", "before"))
        return MapInContext(_chosen(step) - unicode.WHITE_SPACE, step["to"], after, before)
    return Map.onto(_chosen(step), step["to"])


def _digits(step: Document) -> Step:
    chosen, zero = _chosen(step) - ~characters("{Nd}"), ord(step["zero"])
    return Map(lambda char: chr(zero + unicode.digit_value(char)) if char in chosen else char)


def _unicode(step: Document) -> Step:
    if "characters" not in step and "except" not in step:
        return steps.UnicodeForm(step["form"])
    chosen = _chosen(step)
    return Map(lambda char: unicode.normalize(step["form"], char) if char in chosen else char)


_MAKERS: dict[str, Callable[[Document], Step | WordStep]] = {
    "annotation": lambda step: Annotation(step["entries"]),
    "attach": lambda step: Attach(frozenset(step["words"])),
    "delete": lambda step: Map.onto(_chosen(step), ""),
    "digits": _digits,
    "joiners": lambda step: DeleteIdleJoiners(_chosen(step)),
    "lowercase_words": lambda step: LowercaseWords(characters(step["having"]), characters(step["lacking"])),
    "map": _map,
    "marks": lambda step: steps.delete_marks(_chosen(step), characters(step["after"])),
    "numerals": lambda step: Numerals(step["point"], step["minus"], step["percent"]),
    "protect_numerals": lambda step: ProtectNumerals(joints=step.get("joints", False)),
    "refuse": lambda step: steps.refuse(_chosen(step)),
    "replace": lambda step: steps.replace(step["pairs"]),
    "separate": lambda step: steps.separate(_chosen(step), characters(step["neighbours"])),
    "spans": lambda step: steps.delete_spans(
        characters(step["open"]), characters(step["close"]), empty=step.get("empty", True)
    ),
    "tags": lambda step: steps.delete_tags(characters(step["open"])),
    "unicode": _unicode,
    "uthmani": lambda step: Uthmani(step["entries"]),
    "verse_numbers": lambda _: DeleteVerseNumbers(),
}


def _lexicon(step: Document, words: Callable[[str], list[str]]) -> WordStep:
    entries: dict[tuple[str, ...], tuple[str, ...]] = {}
    for written, *rest in step["entries"]:
        variant, canonical = tuple(words(written)), tuple(words("".join(rest)))
        if variant and written[0] in characters("{P} {S}") and variant[0][0] != written[0]:
            raise PolicyError(
                f"Earlier steps turn {written!r} into the ordinary word {' '.join(variant)!r}.",
                remedy="Put this lexicon before them, in steps_before.",
            )
        if variant and entries.setdefault(variant, canonical) != canonical:
            raise PolicyError(f"Earlier steps make {written!r} equal to another variant with another canonical form.")
    return Lexicon(entries)


def _vocabulary(step: Document, words: Callable[[str], list[str]]) -> Vocabulary:
    rows = [(" ".join(words(word)), role, value) for word, role, value in step["entries"]]
    return Vocabulary(row for row in rows if row[0])


_LEXICON_MAKERS: dict[str, Callable[[Document, Callable[[str], list[str]]], Step | WordStep]] = {
    "drop": _lexicon,
    "lexicon": _lexicon,
    "numbers": lambda step, words: NumberValues(_vocabulary(step, words), keep_names=step["write"] == "names"),
    "spell_numbers": lambda step, words: SpellNumbers(_vocabulary(step, words)),
}


def build(active: list[Document]) -> list[tuple[str, Step | WordStep]]:
    """Each engine step with its rule. A lexicon's words go through the steps before it, so any spelling serves."""
    _check_growth(active)
    built: list[tuple[str, Step | WordStep]] = []
    for step in active:
        made: Built
        try:
            if step["type"] == "lowercase":
                made = steps.lowercase() if step["scope"] == "all" else [steps.lowercase_latin()]
            elif step["type"] in _LEXICON_MAKERS:
                made = [_LEXICON_MAKERS[step["type"]](step, Normalizer([earlier for _, earlier in built]).words)]
            else:
                made = [_MAKERS[step["type"]](step)]
        except PolicyError as error:
            raise error.inside(f"rule {step['rule']}") from None
        built += [(step["rule"], each) for each in made]
    return built


def build_rule(entry: Document, normalize: Callable[[str], list[str]]) -> Rule:
    """The rule for one of a policy's equivalences, whose tables have been written out."""
    kind, options = rule_class(entry["type"]), entry.get("options", {})
    tables = entry.get("tables", {}) | ({"entries": entry["entries"]} if "entries" in entry else {})
    try:
        for name, value in options.items():
            if name not in kind.options:
                raise PolicyError(
                    "There is no such option.", f"options.{name}", f"The rule has {', '.join(kind.options) or 'none'}."
                )
            if type(value) is not type(kind.options[name]):
                raise PolicyError(f"{value!r} is not of the same type as {kind.options[name]!r}.", f"options.{name}")
        return kind(Definition(entry["rule"], tuple(entry["parts"]), tables, {**kind.options, **options}, normalize))
    except PolicyError as error:
        raise error.inside(f"rule {entry['rule']}") from None


def _check_growth(active: list[Document]) -> None:
    growth = 1.0
    for step in active:
        pairs = [*step.get("pairs", {}).items(), ("x", step.get("to", ""))]
        pairs += step["entries"] if step["type"] == "lexicon" else []
        growth *= max(1, *(len(target) / len(source) for source, target in pairs))
    if growth > limits.MAX_CHARACTER_GROWTH:
        raise PolicyError(f"Together they could turn one character into over {limits.MAX_CHARACTER_GROWTH:,}.", "steps")


def check_contrasts(words: Callable[[str], list[str]]) -> None:
    """Run each letter through a policy in each position, and refuse the policy if a protected one is lost."""
    for position, (frames, free) in _POSITIONS.items():
        for frame, letter in itertools.product(frames, PROTECTED + _OTHER_LETTERS):
            result = "".join(words(frame.format(letter)))
            if letter in free or result in map(frame.format, (letter, *_RESPELLED.get(letter, ()))):
                continue
            if letter in PROTECTED or result in map(frame.format, PROTECTED):
                raise PolicyError(
                    f"An Urdu policy must keep the letters {' '.join(PROTECTED)} apart, but {position} {letter} "
                    f"(U+{ord(letter):04X}) is merged or deleted: {frame.format(letter)} becomes {result!r}.",
                    "steps",
                )
