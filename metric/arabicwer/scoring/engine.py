"""One batch of pairs, from texts to counts and alignments."""

from functools import partial

from arabicwer.align.path import Unit
from arabicwer.align.references import merge
from arabicwer.align.syntax import Place, first_with_alternatives
from arabicwer.errors import InputError
from arabicwer.policy import Policy
from arabicwer.scoring.choosing import Chooser
from arabicwer.scoring.direct import Alignment as Alignment
from arabicwer.scoring.direct import Direct
from arabicwer.scoring.stretches import over_one_hypothesis
from arabicwer.sequences import Indices
from arabicwer.text.words import Words
from arabicwer.wording import Message, Text


class Pairing:
    """A batch of hypotheses, each with one reference. It is for one thread.

    Each method takes the cheapest route that is exact. Policies share the joined texts, the alphabet and the syntax,
    and a pair of plain texts that the last policy left the same is not aligned again.

    Args:
        references: The written references.
        hypotheses: As many hypotheses.
        offset: The row of the whole corpus at which the batch starts.
        alternatives: Whether the references are in sclite's syntax.
        place: Names the reference in a row of the whole corpus, for errors. Without it, rows go by their index.

    Raises:
        InputError: If a text holds alternatives that would be scored as words.

    >>> from arabicwer.policy import load_policy
    >>> alignment = Pairing(["a { b / c d } e"], ["a c d"], alternatives=True).alignment(load_policy("raw"))
    >>> alignment.references, alignment.paths
    (['a c d e'], ['===D'])
    """

    def __init__(
        self,
        references: list[str],
        hypotheses: list[str],
        offset: int = 0,
        alternatives: bool = False,
        place: Place | None = None,
    ) -> None:
        self.references, self.hypotheses, self.alternatives = references, hypotheses, alternatives
        locate = partial(_place, len(references), offset, place)
        if (row := first_with_alternatives(hypotheses if alternatives else references)) is not None:
            key = "syntax.hypothesis" if alternatives else "syntax.unexpected"
            raise InputError(Message(key), locate(row + alternatives * len(references)), Message(f"{key}.remedy"))
        self._chosen = Chooser(Direct(references, hypotheses, alternatives, locate)).chosen

    def errors(self, policy: Policy, unit: Unit) -> Indices:
        """Two rows, with a column for each pair: N, and S + D + I."""
        return self._chosen(policy, unit).errors(policy, unit)

    def counts(self, policy: Policy, unit: Unit) -> Indices:
        """Four rows, with a column for each pair: N, S, D and I."""
        return self._chosen(policy, unit).counts(policy, unit)

    def alignment(self, policy: Policy, unit: Unit = "word") -> Alignment:
        """The paths that `counts` counts."""
        return self._chosen(policy, unit).alignment(policy, unit)

    def words(self, policy: Policy) -> Words:
        """The normalised references, with the alternatives that the word alignment chooses, then the hypotheses."""
        return self._chosen(policy, "word").words(policy)


def _place(pairs: int, offset: int, place: Place | None, text: int) -> Text:
    """Name a text of a batch, counting its references and then its hypotheses."""
    side, index = divmod(text, pairs)
    if not place:
        return f"{('references', 'hypotheses')[side]}[{offset + index}]"
    return Message("place.hypothesis", reference=place(offset + index)) if side else place(offset + index)


def counts_by_reference(columns: list[Pairing], policy: Policy, unit: Unit) -> list[Indices]:
    """N, S, D and I against all the references together (MR-WER), and then against each."""
    alignments = [pairing.alignment(policy, unit) for pairing in columns]
    paths = [each.paths for each in alignments] if unit == "word" else over_one_hypothesis(alignments)
    return [merge(paths), *(each.counts for each in alignments)]
