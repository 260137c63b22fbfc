"""The number rule of spoken-2 and spoken-3, as docs/spoken.md describes it.

The package reads forwards from each token. This tries every stretch of a text against a grammar of whole phrases.
"""

from functools import cache
from itertools import product

import regex

from .number_amounts import DIGIT, MINUS, POINT
from .number_meanings import LONGEST, Grammar
from .numbers import WORD_START
from .sides import ZERO_WIDTH, Edge, Side, is_punctuated

STAND_INS = {".": POINT, "-": MINUS, "%": "\ue003", "$": "\ue004"}
JOINTS = {"/": "\ue005", ":": "\ue006"}


def protect_joints(text: str) -> str:
    """A slash or a colon that touches two digits."""
    for mark, stand_in in JOINTS.items():
        text = regex.sub(rf"(?<={DIGIT})\p{{Cf}}*{mark}\p{{Cf}}*(?={DIGIT})", stand_in, text)
    return text


def restore_joints(text: str) -> str:
    return text.translate({ord(stand_in): mark for mark, stand_in in JOINTS.items()})


def protect_numerals(text: str) -> str:
    """Before the base policy's steps."""
    start = rf"{WORD_START}\p{{Cf}}*"
    text = regex.sub(rf"(?<={DIGIT})['`´‘’](?={DIGIT})", " ", text)
    text = regex.sub(rf"(?<={start})[-\u2212](?=\p{{Cf}}*\$?[.٫]?[%٪]?{DIGIT})", MINUS, text)
    text = regex.sub(rf"(?<={start}{MINUS}?)\$(?=[.٫]?{DIGIT})|(?<={DIGIT})\$(?!\w)", STAND_INS["$"], text)
    numeral = rf"(?:(?<={start}[{MINUS}\ue004]*)[.٫])?{DIGIT}+(?:[.٫]{DIGIT}+)*"
    text = regex.sub(numeral, lambda run: regex.sub(r"^([^.٫]*)[.٫]([^.٫]*)$", rf"\1{POINT}\2", run[0]), text)
    text = regex.sub(rf"(?<={DIGIT})\p{{Cf}}*[%٪]", "\ue003 ", text)
    return regex.sub(rf"({MINUS}?)[%٪]({DIGIT}+(?:{POINT}{DIGIT}+)?)", " \\1\\2\ue003 ", text)


def restore_numerals(text: str) -> str:
    """After them."""
    return text.translate({ord(stand_in): sign for sign, stand_in in STAND_INS.items()})


grammar = cache(Grammar)


def itemized(side: Side, language: Grammar) -> list[tuple[str, int | None]]:
    """The items of a text, each with the index of its word. A mark has none, unless it is a percent or dollar sign."""
    found, words = [], [*side.words, ""]
    for at, (word, written) in enumerate(zip(words, side.gaps, strict=True)):
        before = words[at - 1]
        gap = written.replace("٪", "%").removesuffix(word[:1])
        signs = [sign for sign in "%$" if sign in gap and sign not in before + word]
        trails = not word[:1].isdigit() or (before[-1:].isdigit() and not gap.endswith(tuple(signs)))
        gap = regex.sub("[%$]", "", gap)
        found += [(sign, at - 1) for sign in signs if trails and at]
        if gap.strip(f"[]{ZERO_WIDTH}").strip() and not (gap == "-" and before in language.prefixes):
            found.append((gap, None))
        is_eleven = words[at : at + 2] == ["واحد", "عشر"]  # without its hamza, "and eleven" begins like "one"
        found += [(sign, at) for sign in signs if not trails]
        found += [(item, at) for item in (["و", "احد"] if is_eleven else language.items(word)) if word]
    return [*found, ("", None), ("", None)]


def readings(side: Side, language: Grammar) -> set:
    found = set()
    placed = itemized(side, language)
    items = tuple(item for item, _ in placed)
    for start, stop in product(range(len(items)), repeat=2):
        first, last = placed[start][1], placed[stop - 1][1]
        if not 0 < stop - start <= LONGEST or first is None or last is None:
            continue
        lead = "".join(item for item, word in placed[:start] if word == first)
        tail = "".join(item for item, word in placed[stop:] if word == last)
        if not regex.fullmatch(r"\p{Arabic}* [\p{L}]*", f"{lead} {tail}"):
            continue
        for meaning, sure, keeps_article in language.meanings(items, start, stop):
            own = lead if keeps_article else regex.sub("ال$|(?<=ل)ل$", "", lead)
            for wider, further in product(range(max(first - 2, 0), first + 1), (last + 1, last + 2)):
                inner_gaps = side.gaps[wider + 1 : first + 1] + side.gaps[last + 1 : further]
                if further <= len(side.words) and not any(map(is_punctuated, inner_gaps)):
                    key = (
                        "".join(side.words[wider:first]) + own,
                        meaning,
                        tail + "".join(side.words[last + 1 : further]),
                    )
                    found.add((wider, further, key, sure, (wider, further) != (first, last + 1)))
    return found


def numbers(ref: Side, hyp: Side, language: str, version: int = 3) -> set[Edge]:
    """Two runs are equal if they share a reading that one of them is sure of. One may take in the words beside it."""
    ours, theirs = (readings(side, grammar(language, side.normalize, version)) for side in (ref, hyp))
    return {
        (i, j, end_i, end_j)
        for i, end_i, key, sure, widened in ours
        for j, end_j, their_key, also_sure, also_widened in theirs
        if key == their_key and (sure or also_sure) and not (widened and also_widened)
        if ref.words[i:end_i] != hyp.words[j:end_j]
    }
