"""Synthetic corpora drawn from wordfreq. Each call makes new strings, so no cache has seen them."""

import unicodedata
from functools import cache

import numpy as np
import wordfreq

MARKS = [chr(point) for point in range(0x064B, 0x0653)]
VOWELS = ["\u064e", "\u064e", "\u0650", "\u064f", "\u0652", "\u0651\u064e", ""]
FORMS = {unicodedata.normalize("NFKC", chr(point)): chr(point) for point in range(0xFE80, 0xFEFD)}


@cache
def vocabulary(language):
    frequencies = wordfreq.get_frequency_dict(language)
    words = list(frequencies)[:100_000]
    weights = np.cumsum([frequencies[word] for word in words])
    return np.array(words, object), weights / weights[-1]


@cache
def respelled(style):
    """The Arabic vocabulary, fully vocalised or in the presentation forms that come out of PDFs."""
    rng = np.random.default_rng(0)
    words = vocabulary("ar")[0]
    if style == "pdf":
        return np.array(["".join(FORMS.get(c, c) for c in w.replace("لا", FORMS["لا"])) for w in words], object)
    vowels = iter(rng.choice(np.array(VOWELS, object), sum(map(len, words))))
    return np.array(["".join(letter + next(vowels) for letter in word) for word in words], object)


def draw(rng, language, size):
    return vocabulary(language)[1].searchsorted(rng.random(size))


def corpus(kind, pairs, seed, words=20):
    """Pairs of about `words` words with 20% word errors; 8% of reference words have a mark and 10% punctuation."""
    rng = np.random.default_rng(seed)
    language = "ur" if kind == "urdu" else "ar"
    sizes = rng.integers(words // 2, words * 3 // 2 + 1, pairs) if words < 100 else np.full(pairs, words)
    if kind == "long among short":
        sizes[:: max(pairs // 4, 2)] = min(5_000, pairs * 10)
    total = sizes.sum()
    ranks = draw(rng, language, total)
    heard = vocabulary(language)[0][ranks]
    if kind == "code-switched":
        english = rng.random(total) < 0.3
        heard[english] = vocabulary("en")[0][draw(rng, "en", english.sum())]
    said = respelled(kind)[ranks] if kind in ("vocalised", "pdf") else heard.copy()
    if kind == "code-switched":
        capitals = english & (rng.random(total) < 0.3)
        said[capitals] = [word.capitalize() for word in said[capitals]]
    for share, endings in ((0.08, MARKS), (0.10, list("،۔؟" if kind == "urdu" else "،.؟!"))):
        chosen = rng.random(total) < share
        said[chosen] += rng.choice(np.array(endings, object), chosen.sum())

    fate = rng.random(total) / (0.8 if kind == "80% errors" else 0.2)
    others = vocabulary(language)[0][draw(rng, language, total)]
    heard[fate < 0.6] = others[fate < 0.6]
    heard[(fate >= 0.6) & (fate < 0.8)] = ""
    inserted = (fate >= 0.8) & (fate < 1)
    heard[inserted] += " " + others[inserted]

    spans = list(zip((sizes.cumsum() - sizes).tolist(), sizes.cumsum().tolist(), strict=True))
    said, heard = said.tolist(), heard.tolist()
    hypotheses = [" ".join(filter(None, heard[a:b])) for a, b in spans]
    if kind == "looping":
        hypotheses[::10] = [" ".join(text.split()[:5] + text.split()[5:8] * 70) for text in hypotheses[::10]]
    return [" ".join(said[a:b]) for a, b in spans], hypotheses


KINDS = ["arabic", "vocalised", "code-switched", "urdu", "pdf", "80% errors", "looping", "long among short"]
