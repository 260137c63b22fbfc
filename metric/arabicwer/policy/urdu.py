"""Guards for Urdu: telling it from Arabic, and keeping a policy from merging letters that tell its words apart."""

import re
from collections.abc import Callable, Sequence

from arabicwer.errors import PolicyError
from arabicwer.text import unicode

PROTECTED = "آؤئٹپچڈڑژکگںھہۂیۑےۓ"
_OTHER_LETTERS = "ابتثجحخدذرزسشصضطظعغفقلمنوء"
_POSITIONS = {"at the start of a word": "{}اب", "inside a word": "ب{}اب", "at the end of a word": "باب{}"}
_NO_CONTRAST = {"at the start of a word": "ھںےۓ", "inside a word": "ںےۓ", "at the end of a word": "ۂئ"}
"""No word starts with aspiration; ں and ے only end words; a final hamza is the izafat, which writers may omit."""
_RESPELLED = {"ۓ": "ئے"}

_MAYBE_URDU = re.compile("[ٹڈڑںھہۂےۓ\ufb66-\ufbb1]")
_ONLY_URDU = re.compile("[ٹڈڑںہۂےۓ]|[بپتجچدکگ]ھ")
_URDU_OR_PERSIAN = re.compile("[ٹڈڑںھہۂےۓپچژکگی]")
_ONLY_ARABIC = re.compile("[ةيكهىأإ]|^[وبف]?ال...")
_ARABIC_SCRIPT = re.compile("[ء-يٱ-ۓ]")
_SAMPLE_TEXTS, _SAMPLE_WORDS = 128, 2000


def check_contrasts(words: Callable[[str], list[str]]) -> None:
    """Run each letter through a policy in each position, and refuse the policy if a protected one is lost."""
    for position, frame in _POSITIONS.items():
        for letter in PROTECTED + _OTHER_LETTERS:
            result = "".join(words(frame.format(letter)))
            if result in (frame.format(letter), frame.format(_RESPELLED.get(letter, letter))):
                continue
            lost = letter in PROTECTED and letter not in _NO_CONTRAST[position]
            if letter in PROTECTED and not lost:
                continue
            if lost or result in (frame.format(protected) for protected in PROTECTED):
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
    certain, likely, arabic = (
        sum(map(bool, map(sign.search, words))) for sign in (_ONLY_URDU, _URDU_OR_PERSIAN, _ONLY_ARABIC)
    )
    return certain > len(words) / 10 and likely > len(words) / 3 and (likely > arabic or certain > len(words) / 2)
