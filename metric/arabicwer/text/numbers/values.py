"""Write every number one way, whether it came as words or as digits."""

from decimal import Decimal
from functools import lru_cache
from string import digits as DIGITS

from arabicwer.text.numbers.grammar import Number, Reader, is_digits
from arabicwer.text.numbers.vocabulary import VALUED_ROLES, Vocabulary
from arabicwer.text.unicode import characters
from arabicwer.text.word_steps import Lexicon, WordStep


class NumberValues(WordStep):
    """Numbers become digits, with their prefixes attached.

    With `keep_names`, a value that has a one-word name is written as that word. A word that is a number only
    sometimes then stays as it is, and can still be joined to its neighbour by the spacing tolerance.
    """

    trigger_letters = characters("U+0030-U+0039")

    def __init__(self, vocabulary: Vocabulary, *, keep_names: bool) -> None:
        self.vocabulary = vocabulary
        self.names = vocabulary.names("number", "scale") if keep_names else {}
        self.scales = sorted(set(vocabulary["scale"].values()), reverse=True)
        self.prefixes = ["", *vocabulary["prefix"]]
        self.phrases = Lexicon(self._phrases())
        self._add_fused_words()
        stems = [word for role in (*VALUED_ROLES, "minus", "plus") for word in vocabulary[role]]
        self.openers = {prefix + stem for prefix in self.prefixes for stem in stems} - set(vocabulary["ordinary"])
        self.trigger_words = self.phrases.trigger_words | self.openers
        in_phrases = [word for phrase in self.phrases.entries for word in phrase]
        self.parts = {*self.openers, *in_phrases, *self.prefixes, *vocabulary["point"], *vocabulary["teen"]}
        self._remembered = lru_cache(maxsize=4096)(self._rewrite)

    def _phrases(self) -> dict[tuple[str, ...], tuple[str, ...]]:
        """Percent becomes its sign, and a listed number of several words becomes one word."""
        phrases: dict[tuple[str, ...], tuple[str, ...]] = {}
        for phrase in self.vocabulary["percent"]:
            phrases[tuple(phrase.split())] = phrases[phrase.replace(" ", ""),] = ("%",)
        numbers = self.vocabulary["number"]
        for phrase in [phrase for phrase in numbers if " " in phrase]:
            numbers[word := phrase.replace(" ", "")] = numbers.pop(phrase)
            phrases |= {tuple((prefix + phrase).split()): (prefix + word,) for prefix in self.prefixes}
        return phrases

    def _add_fused_words(self) -> None:
        """Hundreds and teens are also written without their space."""
        numbers = self.vocabulary["number"]
        hundreds = [word for word, value in self.vocabulary["scale"].items() if value == 100]
        for word, value in (numbers | self.vocabulary["bound"]).items():
            if value in range(1, 10):
                fused = {word + hundred: value * 100 for hundred in hundreds}
                fused |= {word + teen: value + 10 for teen in self.vocabulary["teen"]}
                numbers |= fused | numbers

    def __call__(self, words: list[str]) -> list[str]:
        """Take each run of words that could be part of a number on its own. Short runs recur, and are remembered."""
        parts = self.parts
        result: list[str] = []
        start = stop = 0
        for at in [at for at, word in enumerate(words) if word in parts or word[-1] in DIGITS] + [len(words) + 1]:
            if at > stop:
                run = tuple(words[start:stop])
                result += self._remembered(run) if len(run) < 5 else self._rewrite(run)
                result += words[stop:at]
                start = at
            stop = at + 1
        return result

    def _rewrite(self, run: tuple[str, ...]) -> list[str]:
        words = self._attach_prefixes(self.phrases(list(run)))
        reader = Reader(self.vocabulary, self.scales, words)
        result: list[str] = []
        done = 0
        for at, word in enumerate(words):
            if at >= done and (word in self.openers or word[-1] in DIGITS) and (found := self._longest(reader, at)):
                prefix, reader.previous = found
                result += (*words[done:at], prefix + self._written(reader.previous.value))
                done = reader.previous.end
        return result + words[done:]

    def _attach_prefixes(self, words: list[str]) -> list[str]:
        if self.vocabulary["prefix"].keys().isdisjoint(words):
            return words
        result: list[str] = []
        for word in reversed(words):
            joined = word + result[-1] if result and word in self.vocabulary["prefix"] else ""
            if joined in self.openers or (is_digits(joined[-1:]) and joined.rstrip(DIGITS) in self.prefixes):
                result[-1] = joined
            else:
                result.append(word)
        return result[::-1]

    def _longest(self, reader: Reader, at: int) -> tuple[str, Number] | None:
        """A word can have two readings once its hamza is gone: واحد is "one", or "and" before "eleven"."""
        prefixes = [prefix for prefix in self.prefixes if reader.words[at].startswith(prefix)]
        readings = [(prefix, number) for prefix in prefixes if (number := reader.signed(at, prefix))]
        return max(readings, key=lambda reading: reading[1].end, default=None)

    def _written(self, value: Decimal) -> str:
        digits = format(value, "f")
        return self.names.get(value) or (digits.rstrip("0").rstrip(".") if "." in digits else digits)
