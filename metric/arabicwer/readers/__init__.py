"""Users' files, read into pairs.

`sources` opens a file, `formats` tells what it is, a module per format makes it a `Transcript`, and `pairing` lines
transcripts up. The formats with columns share `grids` (finding the header), `columns` and `tables`.
"""

from arabicwer.readers.options import FORMATS, UNMATCHED, ReadOptions
from arabicwer.readers.pairs import Matched, Pairs
from arabicwer.readers.reading import read_corpus, read_matched, read_pairs, stream_matched
from arabicwer.readers.sources import Source, Upload, line_blocks, open_text

__all__ = [
    "FORMATS",
    "UNMATCHED",
    "Matched",
    "Pairs",
    "ReadOptions",
    "Source",
    "Upload",
    "line_blocks",
    "open_text",
    "read_corpus",
    "read_matched",
    "read_pairs",
    "stream_matched",
]
