"""How a wrong word is related to the right one. This goes by letters and lists, and not by morphology."""

import json
from functools import lru_cache
from itertools import chain, product
from pathlib import Path

import numpy as np

from arabicwer.languages import ARABIC, Language
from arabicwer.policy import Policy
from arabicwer.scoring.ladder import normalised
from arabicwer.sequences import Indices

_FOLDER = Path(__file__).parent
_SHORTEST_MISSPELLED, _SHORTEST_NEAR_MISS = 3, 4
"""Letters. Shorter words are alike by chance."""
_LONGEST_AFFIX = 5
_REMEMBERED_WORDS = 1 << 16


class _Affixes:
    """What may stand before a word and after it, each given as slots of which a word fills any."""

    def __init__(self, before: list[list[str]], after: list[list[str]]) -> None:
        self.before, self.after = (
            frozenset(map("".join, product(*(["", *slot] for slot in slots)))) for slots in (before, after)
        )
        self._before_sizes, self._after_sizes = _sizes_by_letter(self.before, 0), _sizes_by_letter(self.after, -1)

    def stripped(self, word: str) -> list[str]:
        """All that may be left of a word, the word itself included."""
        starts, stops = [0], [len(word)]
        for size in self._before_sizes.get(word[0], ()):
            if word[:size] in self.before:
                starts.append(size)
        for size in self._after_sizes.get(word[-1], ()):
            if word[-size:] in self.after:
                stops.append(len(word) - size)
        return [word[start:stop] for start in starts for stop in stops if start < stop]


def _sizes_by_letter(affixes: frozenset[str], outermost: int) -> dict[str, set[int]]:
    sizes: dict[str, set[int]] = {}
    for affix in affixes:
        if 0 < len(affix) <= _LONGEST_AFFIX:
            sizes.setdefault(affix[outermost], set()).add(len(affix))
    return sizes


class Relations:
    """A language's affixes and its dialects' words, spelled as a policy leaves them; get one from `relations_of`.

    Attributes:
        standard: For a dialect word, the standard words that say the same.
    """

    def __init__(self, language: Language, policy: Policy) -> None:
        affixes = json.loads((_FOLDER / "affixes.json").read_bytes()).get(language.name, {})
        self._clitics = _Affixes(affixes.get("proclitics", []), affixes.get("enclitics", []))
        self._inflections = _Affixes(affixes.get("prefixes", []), affixes.get("suffixes", []))
        self._contractions: dict[str, str] = affixes.get("contractions", {})
        self._article: str = affixes.get("article", "")
        self._shortest_stem: int = affixes.get("shortest_stem", 3)
        self.standard = _standard_words(policy) if language is ARABIC else {}
        remembered = lru_cache(_REMEMBERED_WORDS)
        self._hosts, self._stems = remembered(self._hosts_of), remembered(self._stems_of)
        self._host_stems, self._between = remembered(self._stems_of_host), remembered(self.between)

    def among(self, references: list[str], hypotheses: list[str], distances: Indices) -> list[str]:
        """`between` for many pairs, of which most are unrelated. Those get an empty string."""
        sizes = np.array([list(map(len, references)), list(map(len, hypotheses))], np.intp)
        in_common = sizes.max(axis=0) - distances
        is_alike = (in_common >= 2) & ((in_common >= distances) | (in_common >= sizes.min(axis=0).clip(2, 3)))
        is_listed = np.fromiter(map(self.standard.__contains__, references), bool, len(references))
        causes = [""] * len(references)
        for at in np.flatnonzero((is_alike | is_listed) & (distances > 0)).tolist():
            reference, hypothesis = references[at], hypotheses[at]
            if is_alike[at] or self.is_standard_for(reference, hypothesis):
                causes[at] = self._between(reference, hypothesis, int(distances[at])) or ""
        return causes

    def between(self, reference: str, hypothesis: str, distance: int) -> str | None:
        """The cause of one word's becoming another of its script, if there is any to name.

        >>> from arabicwer.policy import load_policy
        >>> between = relations_of(ARABIC, load_policy("lenient")).between
        >>> between("وذهب", "ذهب", 1), between("يكتب", "تكتبون", 3), between("بيت", "بنت", 1), between("في", "من", 2)
        ('clitic', 'inflection', 'one_letter', None)
        """
        if self.is_standard_for(reference, hypothesis):
            return "standard_for_dialect"
        words = reference, hypothesis
        if self._may_share_a_stem(*words):
            shared = self._hosts(reference) & self._hosts(hypothesis)
            if any(len(host) >= _SHORTEST_MISSPELLED or (len(host) > 1 and host in words) for host in shared):
                return "clitic"
            if not self._stems(reference).isdisjoint(self._stems(hypothesis)):
                return "inflection"
        if distance == 1 and max(map(len, words)) >= _SHORTEST_MISSPELLED:
            return "one_letter"
        has_article = all(word.startswith(self._article) for word in words)
        longest = max(map(len, words)) - len(self._article) * has_article
        return "near_miss" if longest >= _SHORTEST_NEAR_MISS and 2 * distance <= longest else None

    def is_standard_for(self, reference: str, hypothesis: str) -> bool:
        """Whether the hypothesis is the standard word for the reference, alone or behind the same proclitics."""
        reference, hypothesis = reference.replace("ة", "ه"), hypothesis.replace("ة", "ه")
        for size in range(min(4, len(reference) - 1)):
            if reference[:size] != hypothesis[:size]:
                break
            if reference[:size] in self._clitics.before and hypothesis[size:] in self.standard.get(
                reference[size:], ()
            ):
                return True
        return False

    def _may_share_a_stem(self, reference: str, hypothesis: str) -> bool:
        """Whether some letters running are in both. It spares most pairs the search for their affixes."""
        size = min(self._shortest_stem, len(reference), len(hypothesis))
        return any(reference[at : at + size] in hypothesis for at in range(len(reference) - size + 1))

    def _hosts_of(self, word: str) -> frozenset[str]:
        """What may be left of a word without its clitics."""
        hosts = self._clitics.stripped(word)
        for short, long in self._contractions.items():
            if short in word:
                hosts += self._clitics.stripped(word.replace(short, long, 1))
        return frozenset(hosts)

    def _stems_of(self, word: str) -> frozenset[str]:
        return frozenset(chain.from_iterable(map(self._host_stems, self._hosts(word))))

    def _stems_of_host(self, host: str) -> list[str]:
        stems = self._inflections.stripped(host) if len(host) >= self._shortest_stem else []
        return [stem for stem in stems if len(stem) >= self._shortest_stem and stem[:2] != self._article]


relations_of = lru_cache(maxsize=8)(Relations)


def _standard_words(policy: Policy) -> dict[str, set[str]]:
    lines = (_FOLDER / "standard-words.tsv").read_text("utf-8").splitlines()[2:]
    cells = normalised(policy.normalizers[0], [cell for line in lines for cell in line.split("\t")])
    standard: dict[str, set[str]] = {}
    for dialect, words in zip(cells[::2], cells[1::2], strict=True):
        for word in dialect.split():
            standard.setdefault(word, set()).update(words.split())
    return standard
