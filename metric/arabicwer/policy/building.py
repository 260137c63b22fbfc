"""Turn a policy's steps, which are data, into the engine's; and check what they do to Urdu."""

import itertools
from collections.abc import Callable, Sequence

from arabicwer import limits
from arabicwer.errors import PolicyError
from arabicwer.policy.document import Document
from arabicwer.text import steps, unicode
from arabicwer.text.engine.normalizer import Normalizer
from arabicwer.text.joiners import DeleteIdleJoiners
from arabicwer.text.steps import Map, Step
from arabicwer.text.unicode import CharSet, characters
from arabicwer.text.word_steps import Attach, LowercaseWords, MapInContext, WordStep

Built = list[tuple[str, Step | WordStep]]
"""The engine's steps, each with its rule."""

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
    "attach": lambda step: Attach(frozenset(step["words"])),
    "delete": lambda step: Map.onto(_chosen(step), ""),
    "digits": _digits,
    "joiners": lambda step: DeleteIdleJoiners(_chosen(step)),
    "lowercase_words": lambda step: LowercaseWords(characters(step["having"]), characters(step["lacking"])),
    "map": _map,
    "marks": lambda step: steps.delete_marks(_chosen(step), characters(step["after"])),
    "refuse": lambda step: steps.refuse(_chosen(step)),
    "replace": lambda step: steps.replace(step["pairs"]),
    "separate": lambda step: steps.separate(_chosen(step), characters(step["neighbours"])),
    "spans": lambda step: steps.delete_spans(
        characters(step["open"]), characters(step["close"]), empty=step.get("empty", True)
    ),
    "tags": lambda step: steps.delete_tags(characters(step["open"])),
    "unicode": _unicode,
}


def build(active: list[Document]) -> Built:
    """The steps that run. A lexicon's words go through the steps before it, so any spelling serves."""
    _check_growth(active)
    built: Built = []
    for step in active:
        try:
            built += [(step["rule"], made) for made in _made(step, built)]
        except PolicyError as error:
            raise error.inside(f"rule {step['rule']}") from None
    return built


def _made(step: Document, earlier: Built) -> Sequence[Step | WordStep]:
    if step["type"] == "lowercase":
        return steps.lowercase() if step["scope"] == "all" else [steps.lowercase_latin()]
    if step["type"] in _MAKERS:
        return [_MAKERS[step["type"]](step)]
    from arabicwer.policy.special_steps import MAKERS  # the standard policies need none of these

    return [MAKERS[step["type"]](step, Normalizer([made for _, made in earlier]).words)]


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
