"""Small files that unpack to huge ones, and a full disk, in a process with little memory and time."""

import gzip
import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from arabicwer.errors import LimitError
from arabicwer.readers import Upload, read_corpus

CAPPED = """
import resource, signal, sys
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv.pop(1)),) * 2)
from arabicwer.cli import run
run()
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets Linux's limits")


STRINGS_TYPE = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/>'.encode()


def refusal(*arguments, stdin=b"", disk=200_000_000):
    command = [sys.executable, "-c", CAPPED, str(disk), "score", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, check=False)
    assert done.returncode == 2 and b"Traceback" not in done.stderr, done.stderr[-1000:]
    return done.stderr.decode()


def workbook(rows):
    """A sheet with a header and then this XML, in which shared string 0 has 30,000 characters."""
    plain, packed = io.BytesIO(), io.BytesIO()
    book = openpyxl.Workbook()
    book.active.append(["ref", "hyp"])
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name).replace(b"</sheetData>", rows + b"</sheetData>")
            new.writestr(name, part.replace(b"</Types>", STRINGS_TYPE + b"</Types>"))
        new.writestr("xl/strings.xml", f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"نعم " * 7500}</t></si></sst>')
    return packed.getvalue()


SHARED_ROW = b'<row><c t="s"><v>0</v></c><c t="s"><v>0</v></c></row>'


def test_a_workbook_that_reuses_one_string(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook(SHARED_ROW * 150_000))
    assert "a.xlsx: It unpacks to over" in refusal(tmp_path / "a.xlsx")
    with pytest.raises(LimitError, match="over 1,000,000 bytes"):
        read_corpus([Upload("a.xlsx", workbook(SHARED_ROW * 3000))], max_bytes=1_000_000)


def test_a_workbook_with_one_very_wide_row(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook(b"<row>" + b"<c/>" * 2_000_000 + b"</row>"))
    assert "columns" in refusal(tmp_path / "a.xlsx")


@pytest.mark.parametrize("name", ["a.tsv.gz", "a.txt.gz", "a.jsonl.gz"])
def test_packed_blank_lines(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(b"\n" * 18_000_000))
    assert name in refusal("--ref", tmp_path / name, "--hyp", tmp_path / name)


def test_piped_gzip_has_the_same_ratio():
    assert "the limit for a file of its size" in refusal("-", stdin=gzip.compress((b"a" * 999 + b"\tb\n") * 300_000))


def test_too_many_references():
    with pytest.raises(LimitError, match="over 100 references"):
        read_corpus([Upload("a", b"a\n")] * 101, [Upload("b", b"a\n")])


def test_a_full_temporary_disk():
    assert "temporary file" in refusal("-", stdin=(b"a" * 999 + b"\tb\n") * 30_000, disk=1000)


def test_a_loop_of_links(tmp_path):
    for side in ("ref", "hyp"):
        (tmp_path / side).mkdir()
        (tmp_path / side / "a.txt").write_text("a\n")
    (tmp_path / "loop").symlink_to("loop")
    sides = "--ref", tmp_path / "ref", "--hyp"
    assert "loop: It cannot be opened" in refusal(*sides, tmp_path / "loop")
    assert "loop/a.txt: It cannot be written" in refusal(*sides, tmp_path / "hyp", "-o", tmp_path / "loop/a.txt")
