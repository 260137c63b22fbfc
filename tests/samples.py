"""Seeded random input that is meant to be awkward."""

import random

from arabicwer import conformance


def span(first, last):
    return [chr(point) for point in range(first, last + 1)]


LETTERS = list("اابتلمنهوويىةءأإآؤئٱ") + list("کیھہۂۀەےۓںٹ")
MARKS = span(0x064B, 0x0658) + list("\u0670\u0610\u0615\u06d6\u08f0\u0301\u0323\u0307\u094d\u0345\U00010efd\u0897")
INVISIBLE = list("\u200c\u200c\u200d\u200d\u200b\u200e\u061c\u00ad\ufeff\u2060\ufe0f\u0640\U000e0067\u034f")
SPACES = list("     \t\n\r\x0b\x1c\x1f\x85\xa0\u2000\u2028\u3000")
FORMS = list("\ufdf2\ufdfa\ufdfd\ufefb\ufef5\ufe70\ufe71\ufe8d\ufe91\ufeea\ufc5e\ufd3e\ufd40\ufb01\uff9e")
PUNCTUATION = list(".,،؛؟!-_'\"«»()[]<>#%٪٫٬}~+$")
OTHERS = list("aeAEIİΣσßÆé019٠٥۴²कか한\u1100\u1161\u11a8😀👩\U0001f3fd\U00010400\u212b\ua7cb\U00016d67\U000113c2")
INVALID = list("\0\x7f\ud800\udc00\ufffe\uffff\ufdd0\U0010ffff")
POOLS = [LETTERS, MARKS, INVISIBLE, SPACES, FORMS, PUNCTUATION, OTHERS, INVALID]


def text(rng: random.Random, longest=24):
    """Text from a few of the pools, so that both the table and the steps get their share."""
    pools = [LETTERS, [" "], *rng.sample([*POOLS, span(0x064B, 0x0652), None], rng.randint(0, 4))]
    chosen = rng.choices(pools, k=rng.randint(0, longest))
    return "".join(rng.choice(pool) if pool else chr(rng.randrange(0x110000)) for pool in chosen)


def edited(rng: random.Random, tokens, vocabulary, rate):
    result = []
    for token in tokens:
        if rng.random() >= rate:
            result.append(token)
        else:
            result += rng.choice([[], [rng.choice(vocabulary)], [token, rng.choice(vocabulary)]])
    return result


def word_pairs(rng: random.Random, count, vocabulary, sizes):
    """References and hypotheses, from nearly equal to unrelated."""
    references = [rng.choices(vocabulary, k=rng.choice(sizes)) for _ in range(count)]
    hypotheses = [
        edited(rng, words, vocabulary, rng.choice([0.05, 0.3, 0.9]))
        if rng.random() < 0.8
        else rng.choices(vocabulary, k=rng.choice(sizes))
        for words in references
    ]
    return [" ".join(words) for words in references], [" ".join(words) for words in hypotheses]


def awkward_pairs(seed):
    """Random pairs of words that rules join, split or erase, and then the fixtures."""
    rng = random.Random(seed)
    vocabulary = [text(rng, 5) for _ in range(30)] + [
        "و",
        "خمسة",
        "وعشرين",
        "25",
        "مئة",
        "ألف",
        "في",
        "المئة",
        "3.5",
        "،",
        "عبد",
        "الله",
        "عبدالله",
    ]
    references, hypotheses = word_pairs(rng, 400, [*vocabulary, "[موسيقى]", "اه"], range(8))
    plain = [case for case in conformance.cases(["raw"]) if "{" not in case.reference]
    return references + [case.reference for case in plain], hypotheses + [case.hypothesis for case in plain]
