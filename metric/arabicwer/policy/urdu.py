"""Guards for Urdu: telling it from Arabic, and keeping a policy from merging letters that tell its words apart."""

import itertools
import re
from collections.abc import Callable, Sequence

from arabicwer.errors import PolicyError
from arabicwer.text import unicode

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

_MAYBE_URDU = re.compile("[ٹڈڑںھہۂےۓ\ufb66-\ufbb1]")
_ONLY_URDU = re.compile("[ٹڈڑںہۂےۓ]")
_ASPIRATE = re.compile("[بپتجچدکگ]ھ")
_URDU_OR_PERSIAN = re.compile("[ٹڈڑںھہۂےۓپچژکگی]")
_ONLY_ARABIC = re.compile("[ةيكهىأإ]|^[وبف]?ال...")
_ARABIC_SCRIPT = re.compile("[ء-يٱ-ۓ]")
_SAMPLE_TEXTS, _SAMPLE_WORDS = 128, 2000


def check_contrasts(words: Callable[[str], list[str]]) -> None:
    """Run each letter through a policy in each position, and refuse the policy if a protected one is lost."""
    for position, (frames, free) in _POSITIONS.items():
        for frame, letter in itertools.product(frames, PROTECTED + _OTHER_LETTERS):
            result = "".join(words(frame.format(letter)))
            if letter in free or result in map(frame.format, (letter, *_RESPELLED.get(letter, ()))):
                continue
            if letter in PROTECTED or result in map(frame.format, PROTECTED):
                raise PolicyError(
                    f"steps: an Urdu policy must keep the letters {' '.join(PROTECTED)} apart, but {position} "
                    f"{letter} (U+{ord(letter):04X}) is merged or deleted: {frame.format(letter)} becomes {result!r}"
                )


def is_plainly_urdu(texts: Sequence[str]) -> bool:
    """Judge by an even sample: Urdu's own letters must be common, and outweigh the signs of Arabic."""
    sample = texts[0] if len(texts) == 1 else " ".join(texts[:: len(texts) // _SAMPLE_TEXTS + 1])
    if not _MAYBE_URDU.search(sample):
        return False
    words = sample.split()
    words = unicode.normalize("NFKC", " ".join(words[:: len(words) // _SAMPLE_WORDS + 1])).split()
    words = list(filter(_ARABIC_SCRIPT.search, words))
    signs = _ONLY_URDU, _ASPIRATE, _URDU_OR_PERSIAN, _ONLY_ARABIC
    certain, aspirated, likely, arabic = (sum(map(bool, map(sign.search, words))) for sign in signs)
    certain += 0 if arabic else aspirated  # Arabic copied from a PDF often has ھ for ه
    return certain > len(words) / 10 and likely > len(words) / 3 and (likely > arabic or certain > len(words) / 2)
