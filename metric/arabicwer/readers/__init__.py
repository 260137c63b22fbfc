"""Users' files and folders, read into a `Corpus`.

`sources` opens a file and `formats` recognises it. Every format becomes a `Table`, whose columns `tables` picks by name
into a `Transcript`. `guard` refuses text that is not speech. `folders`, `timing` and `systems` reshape transcripts,
`pairing` lines them up, and `reading` makes the corpus.
"""

from arabicwer.readers.options import FORMATS, UNMATCHED, ReadOptions
from arabicwer.readers.reading import read_corpus
from arabicwer.readers.sources import Folder, Source, Upload, line_blocks
from arabicwer.readers.views import Matched, Pairs, read_matched, read_pairs, stream_matched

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
