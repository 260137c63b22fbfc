"""Users' files and folders, read into a `Corpus`.

`files` reads one: `sources` opens it, `layout` guesses all that must be guessed, and one of the `formats` parses it.
That gives a `Transcript`, and `guard` refuses text that is not speech. `folders`, `timing`, `documents` and
`long_format` reshape transcripts, `pairing` lines them up, and `reading` makes the corpus.
"""

from arabicwer.readers.options import FORMATS, UNMATCHED, ReadOptions
from arabicwer.readers.reading import Matched, Pairs, read_corpus, read_matched, read_pairs, stream_matched
from arabicwer.readers.sources import Folder, Source, Upload, line_blocks

__all__ = [
    "FORMATS",
    "UNMATCHED",
    "Folder",
    "Matched",
    "Pairs",
    "ReadOptions",
    "Source",
    "Upload",
    "line_blocks",
    "read_corpus",
    "read_matched",
    "read_pairs",
    "stream_matched",
]
