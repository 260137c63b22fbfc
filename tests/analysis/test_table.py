"""Systems by test sets, and the formats of a paper."""

import csv
import io
import json
import random
import shutil
from operator import attrgetter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arabicwer
from arabicwer.cli import main
from tests import samples
from tests.conftest import needs, run

WORDS = ["أحمد", "احمد", "مدرسة", "مدرسه،", "كَتَبَ", "كتب", "٣", "3", "ذهب", "جاء"]


def outputs(rng, pairs, rates):
    references = [rng.choices(WORDS, k=rng.randint(0, 9)) for _ in range(pairs)]
    systems = {
        name: [" ".join(samples.edited(rng, words, WORDS, rate)) for words in references]
        for name, rate in rates.items()
    }
    return list(map(" ".join, references)), systems


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.booleans(), st.sampled_from(["word", "char"]))
def test_every_cell_equals_its_subset_scored_alone(seed, clustered, unit):
    rng = random.Random(seed)
    references, systems = outputs(rng, 60, {"a": 0.1, "b": 0.2, "c": 0.4})
    groups, clusters = rng.choices("xyz", k=60), rng.choices(range(9), k=60) if clustered else None
    policies = ["raw", "lenient[average=per-utterance]"]
    comparison = arabicwer.compare(references, systems, policies, 50, seed, groups=groups, clusters=clusters, unit=unit)
    for name, hypotheses in systems.items():
        whole = arabicwer.sweep(references, hypotheses, policies, 50, seed, groups=groups, clusters=clusters)
        for group in [*dict.fromkeys(groups), None]:
            rows = [row for row in range(60) if group in (groups[row], None)]
            said, heard, theirs = (side and [side[row] for row in rows] for side in (references, hypotheses, clusters))
            alone = arabicwer.sweep(said, heard, policies, 50, seed, clusters=theirs)
            within = whole.groups[group].results if group else whole.results
            for ranking, result, part in zip(comparison.rankings, alone, within, strict=True):
                cell = (ranking.groups[group] if group else ranking.pooled).cells[name]
                assert cell.score == result[unit] == part[unit]
                interval = attrgetter("wer_interval" if unit == "word" else "cer_interval")
                assert cell.ci95 == pytest.approx(interval(part))
                if group:
                    assert interval(part) == interval(result)
        for at, ranking in enumerate(comparison.rankings):
            rates = [group.results[at][unit].rate for group in whole.groups.values()]
            assert ranking.mean.cells[name].rate == pytest.approx(sum(rates) / len(rates))


def test_groups_that_mean_nothing_hardly_change_the_test():
    references, systems = outputs(random.Random(0), 200, {"a": 0.15, "b": 0.25})
    grouped = arabicwer.compare(references, systems, "raw", groups=["x", "y"] * 100).main
    (ungrouped,) = arabicwer.compare(references, systems, "raw").main.differences
    assert grouped.differences[0].ci95 == pytest.approx(ungrouped.ci95, rel=0.02)
    assert grouped.differences[0].significant and grouped.mean.differences[0].significant


def test_marks_and_ties():
    references, systems = outputs(random.Random(1), 100, {"a": 0.1, "bad": 0.5})
    systems |= {"twin": systems["a"], "near": [systems["a"][0] + " x" * 3, *systems["a"][1:]]}
    comparison = arabicwer.compare(references, systems, "raw")
    marks = {name: cell.mark for name, cell in comparison.main.pooled.cells.items()}
    assert marks == {"a": "best", "twin": "best", "near": "close", "bad": ""}
    assert "a tie" in str(comparison) and comparison.to_markdown().count("**") == 4


def test_clear_differences_stay_significant_among_many_systems():
    references, systems = outputs(random.Random(0), 300, {str(k): 0.1 + 0.3 * (k > 0) for k in range(12)})
    marks = [cell.mark for cell in arabicwer.compare(references, systems, "raw").main.pooled.cells.values()]
    assert marks == ["best"] + [""] * 11


def test_a_system_that_lacks_a_test_set():
    references, systems = outputs(random.Random(0), 20, {"a": 0.1, "b": 0.2, "c": 0})
    systems["c"][10:] = [None] * 10
    comparison = arabicwer.compare(references, systems, "raw", groups=["x"] * 10 + ["y"] * 10)
    main = comparison.main
    assert ["c" in each.cells for each in (*main.groups.values(), main.pooled, main.mean)] == [
        True,
        False,
        False,
        False,
    ]
    assert "| c | **0.00%** [0.00, 0.00] |  |  |  |" in comparison.to_markdown()
    assert comparison.to_pandas().groupby("system").size().to_dict() == {"a": 20, "b": 20, "c": 10}
    with pytest.raises(arabicwer.InputError, match="lacks that test set"):
        arabicwer.wer(comparison.corpus.of("c"))
    systems["c"][3] = None
    with pytest.raises(arabicwer.InputError, match=r"'c': hypotheses\[3\].*whole group"):
        arabicwer.compare(references, systems, "raw", groups=["x"] * 10 + ["y"] * 10)


def test_a_tree_of_folders_in_every_format(tmp_path, capsys):
    references, systems = outputs(random.Random(0), 20, {"big": 0.1, "small": 0.4})
    for name, texts in {"refs": references, **{f"out/{name}": texts for name, texts in systems.items()}}.items():
        (tmp_path / name).mkdir(parents=True)
        for group, rows in (("calls", range(8)), ("news", range(8, 20))):
            (tmp_path / name / f"{group}.txt").write_text("".join(f"utt_{k} {texts[k]}\n" for k in rows), "utf-8")
    expected = arabicwer.compare(references, systems, "lenient", groups=["calls"] * 8 + ["news"] * 12)
    written = {}
    for extension in ("txt", "md", "tex", "csv", "json", "htm"):
        out = tmp_path / f"table.{extension}"
        assert (
            main(["compare", "--ref", f"{tmp_path}/refs", "--hyp", f"{tmp_path}/out", "-p", "lenient", "-o", str(out)])
            == 0
        )
        written[extension] = out.read_text("utf-8")
        assert expected.main.policy.sha256 in written[extension] and "news" in written[extension]
    assert written["csv"] == expected.to_csv()
    assert json.loads(written["json"])["policies"] == expected.to_dict()["policies"]
    assert written["md"].startswith("| system | calls | news | pooled | mean |") and r"\toprule" in written["tex"]
    assert [row["level"] for row in csv.DictReader(io.StringIO(written["csv"]))][::2] == [
        "group",
        "group",
        "pooled",
        "mean",
    ]


def test_latex_compiles_and_keeps_names_as_text(tmp_path):
    needs(shutil.which("pdflatex"), "pdflatex")
    names = ["a_b & c%", r"\input{absent}", "[x] $#^~", "*<|>"]
    references, systems = outputs(random.Random(0), 20, dict(zip(names, (0.1, 0.1, 0.2, 0.6), strict=True)))
    policies, first = ["raw", "lenient[taa_marbuta=keep]"], systems[names[0]]
    results = [
        arabicwer.compare(references, systems, policies, groups=names * 5),
        arabicwer.compare(references, systems, policies),
        arabicwer.sweep(references, first, policies, 20, groups=names * 5),
        arabicwer.ablate(references, first),
    ]
    tables = "".join(result.to_latex() for result in results)
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}"
    )
    run("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex", cwd=tmp_path)
    assert (tmp_path / "paper.pdf").exists() and r"a\_b \& c\%" in tables
    rows = [line for line in results[1].to_markdown().splitlines() if line.startswith("|")]
    assert {row.replace(r"\|", "").count("|") for row in rows} == {4}
