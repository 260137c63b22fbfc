"""Delete zero-width joiners and non-joiners, except where they change how a text is written."""

from collections.abc import Callable, Iterable

from arabicwer.text import unicode
from arabicwer.text.steps import ContextStep
from arabicwer.text.unicode import CharSet, characters

NON_JOINER = "\N{ZERO WIDTH NON-JOINER}"
_VIRAMA_CLASS = 9
_PRESENTATION_FORMS = "U+FB50-U+FDFF U+FE70-U+FEFF"
_UNSEEN_BY_JOINING = (
    "{Joining_T} U+200B-U+200D U+0640 "
    "U+0615-U+061A U+0653 U+0656-U+0658 U+06D6-U+06ED U+0898-U+089F U+08CA-U+08E9 U+08F0-U+08F3 U+08FF U+10EFD-U+10EFF"
)
_EMOJI_TRAILERS = "U+FE0E-U+FE0F {Emoji_Modifier} U+E0020-U+E007F"


class DeleteIdleJoiners(ContextStep):
    """Delete those of `joiners` that are not meaningful in the sense of arabicwer-spec-1."""

    def __init__(self, joiners: CharSet) -> None:
        self.triggers = joiners

    def apply(self, text: str) -> str:
        after_virama = _carry(text, _virama)
        after_emoji = _carry(text, _emoji)
        joins_forward = _carry(text, lambda char: _joins(_letters(char)[-1:], "{Joining_D} {Joining_L} {Joining_C}"))
        joins_back = _carry(text[::-1], lambda char: _joins(_letters(char)[:1], "{Joining_D} {Joining_R} {Joining_C}"))[
            ::-1
        ]

        def meaningful(at: int, joiner: str) -> bool:
            if joiner == NON_JOINER:
                return after_virama[at] or (joins_forward[at] and joins_back[at])
            return after_virama[at] or (after_emoji[at] and at + 1 < len(text) and _pictographic(text[at + 1]))

        return "".join(char for at, char in enumerate(text) if char not in self.triggers or meaningful(at, char))


def _carry(text: str, verdict: Callable[[str], bool | None]) -> list[bool]:
    """For each position, the last verdict given before it. A verdict of None skips the character."""
    verdicts = {char: verdict(char) for char in set(text)}
    carried, last = [], False
    for char in text:
        carried.append(last)
        new = verdicts[char]
        if new is not None:
            last = new
    return carried


def _virama(char: str) -> bool | None:
    if unicode.COMBINING_CLASS.get(char) == _VIRAMA_CLASS:
        return True
    return None if char in unicode.MARKS else False


def _pictographic(char: str) -> bool:
    return char in characters("{Extended_Pictographic}")


def _emoji(char: str) -> bool | None:
    return None if char in characters(_EMOJI_TRAILERS) else _pictographic(char)


def _letters(char: str) -> list[str]:
    """The characters that joining sees in `char`: a presentation form counts as what it stands for."""
    spelled = unicode.normalize("NFKC", char) if char in characters(_PRESENTATION_FORMS) else char
    return [letter for letter in spelled if letter not in characters(_UNSEEN_BY_JOINING)]


def _joins(nearest: Iterable[str], joining_types: str) -> bool | None:
    return next((letter in characters(joining_types) for letter in nearest), None)
