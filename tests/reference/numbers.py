"""Numbers by value, as policies/VERSIONS.md describes them.

A reader takes a list of words and returns a value with the words that are left, or None.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import regex

COMMA = "[,\u060c\u066c\xa0\u2009\u202f]"
POINT = "[.\u066b]"
PERCENT = "[%\u066a]"
WORD_START = r"(?<![^\s(\[{«“\":=,،؛])"

WESTERN = rf"[1-9][0-9]{{0,2}}(?:{COMMA}[0-9]{{3}})+"
SOUTH_ASIAN = rf"[1-9][0-9]?(?:{COMMA}[0-9]{{2}})+{COMMA}[0-9]{{3}}"
DOTTED = r"[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,}"


def spell_signs(text: str, point: str, minus: str, percent: str) -> str:
    """Drop digit grouping and write signs as words, so that removing punctuation changes no value."""

    def digits(run: str) -> str:
        if regex.fullmatch(DOTTED, run):
            return run.replace(".", "")
        if regex.fullmatch(f"(?:{WESTERN}|{SOUTH_ASIAN})(?:{POINT}[0-9]+)?", run):
            run = regex.sub(COMMA, "", run)
        pieces = [regex.split(POINT, piece) for piece in regex.split(COMMA, run)]
        return " ".join((f" {point} " if len(piece) == 2 else " ").join(piece) for piece in pieces)

    def numeral(match: regex.Match) -> str:
        if regex.fullmatch("[0-9]+", match[0]):
            return match[0]
        sign = minus if match["sign"] in ("-", "\u2212") else ""
        run = "0." + match["run"] if match["bare"] else match["run"]
        return f" {sign} {digits(run)} {percent if match['percent'] else ''} "

    start = rf"(?:{WORD_START}(?P<sign>[-\u2212+])?(?P<bare>{POINT})?)?"
    run = rf"(?P<run>[0-9]+(?:(?:{POINT}|{COMMA})[0-9]+)*)"
    text = regex.sub(rf"{start}(?P<percent>(?<![0-9]){PERCENT})?{run}", numeral, text)
    return regex.sub(PERCENT, f" {percent} ", text)


@dataclass(frozen=True)
class Word:
    text: str
    prefix: str = ""
    stem: str = ""  # digits, or a row of the table without its spaces; empty in any other word
    after_eight: bool = False


END = Word("")
FOLLOWERS = ("teen", "bound-scale", "point")


def first(words: list[Word]) -> Word:
    return words[0] if words else END


def is_digits(text: str) -> bool:
    return text.isascii() and text.isdigit()


def decimal_text(value: Fraction) -> str:
    places = 0
    while (value * 10**places).denominator > 1:
        places += 1
    digits = str(abs(value) * 10**places).zfill(places + 1)
    return ("-" if value < 0 else "") + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


class Reader:
    def __init__(self, rows: list[tuple[str, str, str]], names: bool):
        self.rows = [(word.replace(" ", ""), role, Fraction(value or 0)) for word, role, value in rows]
        self.values = {(word, role): value for word, role, value in self.rows}
        self.links = {word for word, role, _ in self.rows if role == "and"}
        self.prefixes = self.links | {word for word, role, _ in self.rows if role == "prefix"}
        self.stems = {word for word, role, _ in self.rows if role not in ("and", "prefix", "ordinary")}
        self.openers = self.stems & {word for word, role, _ in self.rows if role not in FOLLOWERS}
        self.phrases = {word for word, _, _ in rows if " " in word}
        self.percent = next(word for word, role, _ in self.rows if role == "percent") if names else "%"
        self.scales = sorted({value for _, role, value in self.rows if role.endswith("scale")})
        self.names = {value: word for word, role, value in self.rows[::-1] if names and role in ("number", "scale")}

    def has(self, word: Word, *roles: str) -> bool:
        return any((word.stem, role) in self.values for role in roles)

    def value(self, word: Word, *roles: str) -> Fraction | None:
        return next((self.values[word.stem, role] for role in roles if self.has(word, role)), None)

    def is_ordinary(self, word: Word) -> bool:
        return (word.text, "ordinary") in self.values

    # From text to words

    def prefix_of(self, text: str, stems: set[str]) -> str | None:
        options = ["", *sorted(self.prefixes, key=len)]
        return next((prefix for prefix in options if text.startswith(prefix) and text[len(prefix) :] in stems), None)

    def word(self, text: str) -> Word:
        if (match := regex.fullmatch("(.*?)([0-9]+)", text)) and match[1] in {"", *self.prefixes}:
            return Word(text, match[1], match[2])
        prefix = "" if text in self.stems else self.prefix_of(text, self.openers)
        if prefix is None:
            return Word(text)
        return Word(text, prefix, text[len(prefix) :])

    def unglue(self, text: str) -> list[Word]:
        """The word, or the two words that were run together in it."""
        if self.word(text).stem:
            return [self.word(text)]
        pairs = ([self.word(text[:cut]), self.word(text[cut:])] for cut in range(1, len(text)))
        return next((pair for pair in pairs if self.can_fuse(*pair)), [Word(text)])

    def can_fuse(self, one: Word, other: Word) -> bool:
        unit = self.value(one, "number", "bound") in range(1, 10)
        count = 0 < (self.value(one, "number") or 0) < (10 if self.links else 100)
        scale = self.value(other, "scale", "bound-scale")
        if other.prefix:
            return unit and not one.prefix and other.prefix == "و" and self.value(other, "number") in range(20, 100, 10)
        if self.has(other, "percent"):
            return not self.links and (count or self.has(one, "scale"))
        return (unit and self.has(other, "teen")) or bool(count and scale and (scale == 100 or not one.prefix))

    def words(self, texts: list[str]) -> list[Word]:
        closed = []
        while texts:
            size = 1 if self.prefix_of(" ".join(texts[:2]), self.phrases) is None else 2
            text, texts = "".join(texts[:size]), texts[size:]
            while closed and self.opens(head := self.unglue(text)[0]) and closed[-1] + head.prefix in self.prefixes:
                text = closed.pop() + text
            closed.append(text)
        words = [word for text in closed for word in self.unglue(text)]
        return [replace(word, after_eight=self.value(last, "number") == 8) for last, word in pairwise([END, *words])]

    def opens(self, word: Word) -> bool:
        return is_digits(word.stem) or word.stem in self.openers

    # From words to values

    def under_hundred(self, words: list[Word]):
        head, after = first(words), first(words[1:])
        if is_digits(head.stem):
            return None if regex.match("0.", head.stem) else (Fraction(head.stem), words[1:])
        value = self.value(head, "number", "bound")
        if value is None or value >= 100:
            return None
        if value in range(1, 10):
            counting = self.value(head, "number") == 1 or (head.after_eight and value == 9)
            if self.has(after, "teen") and not after.prefix and not counting:
                return value + 10, words[2:]
            if after.prefix in self.links and self.value(after, "number") in range(20, 100, 10):
                return value + self.value(after, "number"), words[2:]
        return (value, words[1:]) if self.has(head, "number") else None

    def multiplies(self, value: Fraction, word: Word) -> Fraction | None:
        scale = None if word.prefix else self.value(word, "scale", "bound-scale")
        return scale if scale and 0 < value < (10 if scale == 100 and self.links else scale) else None

    def whole(self, words: list[Word], scales: list[Fraction] | None = None):
        """A number that uses only these scales: a multiple of the largest, then a number in the others."""
        if scales == []:
            return self.under_hundred(words)
        *smaller, scale = scales or self.scales
        read = self.whole(words, smaller)
        if read:
            if self.multiplies(read[0], first(read[1])) != scale:
                return read
            value, left = read[0] * scale, read[1][1:]
            return (value, left) if read[0].denominator > 1 else self.add_rest(value, left, scale, smaller)

        head, left = first(words), words[1:]
        value = self.value(head, "number", "bound", "scale")
        if value is None or max((each for each in self.scales if each <= value), default=None) != scale:
            return None
        if not self.links and not self.has(head, "number", "bound"):
            return value, left
        read = self.add_rest(value, left, scale, smaller)
        return read if self.has(head, "number", "scale") or len(read[1]) < len(left) else None

    def add_rest(self, value: Fraction, words: list[Word], scale: Fraction, smaller: list[Fraction]):
        if first(words).prefix in {"", *self.links} and (read := self.whole(words, smaller)):
            rest, left = read
            linked = not self.links or any(word.prefix for word in words[: len(words) - len(left)])
            if linked and 0 < rest < scale and self.multiplies(rest, first(left)) != scale:
                return value + rest, left
        return value, words

    def fraction(self, words: list[Word]) -> tuple[str, list[Word]]:
        if is_digits(first(words).stem) and not first(words).prefix:
            return words[0].stem, words[1:]
        digits = ""
        while not first(words).prefix and not is_digits(first(words).stem):
            read = self.whole(words, [scale for scale in self.scales if scale < 1000])
            read = read or (None if digits else self.whole(words))
            if not read or read[0].denominator > 1 or (read[0] > 9 and digits.strip("0")):
                break
            digits, words = digits + str(read[0]), read[1]
            if read[0] > 9:
                break
        return digits, words

    def unsigned(self, words: list[Word]):
        if not (read := self.whole(words)):
            return None
        value, left = read
        if value.denominator == 1 and self.has(first(left), "point") and not left[0].prefix:
            digits, after = self.fraction(left[1:])
            if digits:
                value, left = value + Fraction(f"0.{digits}"), after
                while scale := self.multiplies(value, first(left)):
                    value, left = value * scale, left[1:]
        return value, left

    # From values to text

    def spell(self, value: Fraction, previous: str | None) -> str:
        """The name of a value, unless it would make another number with the number just before it."""
        name = self.names.get(value)
        if name and previous and ((name, "scale") in self.values or previous + name in self.stems):
            name = None
        return name or decimal_text(value)

    def __call__(self, text: str) -> str:
        words, written, previous = self.words(text.split()), [], None
        while words:
            head, number = words[0], None
            if self.has(head, "minus", "plus") and not first(words[1:]).prefix and (read := self.unsigned(words[1:])):
                number = self.spell(-read[0] if self.has(head, "minus") else read[0], previous)
                written += [head.prefix, number] if number[0] == "-" else [head.prefix + number]
            elif (read := self.unsigned(words)) and not (read[1] == words[1:] and self.is_ordinary(head)):
                number = self.spell(read[0], previous)
                written.append(head.prefix + number)
            else:
                written += [head.prefix, self.percent] if self.has(head, "percent") else [head.text]
            words, previous = read[1] if number else words[1:], number
        return " ".join(filter(None, written))
