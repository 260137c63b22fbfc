"""Cardinals, fractions and ordinals under spoken-2, as a grammar of whole phrases.

A phrase is a tuple of items: words, clitics, digits and marks. A reader gives the set of values of a whole phrase.
"""

from fractions import Fraction
from functools import cache
from itertools import product

import regex

from .numbers import DOTTED, SOUTH_ASIAN, WESTERN
from .sides import Normalize, rows

POINT, MINUS = "\ue001", "\ue002"
DIGIT = "[0-9٠-٩۰-۹\u0966-\u096f\uff10-\uff19]"


def splits(phrase, *readers):
    """The values of each way to cut a phrase into one part for each reader. A part may be empty."""
    if len(readers) == 1:
        return [(value,) for value in readers[0](phrase)]
    return [
        (value, *rest)
        for cut in range(len(phrase) + 1)
        for value in readers[0](phrase[:cut])
        for rest in splits(phrase[cut:], *readers[1:])
    ]


def maybe(reader):
    return lambda phrase: reader(phrase) if phrase else {None}


def mark(marks):
    return lambda phrase: (
        {phrase[0]} if len(phrase) == 1 and phrase[0].strip() and phrase[0].strip() in marks else set()
    )


def digits(pattern="[0-9]+"):
    return lambda phrase: {phrase[0]} if len(phrase) == 1 and regex.fullmatch(pattern, phrase[0]) else set()


class Amounts:
    def __init__(self, language: str, normalize: Normalize):
        def spelled(listed):
            return ["".join(normalize(word)) or word.strip() for word in listed.split(",") if word.strip()]

        self.language, self.roles, self.measures = language, {}, {}
        signs = [(POINT, "point", ""), (MINUS, "minus", ""), ("+", "plus", "")]
        for listed, role, value in rows(f"spoken-{language}-numbers") + rows(f"spoken-2-{language}-number-terms"):
            signs += [(word, role, value) for word in spelled(listed)]
        self.phrases = {" ".join(normalize(row[0])) for row in rows(f"spoken-{language}-numbers")}
        for word, role, value in signs:
            self.roles.setdefault(word, {}).setdefault(role, set()).add(Fraction(value or 0))
        for name, kind, *forms in rows(f"spoken-2-{language}-measures"):
            for form, listed in zip(("name", "dual", "symbol"), forms, strict=True):
                for word in spelled(listed):
                    self.measures.setdefault(word, []).append((name, kind, form))
        self.prefixes = [word for word, roles in self.roles.items() if "prefix" in roles]
        self.whole, self.cardinal, self.amount = cache(self.whole), cache(self.cardinal), cache(self.amount)

    def word(self, *roles):
        def values(phrase):
            found = self.roles.get("".join(phrase).replace(".", ""), {}) if phrase and phrase[-1] != "." else {}
            is_listed = len(phrase) == 1 or " ".join(phrase) in self.phrases or "number" not in roles
            return {value for role in roles for value in found.get(role, ()) if is_listed}

        return values

    def has(self, item, *roles):
        return bool(self.word(*roles)((item,)))

    def link(self, phrase):
        return {1} if "".join(phrase) in ("و", "وال") else set()

    def article(self, phrase):
        return {1} if phrase in ((), ("ال",)) else set()

    # From words to items

    def items(self, word):
        if regex.search(DIGIT, word):
            word = regex.sub(DIGIT, lambda digit: str(int(digit[0])), word)
            word = regex.sub(r"(?<![0-9.])([0-9]*)\.(?=[0-9]++(?!\.[0-9]))", lambda m: (m[1] or "0") + POINT, word)
            return regex.findall(r"[0-9]+|[\p{L}\p{No}]+|.", regex.sub("^-", MINUS, word))
        for prefix in ["", *sorted(self.prefixes, key=len)]:
            if word.startswith(prefix) and (stem := self.stems(word[len(prefix) :], bare=not prefix)):
                return [prefix, *stem] if prefix else stem
        return self.unglued(word) if self.language == "ur" else [word]

    def stems(self, text, bare):
        """A listed word, or a count and the next word of its number."""
        opening = (
            "number",
            "bound",
            "scale",
            "minus",
            "plus",
            "ordinal",
            "foreign",
            "fraction",
            "denominator",
            "hour",
            "day",
        )
        is_name = any(form != "symbol" for *_, form in self.measures.get(text, ()))
        if self.has(text, *opening) or is_name or (bare and {*self.roles.get(text, ())} - {"ordinary"}):
            return [text]
        for cut, link in product(range(2, len(text)), ("", "و")):
            parts = (text[:cut], *link, text[cut + len(link) :])
            if text[cut:].startswith(link) and self.has(parts[0], "number", "bound") and self.whole(parts):
                return list(parts)
        return []

    def unglued(self, word):
        def is_number(text):
            return (bool(self.stems(text, bare=False)) and text not in self.measures) or self.has(
                text, "adds", "percent"
            )

        for cut in range(len(word) - 2, 1, -1):
            number, rest = word[:cut], word[cut:]
            is_known = rest in self.measures or is_number(rest) or self.has(rest, "ending", "oclock")
            if is_number(number) and (is_known or regex.search("..[اآدڈذرڑزژوےں]$", number)):
                return [*self.items(number), *self.items(rest)]
        for cut in range(2, len(word) - 1):
            if is_number(word[cut:]) and word[cut - 1] in ("اآدڈذرڑزژوےں" if len(word) - cut > 2 else "ےں"):
                return [word[:cut], *self.items(word[cut:])]
        return [word]

    # Amounts

    def small(self, phrase):
        def units(part):
            return self.word("number", "bound")(part) & set(range(1, 10))

        found = {value for value in self.word("number")(phrase) if value < 100}
        found |= {
            unit + 10
            for unit, _ in splits(phrase, units, self.word("teen"))
            if unit > 1 or self.has(phrase[0], "bound")
        }
        found |= {
            unit + tens
            for unit, _, tens in splits(phrase, units, self.link, self.word("number"))
            if tens in range(20, 100, 10)
        }
        return found | {count + part for part, count in splits(phrase, self.word("adds"), self.count) if count < 100}

    def numeral(self, phrase):
        text = regex.sub("(?<=[0-9]) (?=[0-9])", "\xa0", regex.sub(" ([,،٬.]) ", r"\1", " ".join(phrase)))
        if regex.fullmatch("([0-9]{2})[0-9]\xa0\\1[0-9]|.00\xa0[1-9]00", text) or (
            "\xa0" in text and not regex.fullmatch(WESTERN, text)
        ):
            return set()
        if regex.fullmatch(f"0|[1-9][0-9]*|{WESTERN}|{SOUTH_ASIAN}|{DOTTED}", text):
            return {Fraction(regex.sub("[^0-9]", "", text))}
        return (
            {Fraction(regex.sub("[,،]", ".", text))}
            if regex.fullmatch("(0|[1-9][0-9]*)[,،][0-9]{1,2}", text)
            else set()
        )

    def whole(self, phrase, limit=10**18):
        found = self.small(phrase) | self.numeral(phrase)
        for cut in range(1, len(phrase) + 1):
            head, rest = phrase[:cut], phrase[cut:]
            alone = self.word("number", "scale", *(["bound"] if rest else []))(head)
            heads = [(value, self.scale_of(value)) for value in alone if value >= 100 and (self.prefixes or not rest)]
            for scale in self.word("scale", "bound-scale")(head[-1:]) if cut > 1 else ():
                most = 10 if scale == 100 and self.prefixes else scale
                heads += [(count * scale, scale) for count in self.whole(head[:-1], scale) if 0 < count < most]
            for value, scale in heads:
                if scale < limit and not rest:
                    found.add(value)
                elif scale < limit and not value % scale:
                    for link, less in splits(rest, maybe(self.link), lambda part, scale=scale: self.whole(part, scale)):
                        if 0 < less < scale and (link or not self.prefixes or not rest[0].isdigit()):
                            found.add(value + less)
        return found

    def scale_of(self, value):
        return max(scale for roles in self.roles.values() for scale in roles.get("scale", ()) if scale <= value)

    def count(self, phrase):
        return {value for value in self.whole(phrase) if value % 1 == 0 and value}

    def decimals(self, phrase):
        """Digits as written, or one by one, or zeros and then a number."""
        found = digits()(phrase) | {str(value) for value in self.count(phrase) if not phrase[0].isdigit()}
        for digit in self.word("number")(phrase[:1]) & set(range(10)):
            rests = self.decimals(phrase[1:]) if phrase[1:] else {""}
            found |= {f"{digit}{rest}" for rest in rests if not digit or len(rest) == len(phrase[1:])}
        return found

    def cardinal(self, phrase):
        found = set(self.whole(phrase))
        scale = maybe(self.word("scale", "bound-scale"))
        for whole, _, after, times in splits(phrase, self.whole, self.word("point"), self.decimals, scale):
            found.add((whole + Fraction(f"0.{after}")) * (times or 1))
        return found

    def part(self, phrase):
        """Plain fractions, each with whether it is sure."""
        found = {(value, not phrase[0].isalpha()) for value in self.word("fraction")(phrase)}
        found |= {(n / d, True) for n, d in splits(phrase, self.count, self.word("denominator")) if n < d}
        for (n, d), joint in self.ratio(phrase):
            if n < d and (d in (10, 100, 1000) if joint == "of" else (n / d).denominator == d):
                found.add((n / d, joint == "/"))
        return found

    def ratio(self, phrase):
        joints = {"/": mark("/\u2044"), "over": self.word("over"), "of": self.word("of")}
        return {
            ((n, d), name)
            for name, joint in joints.items()
            for n, _, d in splits(phrase, self.count, joint, self.count)
        }

    def and_part(self, phrase):
        """What "and a half" adds, or "less a quarter"."""
        found = {part for _, (part, _) in splits(phrase, self.link, self.part)}
        return found | {
            -part for _, _, (part, _) in splits(phrase, self.word("less"), self.article, self.part) if 2 * part <= 1
        }

    def share(self, item):
        value = max(self.word("number", "scale", "bound-scale")((item,)), default=0)
        return self.scale_of(value) if value >= 1000 else 1

    def amount(self, phrase):
        """Values, each with whether it is sure."""
        if len(phrase) > 1 and self.has(phrase[0], "minus"):
            return {(-value, sure) for value, sure in self.amount(phrase[1:])}
        scale = self.word("scale", "bound-scale")
        found = {(value, True) for value in self.cardinal(phrase)} | self.part(phrase)
        found |= {(part * times, True) for (part, _), _, times in splits(phrase, self.part, self.article, scale)}
        for cut in range(1, len(phrase)):
            share, rest = self.share(phrase[cut - 1]), phrase[cut:]
            for count in self.count(phrase[:cut]):
                found |= {(count + part * share, True) for part in self.and_part(rest)}
                found |= {(count + part, True) for part, sure in self.part(rest) if sure and phrase[cut - 1].isdigit()}
                for part, _, times in splits(rest, self.and_part, self.article, scale):
                    found.add((count + part * times if times <= share else (count + part * share) * times, True))
        return found

    def ordinal(self, phrase, article):
        first = self.word("ordinal")
        found = first(phrase) | {unit + 10 for unit, _ in splits(phrase, first, self.word("teen")) if unit < 10}
        found |= {
            unit + tens
            for unit, _, tens in splits(phrase, first, self.link, self.word("number"))
            if unit < 10 and tens in range(20, 100, 10)
        }
        found |= self.word("number", "scale")(phrase) & {*range(20, 100, 10), 100, 1000} if article else set()
        for cut in [cut for cut, item in enumerate(phrase) if cut and self.has(item, "after")]:
            bigs = [big for _, big in splits(phrase[cut + 1 :], self.article, self.count) if not big % 100]
            found |= {small + big for small in self.ordinal(phrase[:cut], article) for big in bigs}
        return found
