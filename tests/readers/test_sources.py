"""Paths, pipes and encodings."""

import gzip
import io
import os
import subprocess
import sys

import pandas as pd
import pytest

from arabicwer.errors import InputError, LimitError
from arabicwer.readers import Upload, line_blocks, read_pairs

TEXT = "ذهب الولد\r\nإلى المدرسة\rثم عاد إلى البيت\x0cمساء\n"


def lines(data, encoding=None):
    return [line for _, _, block in line_blocks(Upload("a", data), encoding) for line in block]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1256", "iso8859-6"]
)
def test_encodings_and_line_ends(encoding):
    for data in (TEXT.encode(encoding), gzip.compress(TEXT.encode(encoding))):
        assert lines(data) == ["ذهب الولد", "إلى المدرسة", "ثم عاد إلى البيت\x0cمساء"]


@pytest.mark.parametrize("size", [65_534, 65_535, 65_536, 262_143])
def test_a_first_arabic_letter_at_the_edge_of_the_sample(size):
    assert lines((b"the cat sat\n" * 30_000)[: size - 1] + "\nنعم".encode())[-1] == "نعم"


def test_a_file_in_two_encodings_is_refused():
    rows = ["ذهب الولد إلى المدرسة\n"] * 100
    for share in (1, 25, 75, 99):
        parts = ["".join(rows[:share]).encode(), "".join(rows[share:]).encode("cp1256")]
        for data in (b"".join(parts), b"".join(reversed(parts))):
            with pytest.raises(InputError, match=r"ref.txt, line \d+: .*UTF-8"):
                read_pairs(Upload("ref.txt", data), Upload("hyp.txt", data))


def test_a_named_encoding():
    assert lines("نعم".encode("cp720"), "cp720") == ["نعم"]
    pairs = read_pairs(Upload("a", "نعم".encode("cp1256")), Upload.pasted("b", "لا"), encoding="cp1256")
    assert (pairs.references, pairs.hypotheses) == (["نعم"], ["لا"])
    for name in ("nope", "hex", "rot13"):
        with pytest.raises(InputError, match="is not an encoding"):
            lines(b"a", name)


def test_a_bad_byte_is_placed():
    with pytest.raises(InputError, match=r"a, line 60001: It is not valid utf-8.*encoding="):
        lines("نعم\n".encode() * 60_000 + b"\xff\n" * 9)


def test_gzip_files_may_be_joined_but_not_cut_or_endless():
    part = gzip.compress("نعم\n".encode() * 100_000)
    assert lines(part + part) == ["نعم"] * 200_000
    with pytest.raises(InputError, match="damaged"):
        lines(part[:-9])
    with pytest.raises(LimitError, match="a file of its size"):
        list(map(len, line_blocks(Upload("a", gzip.compress(b"a" * 999_999 + b"\n") * 200))))
    with pytest.raises(LimitError, match="over 1,000 bytes once unpacked"):
        read_pairs(Upload("a", part), Upload("b", part), max_bytes=1000)


def test_files_that_cannot_be_read(tmp_path):
    for path in (tmp_path / "missing.tsv", "a\0b"):
        with pytest.raises(InputError, match="cannot be opened"):
            read_pairs(path)
    with pytest.raises(InputError, match="no transcripts"):
        read_pairs(tmp_path)
    with pytest.raises(InputError, match="is not text"):
        read_pairs(Upload("a", bytes(range(256))))
    with pytest.raises(InputError, match="only once"):
        read_pairs("-", "-")


def test_unknown_options_are_refused():
    with pytest.raises(InputError, match="'skip' is not one of"):
        read_pairs("a.tsv", unmatched="skip")
    with pytest.raises(TypeError, match="ref_col"):
        read_pairs("a.tsv", ref_col="a")


@pytest.mark.parametrize("data", [b"ref,hyp\na,b\n", pd.DataFrame({"ref": ["a"], "hyp": ["b"]}).to_parquet()], ids=len)
def test_standard_input_from_a_pipe(monkeypatch, data):
    out, into = os.pipe()
    os.write(into, data)
    os.close(into)
    with io.TextIOWrapper(os.fdopen(out, "rb")) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert read_pairs("-").hypotheses == ["b"]
        assert not stdin.closed


def test_text_formats_import_no_heavy_library(tmp_path):
    (path := tmp_path / "a.tsv").write_text("a\tb\n")
    code = "import sys, arabicwer.readers as r; r.read_pairs(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "pyarrow", "openpyxl"} & set(modules.split())


@pytest.mark.parametrize("text", ["rec 1 0.5 0.2 w$>\n" * 20_000 + "نعم", "،\nلَا", "الْمَالِ\tفِي"], ids=len)
def test_valid_utf_8_is_read_as_such(text):
    assert lines(text.encode()) == text.split("\n")


@pytest.mark.parametrize(
    ("data", "kind"),
    [(b"%PDF-1.7\n", "PDF"), (b"RIFF\x24\0\0\0WAVEfmt ", "audio"), (b"PK\3\4\0\0word/document.xml", "docx")],
)
def test_other_kinds_of_file_are_named(data, kind):
    with pytest.raises(InputError, match=f"a: It is {kind}"):
        read_pairs(Upload("a", data))
