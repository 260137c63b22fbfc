"""The part of annotation that one text alone cannot decide."""

from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

import numpy as np

from arabicwer.messages import Message
from arabicwer.rules.rule import Definition, Rule
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Indices
from arabicwer.text.annotation import Annotation

_REMEMBERED_TAGS = 1024


class Tags(Rule):
    """Makes two kinds of words optional, after an `annotation` step with the same table has deleted the certain tags.

    A doubtful span, such as [music] where English is spoken in brackets, may be speech or not. And where one side has
    [موسيقى], the other may have the same tag without its brackets, as Whisper often writes it.

    With the option `hashtags_are_speech`, a #word that the table does not list is never optional.
    """

    cause, label = "annotation", Message("Annotation")
    columns: ClassVar = {"entries": ("word", "role")}
    options: ClassVar = {"hashtags_are_speech": False}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.annotation = Annotation(definition.tables["entries"])
        self.normalize, self.hashtags_are_speech = definition.normalize, definition.options["hashtags_are_speech"]
        self._content = lru_cache(_REMEMBERED_TAGS)(definition.normalize)

    def optional(self, pairs: WordPairs) -> Indices:
        found: list[int] = []
        for text in self.annotation.concerned(pairs.written):
            found += self._optional_for(pairs, text)
        return np.array(found, np.intp)

    def _optional_for(self, pairs: WordPairs, text: int) -> Iterator[int]:
        """The positions that the spans of one text make optional, in it or in the other text of its pair."""
        written, other = pairs.written[text], (text + len(pairs)) % (2 * len(pairs))
        spans = list(self.annotation.spans(written))
        if self.hashtags_are_speech:
            spans = [span for span in spans if span.certain or written[span.start] != "#"]
        if all(span.certain and not _in_batch(self._content(span.content), pairs) for span in spans):
            return
        words, others = (["", *pairs.words(side), ""] for side in (text, other))
        read = count = 0
        for start, stop, content, certain in spans:
            count = min(count + len(self.normalize(written[read:start])), len(words) - 2)
            read, kept = stop, self.normalize(written[start:stop])
            if certain:
                places = _beside(self._content(content), words[count], words[count + 1], others)
                yield from (int(pairs.firsts[other]) + place for place in places)
                continue
            # The count can be a little out, where a step joins words across a bracket or leaves the bracket on a word.
            for near in (count, count - 1, count + 1):
                if near >= 0 and words[near + 1 : near + 1 + len(kept)] == kept:
                    count = near + len(kept)
                    yield from (int(pairs.firsts[text]) + place for place in range(near, count))
                    break


def _in_batch(words: list[str], pairs: WordPairs) -> bool:
    return bool(words) and all(map(pairs.index.__contains__, words))


def _beside(tag: list[str], before: str, after: str, words: list[str]) -> Iterator[int]:
    """Where a tag's words stand beside one of its neighbours, in `words` that have "" at either end."""
    at = 0
    while tag:
        try:
            at = words.index(tag[0], at + 1)
        except ValueError:
            return
        stop = at + len(tag)
        if words[at:stop] == tag and (words[at - 1] == before or words[stop] == after):
            yield from range(at - 1, stop - 1)
