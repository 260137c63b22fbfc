"""Paired transcripts: what every file format is read into."""

from dataclasses import dataclass, field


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
