"""Rules that are plain tables: phrases or letters that may stand for each other, and words that are optional."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import ClassVar, NamedTuple

import numpy as np

from arabicwer.errors import PolicyError
from arabicwer.messages import Message
from arabicwer.rules import clitics
from arabicwer.rules.patterns import Patterns
from arabicwer.rules.readings import Readings
from arabicwer.rules.rule import Definition, Matches, Rule
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Indices, ranges
from arabicwer.text.unicode import characters

Phrase = tuple[str, ...]
_INSIDE_PHRASES = (".", "_", "/", "&")
"""Marks that touch both words, as in U.S. or AT&T, are part of the phrase's spelling."""


class Form(NamedTuple):
    """One way in which a batch may hold a listed phrase.

    Attributes:
        numbers: The words, as indices in the vocabulary.
        proclitic: What stands before the phrase, if anything.
        apart: Whether the proclitic is a word of its own.
        phrase: As it was listed.
    """

    numbers: tuple[int, ...]
    proclitic: str
    apart: bool
    phrase: Phrase


class PhraseFinder:
    """Finds listed phrases in a batch, also behind Arabic proclitics.

    Args:
        phrases: Normalised, and not empty.
        behind_clitics: Whether a phrase may follow a proclitic, joined to it or set apart as in الـ video.
    """

    def __init__(self, phrases: Iterable[Phrase], *, behind_clitics: bool) -> None:
        self.behind_clitics = behind_clitics
        self.by_head: dict[str, list[Phrase]] = {}
        for phrase in dict.fromkeys(phrases):
            self.by_head.setdefault(phrase[0], []).append(phrase)
        self._heads = clitics.Stems(self.by_head)

    def forms(self, pairs: WordPairs) -> list[Form]:
        """The forms whose words are all in the vocabulary."""
        index = pairs.index
        if self.behind_clitics:
            heads = list(self._heads.among(pairs.vocabulary))
        else:
            heads = [(word, "", word) for word in index.keys() & self.by_head.keys()]
        detached = index.keys() & clitics.PROCLITICS if self.behind_clitics else ()
        forms = []
        for word, proclitic, stem in heads:
            for phrase in self.by_head.get(stem, ()):
                if all(map(index.__contains__, phrase[1:])):
                    numbers = (index[word], *map(index.__getitem__, phrase[1:]))
                    forms.append(Form(numbers, proclitic, False, phrase))
                    forms += [Form((index[each], *numbers), each, True, phrase) for each in detached if not proclitic]
        return forms


def _occurrences(pairs: WordPairs, forms: list[Form]) -> Readings:
    """Where the words of each form stand in a row, with the form's index as the key."""
    sizes = np.array([len(form.numbers) for form in forms], np.intp)
    numbers = np.array([number for form in forms for number in form.numbers], np.intp)
    firsts, apart = sizes.cumsum() - sizes, np.array([form.apart for form in forms], np.intp)
    heads, _, keys = Readings.of_words(pairs, numbers[firsts + apart], np.arange(len(forms)))
    starts, texts = heads - apart[keys], pairs.text_of[heads]
    fits = (starts >= pairs.firsts[texts]) & (starts + sizes[keys] <= (pairs.firsts + pairs.counts)[texts])
    for offset in range(sizes.max()):
        tried = (fits & (sizes[keys] > offset)).nonzero()[0]
        fits[tried] = pairs.numbers[starts[tried] + offset] == numbers[firsts[keys[tried]] + offset]
    return Readings(starts[fits], (starts + sizes[keys])[fits], keys[fits])


def _is_unbroken(pairs: WordPairs, start: int, form: Form) -> bool:
    """Whether no punctuation stands inside an occurrence."""
    stop = start + len(form.numbers)
    return pairs.is_unbroken(start, stop, _INSIDE_PHRASES) and (not form.apart or pairs.is_unbroken(start, start + 2))


def _phrase(written: str, definition: Definition) -> Phrase:
    """An entry's words. A policy that deletes a whole script leaves none, and then the entry can never match."""
    phrase = tuple(definition.normalize(written))
    if not phrase and not any(map(str.isalnum, written)):
        raise PolicyError(f"The policy's steps leave nothing of {written!r}.")
    if phrase and written[0] in characters("{P} {S}") and phrase[0][0] != written[0]:
        raise PolicyError(
            f"The policy's steps turn {written!r} into the ordinary word {' '.join(phrase)!r}.",
            remedy="List it without its marks, or delete it with a `drop` step in steps_before.",
        )
    return phrase


class Phrases(Rule):
    """Phrases that may stand for each other. The variants of one canonical form equal it and each other.

    With the option `written_with`, a variant counts only where it was written with that letter, which the policy's
    steps have since folded into another.
    """

    columns: ClassVar = {"entries": ("variant", "canonical")}
    options: ClassVar = {"clitics": True, "written_with": ""}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.normalize, self.written_with = definition.normalize, definition.options["written_with"]
        self.canonical_forms: dict[Phrase, set[Phrase]] = {}
        for row in definition.tables["entries"]:
            variant, canonical = (_phrase(written, definition) for written in row)
            if variant and canonical and variant != canonical:
                for phrase in (variant, canonical):
                    self.canonical_forms.setdefault(phrase, set()).add(canonical)
        self.finder = PhraseFinder(self.canonical_forms, behind_clitics=definition.options["clitics"])

    def matches(self, pairs: WordPairs) -> Iterator[Matches]:
        groups: dict[tuple[str, Phrase], list[Form]] = {}
        for form in self.finder.forms(pairs):
            for canonical in self.canonical_forms[form.phrase]:
                groups.setdefault((form.proclitic, canonical), []).append(form)
        rivals = [group for group in groups.values() if len(group) > 1]
        if not rivals:
            return
        forms = [form for group in rivals for form in group]
        found = _occurrences(pairs, forms)
        group_of = np.arange(len(rivals)).repeat(list(map(len, rivals)))
        in_ref, in_hyp = found._replace(keys=group_of[found.keys]).shared(pairs)

        # Punctuation and written letters are dear to look up, so only occurrences that have a partner are checked.
        lettered = cache(self._lettered_words)
        sound = np.zeros(len(found.keys), bool)
        for at in found.taking_part(in_ref, in_hyp).tolist():
            start, stop, form = int(found.starts[at]), int(found.stops[at]), forms[found.keys[at]]
            needs_letter = self.written_with and form.phrase not in self.canonical_forms[form.phrase]
            lacks_letter = needs_letter and lettered(pairs.written[pairs.text_of[start]]).isdisjoint(
                pairs.run(start, stop)
            )
            sound[at] = not lacks_letter and _is_unbroken(pairs, start, form)
        both = sound[in_ref] & sound[in_hyp]
        yield found.between(self.name, in_ref[both], in_hyp[both])

    def _lettered_words(self, written: str) -> set[str]:
        return set(self.normalize(" ".join(word for word in written.split() if self.written_with in word)))


class OptionalWords(Rule):
    """Words and phrases that either side may leave out."""

    cause, label = "filler", Message("Filler")
    columns: ClassVar = {"entries": ("word",)}
    options: ClassVar = {"clitics": True}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        phrases = [_phrase(written, definition) for (written,) in definition.tables["entries"]]
        self.finder = PhraseFinder(filter(None, phrases), behind_clitics=definition.options["clitics"])

    def optional(self, pairs: WordPairs) -> Indices:
        forms = self.finder.forms(pairs)
        if not forms:
            return super().optional(pairs)
        starts, stops, keys = _occurrences(pairs, forms)
        kept = stops - starts == 1
        for at in (~kept).nonzero()[0].tolist():
            kept[at] = _is_unbroken(pairs, int(starts[at]), forms[keys[at]])
        return ranges(starts[kept], (stops - starts)[kept])


class Letters(Rule):
    """Two words are equal if they differ only among `letters`, unless one matches a pattern in `distinct`."""

    label = Message("Letters written for each other")
    options: ClassVar = {"letters": "", "distinct": ""}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.letters: str = definition.options["letters"]
        if len(self.letters) < 2 or " " in self.letters:
            raise PolicyError("Give two letters or more, without spaces.", "options.letters")
        if set(self.letters) <= set("ءأإآؤئ"):
            self.cause = "hamza"
        self.distinct = Patterns([definition.options["distinct"]], definition.normalize)

    def matches(self, pairs: WordPairs) -> Iterator[Matches]:
        spellings = pairs.spellings
        places = np.logical_or.reduce([spellings.values == ord(letter) for letter in self.letters]).nonzero()[0]
        numbers = list(dict.fromkeys((spellings.starts.searchsorted(places, side="right") - 1).tolist()))
        folded = " ".join(map(pairs.vocabulary.__getitem__, numbers))
        for letter in self.letters[1:]:
            folded = folded.replace(letter, self.letters[0])
        groups: dict[str, list[int]] = {}
        for number, key in zip(numbers, folded.split(" "), strict=False):
            groups.setdefault(key, []).append(number)
        rows = [
            (number, group[0])
            for group in groups.values()
            if len(group) > 1
            for number in group
            if not self.distinct.matching(pairs.vocabulary[number])
        ]
        if rows:
            yield Readings.of_words(pairs, *np.array(rows, np.intp).T).matches(self.name, pairs)
