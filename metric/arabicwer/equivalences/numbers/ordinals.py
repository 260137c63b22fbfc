"""Ordinals. They equal a numeral, and never each other or a cardinal word: those are other words."""

from collections.abc import Iterator

from arabicwer.equivalences.numbers.line import Line
from arabicwer.equivalences.numbers.meanings import Amount, Reading
from arabicwer.text.numbers.tokens import is_digits
from arabicwer.text.numbers.vocabulary import TENS, UNITS

_OWN_ORDINALS = TENS | {100, 1000}
"""In Arabic, the ordinals of these are the cardinals with the article."""


def ordinal_words(line: Line, cardinals: list[list[Amount]], at: int) -> list[Amount]:
    """The ordinals that start at a token, other than those made with an ending."""
    found = [Amount(value, at + 1) for value in line.values(at, "ordinal")]
    if line.has_article(at) and not is_digits(line.tokens[at].stem):
        found += [amount for amount in cardinals[at][:1] if amount.value in _OWN_ORDINALS]
    if found and found[0].value in UNITS:
        unit = found[0].value
        if line.bare(at + 1) in line.lexicon.vocabulary["teen"]:
            found.append(Amount(unit + 10, at + 2))
        elif line.is_linked(at + 1):
            found += [Amount(unit + tens.value, tens.end) for tens in cardinals[at + 1][:1] if tens.value in TENS]
    if found and (after := line.past(found[-1].end, "after")) > found[-1].end:  # "the fifth after the hundred"
        small = found[-1].value
        found += [Amount(small + big.value, big.end) for big in cardinals[after] if big.value and not big.value % 100]
    return found


def ordinals(line: Line, cardinals: list[list[Amount]], at: int) -> Iterator[Reading]:
    """الخامس as 5 or الـ5, and پانچواں as 5واں. An ending shows the gender, so it is part of the meaning."""
    for value, end, _, _ in ordinal_words(line, cardinals, at):
        if line.has_article(at):
            for keeps_article in (True, False):
                yield Reading(at, end, ("numeral", value), "ordinals", sure=False, keeps_article=keeps_article)
        for gender in {gender for genders in line.lexicon.terms["ending"].values() for gender in genders}:
            yield Reading(at, end, ("ordinal", value, gender), "ordinals", sure=False, keeps_article=False)
    for count in cardinals[at]:
        in_digits = is_digits(line.tokens[count.end - 1].stem)
        for end, gender in line.terms(count.end, "ending"):
            yield Reading(at, end, ("ordinal", count.value, gender), "ordinals", sure=in_digits, keeps_article=False)
