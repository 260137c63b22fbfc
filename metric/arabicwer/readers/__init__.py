"""Users' files, read into pairs.

`sources` opens a file, `formats` tells what it is, a module per format makes it a `Transcript`, and `pairing` lines
transcripts up. The formats with columns share `grids` (finding the header), `columns` and `tables`.
"""

from arabicwer.readers.options import FORMATS, UNMATCHED, ReadOptions
from arabicwer.readers.reading import Matched, pairs_from_text, read_matched, read_pairs, stream_pairs
from arabicwer.readers.sources import Source, Upload, open_text

__all__ = [
    "FORMATS",
    "UNMATCHED",
    "Matched",
    "ReadOptions",
    "Source",
    "Upload",
    "open_text",
    "pairs_from_text",
    "read_matched",
    "read_pairs",
    "stream_pairs",
]
