"""Keep a policy for Urdu from merging letters that tell its words apart."""

import itertools
from collections.abc import Callable

from arabicwer.errors import PolicyError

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
