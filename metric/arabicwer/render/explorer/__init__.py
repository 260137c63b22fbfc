"""The error explorer: every alignment of a report, packed for the script that searches and draws them.

`table.js` reads what `packing` writes, and describes the format.
"""

from arabicwer.messages import Message

PHRASES = {
    "search": Message("Search by id, word or phrase"),
    "reference": Message("Reference"),
    "hypothesis": Message("Hypothesis"),
    "group": Message("Group"),
    "cause": Message("Cause"),
    "kind": Message("Kind"),
    "sort": Message("Order"),
    "all": Message("All"),
    "kind.error": Message("Any error"),
    "kind.S": Message("Substitution"),
    "kind.D": Message("Deletion"),
    "kind.I": Message("Insertion"),
    "kind.F": Message("Forgiven"),
    "kind.right": Message("No error"),
    "kind.differ": Message("Systems differ"),
    "sort.errors": Message("Most errors"),
    "sort.rate": Message("Highest rate"),
    "sort.gap": Message("Widest gap"),
    "sort.longest": Message("Longest"),
    "sort.shortest": Message("Shortest"),
    "sort.input": Message("As in the input"),
    "found": Message("Utterances: {found} of {held}"),
    "none": Message("No utterance matches."),
    "clear": Message("Show all"),
    "previous": Message("Previous"),
    "next": Message("Next"),
    "page": Message("Page"),
    "of": Message("of {pages}"),
    "more": Message("{count} more words"),
    "empty": Message("No words."),
    "missing": Message("This system has no transcript of it."),
    "link": Message("Link to this utterance"),
    "play": Message("Play"),
    "no_audio": Message("{path} could not be played."),
    "find_audio": Message("Choose the folder of audio"),
    "audio_stays": Message("It is played from this device, and sent nowhere."),
}
"""Those that the script words for itself, by the names that it has for them."""
