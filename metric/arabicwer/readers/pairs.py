"""Paired transcripts: what every file format is read into."""

from dataclasses import dataclass, field
from pathlib import PurePath


@dataclass
class Pairs:
    """Utterances in columns of equal length."""

    ids: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    hypotheses: list[str] = field(default_factory=list)
    groups: list[str] | None = None
    """Each pair's dialect, speaker or test set, when a column was named."""
    notes: list[str] = field(default_factory=list)
    """What a report must disclose about the reading, such as how many unmatched ids were dropped."""

    def __len__(self) -> int:
        return len(self.references)


@dataclass
class Matched:
    """The same utterances in several references or systems: a list of texts for each file or named column."""

    ids: list[str]
    references: list[list[str]]
    hypotheses: list[list[str]]
    groups: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    reference_names: list[str] = field(default_factory=list)
    hypothesis_names: list[str] = field(default_factory=list)
    """The file, or the column, that each list came from."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def reference_rows(self) -> list[str] | list[tuple[str, ...]]:
        """The references as scoring takes them: one for each utterance, or a tuple of them."""
        return self.references[0] if len(self.references) == 1 else list(zip(*self.references, strict=True))

    @property
    def systems(self) -> dict[str, list[str]]:
        """The hypotheses under short, distinct names."""
        names = self.hypothesis_names
        for short in ([PurePath(name).name.removesuffix(".txt") for name in names], names):
            if len(set(short)) == len(names):
                return dict(zip(short, self.hypotheses, strict=True))
        return {f"{name} ({k + 1})": self.hypotheses[k] for k, name in enumerate(names)}
