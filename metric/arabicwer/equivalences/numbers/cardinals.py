"""Cardinals, with their signs and decimal points: every one that starts at a token, and not only the longest."""

import decimal
import re
from collections.abc import Container
from decimal import Decimal
from fractions import Fraction

from arabicwer.equivalences.numbers.lexicon import Lexicon, simplified
from arabicwer.equivalences.numbers.line import Line
from arabicwer.equivalences.numbers.meanings import Amount
from arabicwer.text.numbers.grammar import EXACT, Number, Reader
from arabicwer.text.numbers.numerals import NUMERAL
from arabicwer.text.numbers.tokens import Token, is_digits

LONGEST_NUMBER = 48
"""Tokens in one number. The longest below a quadrillion has under half as many."""

_COMMAS = (",", "،")
_GROUPING = (",", "٬", ".")
"""Marks that can only group digits. The Arabic comma and the space also part the items of a list."""
_GROUPED = re.compile(NUMERAL)
_SPACED = re.compile(r"(?!([0-9]{2})[0-9] \1[0-9]$|.00 [1-9]00$)[1-9][0-9]{0,2}( [0-9]{3})+")
"""Thousands set apart by spaces. Neighbours such as 101 102 and 100 200 are more likely a list."""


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
            if not is_digits(group := self._bare(end + len(mark))):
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
            found[at] = [amount for amount in amounts if amount.kind in on]
            taken = max(taken, amounts[-1].end if amounts else 0)
            if line.values(at, "ordinal") and not amounts and line.bare(at + 1) in vocabulary["teen"]:
                taken = at + 2
    return found


def _starting(line: Line, at: int) -> list[Amount]:
    prefix, stem = line.tokens[at]
    if not (is_digits(stem) or prefix + stem in line.lexicon.known or stem in line.lexicon.known):
        return []
    before = min(at, 1)  # the grammar looks one token back, to tell "eight, nine, ten" from "eight, nineteen"
    longest = _Reader(line.lexicon, line.tokens[at - before : at + LONGEST_NUMBER]).read(before)
    if not longest:
        return []
    size = longest.end - before
    shorter = ((part, _Reader(line.lexicon, line.tokens[at : at + part]).read(0)) for part in range(1, size))
    whole = [(part, number) for part, number in shorter if number and number.end == part] + [(size, longest)]
    return [Amount(_value(number.value), at + part, _kind(line, at, at + part, number)) for part, number in whole]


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
