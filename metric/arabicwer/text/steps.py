"""Steps that rewrite characters.

A step can be called on a text. It can also give the *image* of one character: what the step makes of it, where that
does not depend on its neighbours. The engine fuses the images of all steps into one table, which is fast, and calls the
steps themselves only around characters that have no image.
"""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from arabicwer.errors import InputError
from arabicwer.text import unicode
from arabicwer.text.unicode import CharSet

Replacement = str | Callable[[re.Match[str]], str]


class Step(ABC):
    """A function from a text to a text."""

    crosses_spaces = False
    """Whether what it does to a word can depend on the words around it."""

    @abstractmethod
    def __call__(self, text: str) -> str: ...

    @abstractmethod
    def image(self, char: str) -> str | None:
        """What `char` becomes in a text whose characters all have images; None if it needs its neighbours."""

    def isolates(self, piece: str) -> bool:
        """Whether a word made of pieces that all pass this test can be rewritten piece by piece. False is safe."""
        return False


class Translation(dict[int, str]):
    """A table for `str.translate` that asks a function about each character when it first meets it."""

    def __init__(self, image: Callable[[str], str]) -> None:
        self.image = image

    def __missing__(self, point: int) -> str:
        self[point] = image = self.image(chr(point))
        return image


@dataclass
class Map(Step):
    """Rewrite each character, whatever stands beside it."""

    rewrite: Callable[[str], str]

    @classmethod
    def onto(cls, sources: CharSet, target: str) -> "Map":
        """Write `target` for each of the `sources`."""
        return cls(lambda char: target if char in sources else char)

    @classmethod
    def table(cls, pairs: Mapping[str, str]) -> "Map":
        """Write each character that is a key as its value."""
        return cls(lambda char: pairs.get(char, char))

    @cached_property
    def _translation(self) -> Translation:
        return Translation(self.rewrite)

    def __call__(self, text: str) -> str:
        return text.translate(self._translation)

    def image(self, char: str) -> str:
        return self.rewrite(char)

    def isolates(self, piece: str) -> bool:
        return True

    def then(self, other: "Map") -> "Map":
        """One map that does this one and then the other."""
        return Map(lambda char: other(self.rewrite(char)))


@dataclass
class UnicodeForm(Step):
    """NFC, NFD, NFKC or NFKD. Images cannot show that marks are reordered, so the table checks their order."""

    form: unicode.Form

    def __call__(self, text: str) -> str:
        return unicode.normalize(self.form, text)

    def image(self, char: str) -> str | None:
        image = self(char)
        composes = self.form.endswith("C") and any(part in unicode.characters("{NFC_Maybe}") for part in image)
        return None if composes else image

    def isolates(self, piece: str) -> bool:
        first = unicode.normalize("NFKD" if "K" in self.form else "NFD", piece[0])[0]
        return first not in unicode.COMBINING_CLASS and first not in unicode.characters("{NFC_Maybe}")


class ContextStep(Step):
    """A step that leaves a text alone unless it holds one of the `triggers`."""

    triggers: CharSet

    @abstractmethod
    def apply(self, text: str) -> str: ...

    @cached_property
    def _trigger(self) -> re.Pattern[str]:
        return re.compile(self.triggers.pattern)

    def __call__(self, text: str) -> str:
        return self.apply(text) if self._trigger.search(text) else text

    def image(self, char: str) -> str | None:
        return None if char in self.triggers else char

    def isolates(self, piece: str) -> bool:
        return not self._trigger.search(piece)


class Substitute(ContextStep):
    """A context step that is one regular expression. Policies cannot give a pattern; the functions below make them."""

    def __init__(self, triggers: CharSet, pattern: str, replacement: Replacement, *, crosses_spaces: bool = False):
        self.triggers, self.pattern, self.replacement = triggers, pattern, replacement
        self.crosses_spaces = crosses_spaces

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def apply(self, text: str) -> str:
        return self._compiled.sub(self.replacement, text)


class _SubstituteMarks(Substitute):
    """A substitution whose every match is a run of marks, and looks only at the character before it."""

    def isolates(self, piece: str) -> bool:
        return piece[0] not in unicode.MARKS


def replace(pairs: Mapping[str, str]) -> Step:
    """Replace literal sequences in one pass, the longest first."""
    if all(len(source) == 1 for source in pairs):
        return Map.table(pairs)
    pattern = "|".join(map(re.escape, sorted(pairs, key=len, reverse=True)))
    triggers = CharSet.of(source[-1] for source in pairs)
    return Substitute(triggers, pattern, lambda match: pairs[match[0]], crosses_spaces=" " in "".join(pairs))


def delete_marks(marks: CharSet, letters: CharSet) -> Step:
    """Delete `marks` from the run of marks that follows one of `letters`."""
    delete, pattern = Map.onto(marks, ""), f"(?<={letters.pattern}){unicode.MARKS.pattern}+"
    return _SubstituteMarks(marks, pattern, lambda run: delete(run[0]), crosses_spaces=" " in letters)


def delete_tags(openers: CharSet) -> Step:
    """Delete an opener with the non-spaces that follow it. A lone opener stays."""
    return Substitute(openers, f"{openers.pattern}{(~unicode.WHITE_SPACE).pattern}+", "")


def delete_spans(openers: CharSet, closers: CharSet, *, empty: bool) -> Step:
    """Delete from an opener to the next closer. An unclosed span is matched too, so it is scanned only once."""
    pattern = f"{openers.pattern}{(~closers).pattern}{'*' if empty else '+'}({closers.pattern}?)"
    return Substitute(closers, pattern, lambda span: "" if span[1] else span[0], crosses_spaces=True)


def separate(these: CharSet, those: CharSet) -> Step:
    """Put a space wherever one of `these` touches one of `those`."""
    pattern = f"(?<={these.pattern})(?={those.pattern})|(?<={those.pattern})(?={these.pattern})"
    return Substitute(these, pattern, " ", crosses_spaces=" " in those)


def refuse(invalid: CharSet) -> Step:
    """Raise InputError for a text that holds one of the characters."""

    def complain(match: re.Match[str]) -> str:
        raise InputError(f"It holds U+{ord(match[0]):04X}, which this policy refuses.")

    return Substitute(invalid, invalid.pattern, complain)


def lowercase_latin() -> Step:
    """Unicode's simple lowercase mapping, for Latin letters only."""
    latin = unicode.characters("{Latin}")
    return Map(lambda char: unicode.LOWERCASE.get(char, char) if char in latin else char)


def lowercase() -> list[Step]:
    """Unicode's full lowercase mapping, as `str.lower` applies it: with final sigma, and the dot of İ."""
    ignorable = unicode.characters("{Case_Ignorable}")
    skip, cased = ignorable.pattern + "*+", (unicode.characters("{Cased}") - ignorable).pattern
    final_sigma = Substitute(CharSet.of("Σ"), f"(?<={cased})({skip})Σ(?!{skip}{cased})", r"\1ς")
    return [final_sigma, Map.table(unicode.LOWERCASE | {"İ": "i\N{COMBINING DOT ABOVE}"})]


def fuse(steps: list[Step]) -> list[Step]:
    """Join neighbouring maps, so that a text is translated once for each run of them."""
    fused: list[Step] = []
    for step in steps:
        last = fused[-1] if fused else None
        if isinstance(step, Map) and isinstance(last, Map):
            fused[-1] = last.then(step)
        else:
            fused.append(step)
    return fused


class TextStep(Step):
    """A step that leaves a text alone unless it holds one of the `signs`.

    Inside the engine's table, a step that looks across spaces sends every text that triggers it through all the steps,
    one by one. So the engine runs this kind first, on the few texts concerned, and gives the table the result.
    """

    crosses_spaces = True
    signs: Sequence[str]

    @abstractmethod
    def apply(self, text: str) -> str:
        """Rewrite a text that holds a sign."""

    def __call__(self, text: str) -> str:
        return self.apply(text) if any(map(text.__contains__, self.signs)) else text

    def image(self, char: str) -> str | None:
        return None if char in self._triggers else char

    @cached_property
    def _triggers(self) -> CharSet:
        return CharSet.of(sign[0] for sign in self.signs)

    def concerned(self, texts: Sequence[str]) -> set[int]:
        """The indices of the texts that hold a sign, and of any at whose end one only seems to start."""
        joined, found = "".join(texts), set()
        present = list(filter(joined.__contains__, self.signs))
        if present:
            ends = list(accumulate(map(len, texts)))
            for sign in present:
                start = 0
                while (place := joined.find(sign, start)) >= 0:
                    text = bisect_right(ends, place)
                    found.add(text)
                    start = ends[text]
        return found

    def over(self, texts: list[str]) -> list[str]:
        """Rewrite many texts. If none changes, the result is the list itself."""
        rewritten = {at: self.apply(texts[at]) for at in self.concerned(texts)}
        changed = {at: text for at, text in rewritten.items() if text != texts[at]}
        return list(map(changed.get, range(len(texts)), texts)) if changed else texts
