"""Systems against a baseline, and a policy for each test set."""

import json

import numpy as np
import pytest

import arabicwer
from arabicwer.cli import main
from tests.readers.test_unforeseen import REFS

GROUPS = ["calls"] * 4 + ["news"] * 8
OLD = REFS[:4] + [text.rpartition(" ")[0] for text in REFS[4:]]
NEW = [REFS[0].replace("الميناء", "المينا"), *REFS[1:]]
URDU = ["یہ بھائی کا گھر ہے", "وہ بازار گئے تھے"]


def gated(max_rise, new=NEW):
    return arabicwer.compare(REFS, {"old": OLD, "new": new}, groups=GROUPS, baseline="old", max_rise=max_rise)


def test_a_test_set_that_gets_worse_fails_though_the_pool_gets_better():
    comparison, rise = gated(0.5), 100 * arabicwer.wer(REFS[:4], NEW[:4])
    calls, news, pooled = comparison.changes
    assert (calls.group, calls.points) == ("calls", pytest.approx(rise)) and news.points < 0 and pooled.points < 0
    assert all(change.ci95[0] <= change.points <= change.ci95[1] for change in comparison.changes)
    assert not comparison.passed and gated(rise).passed and not gated(rise - 0.01).passed
    worse, better = comparison.moves["new"]
    assert ([move.id for move in worse], len(better)) == (["1"], 8)
    markdown = comparison.to_markdown()
    assert (
        markdown.startswith("FAILED: new rises by 5.00 points on calls") and "| Other deletion | \\-14.55 |" in markdown
    )
    assert "Changes from the baseline" in comparison.to_html() and len(comparison.to_pandas("changes")) == 3


def test_a_system_that_lacks_a_test_set_fails():
    assert not gated(50, [None] * 4 + REFS[4:]).passed
    assert not arabicwer.compare([""], {"old": [""], "new": ["نعم"]}, baseline="old", max_rise=1).passed


@pytest.mark.parametrize(
    "options", [{"max_rise": 1}, {"baseline": "nope"}, {"baseline": "old", "max_rise": float("nan")}]
)
def test_a_gate_that_cannot_be_judged_is_refused(options):
    with pytest.raises(arabicwer.InputError, match=r"baseline|max_rise"):
        arabicwer.compare(REFS, {"old": OLD, "new": NEW}, **options)


def test_the_command_exits_with_1_and_still_writes_its_report(tmp_path, capsys):
    for name, texts in (("old", OLD), ("new", NEW)):
        rows = map("\t".join, zip(GROUPS, REFS, texts, strict=True))
        (tmp_path / f"{name}.tsv").write_text("\n".join(["set\tref\thyp", *rows]), "utf-8")
    command = [
        "compare",
        *(str(tmp_path / f"{name}.tsv") for name in ("old", "new")),
        "--baseline",
        "old.tsv",
        "--max-rise",
        "0.5",
    ]
    assert main(command) == 0
    assert main([*command, "--group-by", "set", "-o", str(tmp_path / "a.md")]) == 1
    assert "FAILED" in (tmp_path / "a.md").read_text("utf-8") and "on calls" in capsys.readouterr().err


def test_each_test_set_has_its_own_languages_policy_and_none_is_pooled_across_them():
    references, groups = REFS + URDU, [*GROUPS, "urdu", "urdu"]
    systems = {"old": OLD + URDU, "new": NEW + [text.replace("بھ", "بہ") for text in URDU]}
    comparison = arabicwer.compare(references, systems, groups=groups)
    assert "urdu (urdu-eval)" in str(comparison) and "pooled (lenient)" in comparison.to_markdown()
    assert comparison["urdu"].main.scores["new"].rate == arabicwer.wer(URDU, systems["new"][12:], "urdu-eval") > 0
    assert set(comparison.to_pandas("pooled").pairs) == {12, 2}
    with pytest.raises(arabicwer.InputError, match="different policies"):
        _ = comparison.main
    assert not arabicwer.compare(references, systems, groups=groups, baseline="old", max_rise=6).passed
    for result in (
        comparison,
        arabicwer.sweep(references, systems["new"], groups=groups),
        arabicwer.explain(references, systems, groups=groups),
    ):
        assert all(
            "urdu-eval" in text
            for text in (str(result), result.to_html(), result.to_csv(), result.to_latex(), result.to_json())
        )

    named = arabicwer.compare(references, systems, "strict-orth", groups=groups, group_policy={"calls": "raw"})
    assert [(part.policy.name, list(part.corpus.groups)) for part in named.parts] == [
        ("raw", ["calls"]),
        ("strict-orth", ["news", "urdu"]),
    ]
    assert arabicwer.compare(references, systems, "raw", groups=groups).main.pooled.cells["new"].score.pairs == 14


def test_a_comparison_prints_one_table_and_a_line_for_each_other_policy():
    text = str(arabicwer.compare(REFS, {"old": OLD, "new": NEW}, groups=["all"] * 12, top=3))
    assert text.count("arabicwer-1/raw") == 1 and "pooled" not in text and "mean" not in text
    assert len(text.splitlines()) < 40


def test_a_baseline_is_never_taken_for_one_of_a_like_name():
    systems = {"prod": REFS, "model-1.1": OLD, 2000: OLD}
    with pytest.raises(arabicwer.InputError, match="the systems are"):
        arabicwer.compare(REFS, systems, baseline="model-1.0", max_rise=1)
    for name, meant in (("runs/model-1.1.json", "model-1.1"), (2000, "2000")):
        report = json.loads(arabicwer.compare(REFS, systems, baseline=name, max_rise=np.int64(1)).to_json())
        assert report["run"]["options"]["baseline"] == meant


def test_the_pool_of_the_baselines_own_sets_is_checked_where_it_lacks_one():
    references, groups = [*REFS[:3], "", "", REFS[3]], ["calls"] * 3 + ["noise"] * 2 + ["extra"]
    systems = {"old": [*references[:5], None], "new": [*REFS[:3], "شكرا لكم", "شكرا لكم", REFS[3]]}
    comparison = arabicwer.compare(references, systems, groups=groups, baseline="old", max_rise=0.5)
    assert not comparison.passed and "'extra'" in comparison.notes[-1]
    assert comparison.changes[-1].points == pytest.approx(100 * arabicwer.wer(references[:5], systems["new"][:5]))


def test_sets_under_different_policies_have_one_verdict():
    references, groups = [*REFS[:3], *URDU, "", ""], ["ar"] * 3 + ["ur"] * 2 + ["noise"] * 2

    def gate(old, new):
        return arabicwer.compare(references, {"old": old, "new": new}, groups=groups, baseline="old", max_rise=0.5)

    for passing in (gate(references, references), gate([*REFS[:3], None, None, "", ""], references)):
        assert passing.passed and passing.to_dict()["passed"] and "FAILED" not in str(passing)
    failing = gate(references, [*REFS[:3], "یہ", "وہ", "", ""])
    assert not failing.passed and failing.to_markdown().startswith("FAILED") and "PASSED" not in str(failing)


def test_the_changes_name_their_measure():
    several = [[text, text[1:]] for text in REFS]
    comparison = arabicwer.compare(several, {"old": OLD, "new": NEW}, unit="char", baseline="old")
    assert set(comparison.to_pandas("changes")["measure"]) == {"MR-CER"}


def test_a_page_gives_one_verdict():
    assert "FAILED: " in gated(0.5).to_html() and "PASSED: " in gated(50).to_html()
    assert "FAILED" not in gated(0.5).to_html("ar") and "aw-verdict" in gated(0.5).to_html("ar")
    systems, groups = {"old": OLD + URDU, "new": [*REFS, "یہ", "وہ"]}, [*GROUPS, "urdu", "urdu"]
    page = arabicwer.compare(REFS + URDU, systems, groups=groups, baseline="old", max_rise=0.5).to_html()
    assert page.count("FAILED: ") == 1 and "PASSED" not in page
