"""Paths, pipes and encodings."""

import io
import os
import subprocess
import sys

import pandas as pd
import pytest

from arabicwer.errors import InputError
from arabicwer.readers import Upload, open_text, read_pairs


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1256"])
def test_encodings_and_line_ends(encoding):
    with open_text(Upload("a", "ذهب الولد\r\nإلى المدرسة\rثم\x0cعاد\n".encode(encoding))) as text:
        assert list(text) == ["ذهب الولد\n", "إلى المدرسة\n", "ثم\x0cعاد\n"]


def test_a_named_encoding():
    with open_text(Upload("a", "نعم".encode("iso8859-6")), "iso8859-6") as text:
        assert text.read() == "نعم"
    for name in ("nope", "hex"):
        with pytest.raises(InputError, match="--encoding"), open_text(Upload("a", b"a"), name):
            pass


def test_a_bad_byte_is_placed():
    bad = Upload("bad.txt", "نعم\n".encode() * 30_000 + b"\xff\n" * 9)
    with pytest.raises(InputError, match=r"bad.txt, line 30001: is not valid utf-8.*--encoding"):
        read_pairs(bad, Upload("good.txt", b"a\n" * 30_009))
    with pytest.raises(InputError, match="line 30001"), open_text(bad) as text:
        list(text)


def test_files_that_cannot_be_read(tmp_path):
    for path in (tmp_path / "missing.tsv", tmp_path, "a\0b"):
        with pytest.raises(InputError, match="cannot be opened"):
            read_pairs(path)
    with pytest.raises(InputError, match="is not text"):
        read_pairs(Upload("a.gz", b"\x1f\x8b\x08" + bytes(range(256))))
    with pytest.raises(InputError, match="only once"):
        read_pairs("-", "-")


def test_unknown_options_are_refused():
    with pytest.raises(InputError, match="--unmatched must be one of"):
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
