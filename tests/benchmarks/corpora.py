"""Synthetic corpora drawn from wordfreq. Each call makes new strings, so no cache has seen them."""

import unicodedata
from functools import cache

import numpy as np
import wordfreq

MARKS = [chr(point) for point in range(0x064B, 0x0653)]
VOWELS = ["\u064e", "\u064e", "\u0650", "\u064f", "\u0652", "\u0651\u064e", ""]
FORMS = {unicodedata.normalize("NFKC", chr(point)): chr(point) for point in range(0xFE80, 0xFEFD)}
QURANIC = ["\u0670", "\u0653", "\u06e1", "\u06df", "\u06e2", "\u0640\u0670", "\u0640\u0654", "\u06e5"]
STRAYS = ["\u200f", "\ufffd", "\N{COMBINING ACUTE ACCENT}", "\N{MUSICAL NOTE}", "\N{NO-BREAK SPACE}", "\u200c", "♪"]
FOREIGN = ["fr", "tr", "vi", "ru", "hi", "fa", "he", "ko", "zh", "ja"]
"""The languages that multilingual recognisers drift into."""


@cache
def vocabulary(language):
    frequencies = wordfreq.get_frequency_dict(language, "small" if language in FOREIGN else "best")
    words = list(frequencies)[: 5_000 if language in FOREIGN else None]
    weights = np.cumsum([frequencies[word] for word in words])
    return np.array(words, object), weights / weights[-1]


def draw(rng, language, size):
    words, weights = vocabulary(language)
    return words[weights.searchsorted(rng.random(size))]


def respelled(rng, words, kind):
    """The words as a reference of this kind spells them. Each word has one spelling throughout."""

    def vocalised(word):
        vowels = rng.integers(len(VOWELS), size=len(word))
        return "".join(letter + VOWELS[vowel] for letter, vowel in zip(word, vowels, strict=True))

    def quranic(word):
        spelled = vocalised(word).replace("ال", "ٱل")
        return spelled + QURANIC[rng.integers(len(QURANIC))] if rng.random() < 0.3 else spelled

    def pdf(word):
        return "".join(FORMS.get(letter, letter) for letter in word.replace("لا", FORMS["لا"]))

    if not (spell := {"vocalised": vocalised, "Quranic": quranic, "PDF": pdf}.get(kind)):
        return words.copy()
    spellings = {word: spell(word) for word in dict.fromkeys(words)}
    return np.array([spellings[word] for word in words], object)


def append(rng, words, share, endings):
    chosen = rng.random(len(words)) < share
    words[chosen] += rng.choice(np.array(endings, object), chosen.sum())


def derailed(rng, text):
    """What a recogniser writes when it loses its way: a loop of words, a loop of letters, or another language."""
    words, way = text.split(), rng.random()
    if way < 0.4:
        return " ".join(words[:5] + words[-3:] * rng.integers(10, 70))
    if way < 0.5:
        return text + text[-2:] * rng.integers(20, 200)
    language = rng.choice(FOREIGN)
    return ("" if language in ("zh", "ja") else " ").join(draw(rng, language, len(words)))


def corpus(kind, pairs, seed, words=20):
    """Pairs of about `words` words with 20% word errors; 8% of reference words have a mark and 10% punctuation."""
    rng = np.random.default_rng(seed)
    language = "ur" if kind == "Urdu" else "ar"
    words = 6 if kind == "short" else words
    sizes = rng.integers(words // 2, words * 3 // 2 + 1, pairs) if words < 100 else np.full(pairs, words)
    if kind == "long among short":
        sizes[:: max(pairs // 4, 2)] = min(5_000, pairs * 10)
    total = sizes.sum()
    hyps = draw(rng, language, total)
    english = rng.random(total) < (0.3 if kind == "code-switched" else 0)
    hyps[english] = draw(rng, "en", english.sum())
    refs = respelled(rng, hyps, kind)
    capitals = english & (rng.random(total) < 0.3)
    refs[capitals] = [word.capitalize() for word in refs[capitals]]
    append(rng, refs, 0.08, MARKS)
    append(rng, refs, 0.10, list("،۔؟" if kind == "Urdu" else "،.؟!"))

    fate = rng.random(total) / {"80% errors": 0.8, "code-switched": 0.4}.get(kind, 0.2)
    others = draw(rng, language, total)
    hyps[fate < 0.6] = others[fate < 0.6]
    hyps[(fate >= 0.6) & (fate < 0.8)] = ""
    inserted = (fate >= 0.8) & (fate < 1)
    hyps[inserted] += " " + others[inserted]
    append(rng, hyps, 0.002 if kind == "code-switched" else 0, STRAYS)

    spans = list(zip((sizes.cumsum() - sizes).tolist(), sizes.cumsum().tolist(), strict=True))
    refs, hyps = refs.tolist(), hyps.tolist()
    hypotheses = [" ".join(filter(None, hyps[a:b])) for a, b in spans]
    if kind == "looping":
        hypotheses[::10] = [" ".join(text.split()[:5] + text.split()[5:8] * 70) for text in hypotheses[::10]]
    if kind == "code-switched":
        hypotheses[::25] = [derailed(rng, text) for text in hypotheses[::25]]
    return [" ".join(refs[a:b]) for a, b in spans], hypotheses


KINDS = [
    "Arabic",
    "short",
    "vocalised",
    "Quranic",
    "code-switched",
    "Urdu",
    "PDF",
    "80% errors",
    "looping",
    "long among short",
]
