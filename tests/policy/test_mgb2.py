"""The one command that scores MGB-2's STM against a CTM."""

import json

import pytest

from arabicwer.cli import main

STM = """show 1 host 0.0 4.0 <o> ذ\u064eهب { المسؤول / الوزير } إلى المدرسة (يعني) أمس
show 1 host 4.0 6.0 <o> ignore_time_segment_in_scoring
"""


@pytest.mark.parametrize(
    ("words", "flags"),
    [("ذهب المسئول الي المدرسه اليوم لا", []), ("*hb Alms}wl Aly Almdrsh Alywm lA", ["--buckwalter"])],
)
def test_an_stm_against_a_ctm_in_either_script(tmp_path, words, flags):
    timed = zip((0.1, 0.5, 1.0, 2.0, 3.0, 5.0), words.split(), strict=True)
    (tmp_path / "ref.stm").write_text(STM, "utf-8")
    (tmp_path / "hyp.ctm").write_text("".join(f"show 1 {start} 0.3 {word}\n" for start, word in timed), "utf-8")
    files = ["--ref", f"{tmp_path}/ref.stm", "--hyp", f"{tmp_path}/hyp.ctm", "-o", f"{tmp_path}/out.json"]
    assert not main(["score", "--policy", "mgb2", *files, *flags])
    (policy,) = json.loads((tmp_path / "out.json").read_bytes())["policies"]
    counts = [policy["words"][name] for name in ("reference_units", "substitutions", "deletions", "insertions")]
    assert counts == [6, 1, 0, 0]
