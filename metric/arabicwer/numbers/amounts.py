"""The amounts that start at a token: every one, and not only the longest.

Cardinals have their signs and decimal points. Fractions stand alone, of a scale, or after a whole number. Ordinals
equal a numeral, and never each other or a cardinal word: those are other words.
"""

import decimal
import re
from collections.abc import Container, Iterator
from decimal import Decimal
from fractions import Fraction

from arabicwer.numbers.grammar import EXACT, Number, Reader
from arabicwer.numbers.lexicon import Lexicon, Value, simplified
from arabicwer.numbers.line import YEARS, YEARS_APART, Amount, Line, Reading
from arabicwer.numbers.numerals import NUMERAL
from arabicwer.numbers.tokens import Token, is_digits
from arabicwer.numbers.vocabulary import TENS, UNITS

MAX_NUMBER_TOKENS = 48
"""Tokens in one number. The longest below a quadrillion has under half as many."""

_COMMAS = (",", "،")
_GROUPING = (",", "٬", ".")
"""Marks that can only group digits. The Arabic comma and the space also part the items of a list."""
_GROUPED = re.compile(NUMERAL)
_SPACED = re.compile(r"(?!([0-9]{2})[0-9] \1[0-9]$|.00 [1-9]00$)[1-9][0-9]{0,2}( [0-9]{3})+")
"""Thousands set apart by spaces. Neighbours such as 101 102 and 100 200 are more likely a list."""

_SLASHES = ("/", "\N{FRACTION SLASH}")
_HALF = Fraction(1, 2)
"""No more is taken away, so in إلا ثلثا the word is a third and not two thirds."""
_DECIMAL_DENOMINATORS = (10, 100, 1000)
_SMALLEST_SHARED_SCALE = 1000
"""A thousand and a half is 1,500, but a hundred and a half is 100.5."""
_OWN_ORDINALS = TENS | {100, 1000}
"""In Arabic, the ordinals of these are the cardinals with the article."""
_RECENT_YEARS = frozenset(range(1901, 2100)) - {2000}
"""Taken for years even without a word for "year". Round counts, as in 1500 million, are not."""


class _Reader(Reader):
    """The grammar that rewrites numbers, and the readings that are too doubtful for a rewrite to commit to."""

    def __init__(self, lexicon: Lexicon, tokens: list[Token]) -> None:
        super().__init__(lexicon.vocabulary, [*tokens, Token("", "")])
        self.adds = lexicon.terms["adds"]

    def read(self, at: int) -> Number | None:
        return self._signed(at)

    def _opening(self, at: int, limit: Decimal) -> Number | None:
        stem = self.tokens[at].stem
        if is_digits(stem):
            return self._numeral(at) or super()._opening(at, limit)
        if stem not in self.adds:
            return super()._opening(at, limit)
        # Urdu says "and a half" or "less a quarter" first, and a scale multiplies the sum.
        count = super()._opening(at + 1, Decimal(100)) if self._bare(at + 1) else None
        if not count or count.value % 1 or not 0 < count.value < 100:
            return None
        added = self.adds[stem][0]
        return Number(count.value + Decimal(str(added.numerator / added.denominator)), count.end)

    def _numeral(self, at: int) -> Number | None:
        """Digits in groups, or with a decimal comma."""
        written, end, found = self.tokens[at].stem, at + 1, None
        while True:
            mark = self._bare(end) if self._bare(end) in (*_COMMAS, *_GROUPING) else ""
            group = self._bare(end + len(mark))
            if not is_digits(group):
                break
            written, end = written + (mark or " ") + group, end + len(mark) + 1
            numeral = _GROUPED.fullmatch(written)
            if (numeral and not numeral[2]) or _SPACED.fullmatch(written):
                found = Number(Decimal(re.sub("[^0-9]", "", written)), end)
        if not found and re.fullmatch("(0|[1-9][0-9]*)[,،][0-9]{1,2}", written):
            return Number(Decimal(re.sub("[,،]", ".", written)), end)
        return found

    def _is_linked(self, head: Number, rest: Number) -> bool:
        """Dialects also leave out every "and", most of all in years: ألفين تسعتاشر."""
        return super()._is_linked(head, rest) or not is_digits(self.tokens[head.end].stem)


def cardinals(line: Line, on: Container[str]) -> list[list[Amount]]:
    """For each token, the cardinals that start there, the longest last. Only those of the kinds that are `on`."""
    found: list[list[Amount]] = [[] for _ in line.tokens]
    vocabulary = line.lexicon.vocabulary
    taken = 0
    with decimal.localcontext(EXACT):
        for at in range(len(line)):
            if at < taken and _is_bound(line, at):
                continue
            amounts = [amount for amount in _starting(line, at) if not _is_other_word(line, at, amount)]
            if YEARS_APART in on:
                amounts = _up_to_a_year(line, at, amounts)
            found[at] = [amount for amount in amounts if amount.kind in on]
            taken = max(taken, amounts[-1].end if amounts else 0)
            if line.values(at, "ordinal") and not amounts and line.bare(at + 1) in vocabulary["teen"]:
                taken = at + 2
    return found


def _starting(line: Line, at: int) -> list[Amount]:
    prefix, stem = line.tokens[at]
    if not (is_digits(stem) or line.lexicon.knows(prefix + stem) or line.lexicon.knows(stem)):
        return []
    before = min(at, 1)  # the grammar looks one token back, to tell "eight, nine, ten" from "eight, nineteen"
    longest = _Reader(line.lexicon, line.tokens[at - before : at + MAX_NUMBER_TOKENS]).read(before)
    if not longest:
        return []
    size = longest.end - before
    shorter = ((part, _Reader(line.lexicon, line.tokens[at : at + part]).read(0)) for part in range(1, size))
    whole = [(part, number) for part, number in shorter if number and number.end == part] + [(size, longest)]
    return [Amount(_value(number.value), at + part, _kind(line, at, at + part, number)) for part, number in whole]


def _up_to_a_year(line: Line, at: int, amounts: list[Amount]) -> list[Amount]:
    """Leave out those that run on from a year into a scale word: "in 2020, million" is not 2,020,000,000."""
    for count, amount in enumerate(amounts[:-1], 1):
        is_year = amount.value in _RECENT_YEARS or (amount.value in YEARS and line.terms(at - 1, "year"))
        scale = line.lexicon.vocabulary.value(line.bare(amount.end), "scale", "bound-scale")
        if is_year and scale and scale > amount.value:
            return amounts[:count]
    return amounts


def _value(value: Decimal) -> int | Fraction:
    return simplified(Fraction(value)) if value % 1 else int(value)


def _kind(line: Line, start: int, end: int, number: Number) -> str:
    vocabulary, stems = line.lexicon.vocabulary, [stem for _, stem in line.tokens[start:end]]
    if any(stem in line.lexicon.terms["adds"] or vocabulary["number"].get(stem, 0) % 1 for stem in stems):
        return "fractions"
    if stems[0] in vocabulary["minus"] or stems[0] in vocabulary["plus"]:
        return "signs"
    return "decimals" if number.value % 1 or any(stem in vocabulary["point"] for stem in stems) else "numbers"


def _is_bound(line: Line, at: int) -> bool:
    """Whether a token inside a number begins no number of its own: "four hundred" is not 4 and 100."""
    vocabulary, word = line.lexicon.vocabulary, line.bare(at)
    return word in vocabulary["teen"] or word in vocabulary["scale"] or line.bare(at - 1) in _GROUPING


def _is_other_word(line: Line, at: int, amount: Amount) -> bool:
    """Whether it is a weekday, or spells an ordinary word and neither counts something nor tells the hour."""
    if line.values(at, "weekday") and line.has_article(at):
        is_in_date = amount.value < 20 and line.terms(line.past(amount.end, "of"), "month")
        if is_in_date or (at and line.values(at - 1, "day")):
            return True
    if line.text(at, amount.end) not in line.lexicon.vocabulary["ordinary"] or (at and line.values(at - 1, "hour")):
        return False
    return not any(measure.form == "name" for _, measure in line.measures(amount.end))


class Fractions:
    """The fractions of a line, given its cardinals. With `signs`, they may be negative."""

    def __init__(self, line: Line, cardinals: list[list[Amount]], *, signs: bool) -> None:
        self.line, self.cardinals, self.signs = line, cardinals, signs
        roles = [line.lexicon.terms[role] for role in ("fraction", "denominator", "over", "of")]
        self.are_present = any(stem in words for _, stem in line.tokens for words in (*roles, _SLASHES))

    def amounts(self, at: int) -> Iterator[Amount]:
        """Every amount with a fraction that starts at a token."""
        if self.signs and self.line.tokens[at].stem in self.line.lexicon.vocabulary["minus"] and self.line.bare(at + 1):
            yield from (amount._replace(value=-amount.value) for amount in self._unsigned(at + 1))
        yield from self._unsigned(at)

    def _unsigned(self, at: int) -> Iterator[Amount]:
        for part in self.parts(at):
            yield part
            yield from self._scaled(part)
        for whole in self._counts(at):
            for mixed in self.with_part(whole.value, self.scale_before(whole.end), whole.end):
                yield mixed
                yield from self._scaled(mixed)

    def parts(self, at: int) -> Iterator[Amount]:
        """Plain fractions. A word such as نص has other meanings, so alone it is not sure."""
        line = self.line
        for value in line.values(at, "fraction"):
            sure = line.is_linked(at) or bool(line.measures(at + 1)) or not line.tokens[at].stem.isalpha()
            yield Amount(value, at + 1, "fractions", sure)
        for count in self._counts(at):
            if line.bare(count.end):
                for denominator in line.values(count.end, "denominator"):
                    if count.value < denominator:
                        yield Amount(Fraction(count.value, denominator), count.end + 1, "fractions")
            for below, joint in self._denominators(count.end):
                value = Fraction(count.value, below.value)
                is_plain = below.value in _DECIMAL_DENOMINATORS if joint == "of" else value.denominator == below.value
                if value < 1 and is_plain:
                    yield Amount(value, below.end, "fractions", sure=joint == "slash")

    def ratios(self, at: int) -> Iterator[Reading]:
        """3/4 and "three over four", whatever the numbers. Unreduced, as 5/10 may be a date or a mark."""
        for count in self._counts(at):
            for below, joint in self._denominators(count.end):
                yield Reading(at, below.end, ("ratio", count.value, below.value), "fractions", sure=joint == "slash")

    def with_part(self, whole: Value, scale: int, at: int) -> Iterator[Amount]:
        """A whole number with the "and a half" or "less a quarter" that starts at a token, as a share of `scale`."""
        line = self.line
        if not self.are_present:
            return
        after_less = line.past(at, "less")
        sign, start = (-1, after_less) if after_less > at else (1, at)
        for part in self.parts(start):
            in_digits = part.sure and not line.tokens[start].prefix and is_digits(line.tokens[at - 1].stem)
            if not (
                line.is_linked(start) or in_digits if sign > 0 else self._has_no_clitic(start) and part.value <= _HALF
            ):
                continue
            named = self._scale_at(part.end)
            if named and named <= scale:  # "three million and a half million"
                yield Amount(simplified(whole + sign * part.value * named), part.end + 1, "fractions")
            yield Amount(simplified(whole + sign * part.value * scale), part.end, "fractions")

    def scale_before(self, end: int) -> int:
        """What a fraction is a share of, after the number that ends at a token."""
        vocabulary = self.line.lexicon.vocabulary
        last = vocabulary.value(self.line.tokens[end - 1].stem, "number", "scale", "bound-scale") or 0
        return next((int(scale) for scale in vocabulary.scales if _SMALLEST_SHARED_SCALE <= scale <= last), 1)

    def _counts(self, at: int) -> Iterator[Amount]:
        return (count for count in self.cardinals[at] if count.kind == "numbers" and count.value)

    def _denominators(self, at: int) -> Iterator[tuple[Amount, str]]:
        """The number after a slash or a word for one, and which of these it was."""
        line = self.line
        joints = [(at + 1, "slash")] if line.bare(at) in _SLASHES else []
        joints += [(end, role) for role in ("over", "of") for end, _ in line.terms(at, role)]
        for end, joint in joints:
            yield from ((below, joint) for below in self._counts(end) if self._has_no_clitic(end))

    def _scaled(self, amount: Amount) -> Iterator[Amount]:
        scale = self._scale_at(amount.end)
        if scale and amount.value < scale:
            yield Amount(simplified(amount.value * scale), amount.end + 1, "fractions")

    def _scale_at(self, at: int) -> int:
        scale = self.line.lexicon.vocabulary.value(self.line.tokens[at].stem, "scale", "bound-scale")
        return int(scale) if scale and self._has_no_clitic(at) else 0

    def _has_no_clitic(self, at: int) -> bool:
        return self.line.tokens[at].prefix in ("", "ال")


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
    if found:
        after = line.past(found[-1].end, "after")
        if after > found[-1].end:  # "the fifth after the hundred"
            small = found[-1].value
            found += [
                Amount(small + big.value, big.end) for big in cardinals[after] if big.value and not big.value % 100
            ]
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
