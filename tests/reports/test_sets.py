"""A test set among others gets the policy, the figures and the causes that it gets alone."""

import csv
import io
import json
from pathlib import Path

import pytest

import arabicwer
from arabicwer.cli import main
from arabicwer.corpus import Corpus
from tests.readers.test_unforeseen import HYPS, REFS

URDU = ["یہ بھائی کا گھر ہے", "وہ بازار گئے تھے", "ہم کل لاہور جائیں گے"]


def together(*sets):
    """References, hypotheses and groups, from sets that each have a name, references and hypotheses."""
    rows = [(*pair, name) for name, *sides in sets for pair in zip(*sides, strict=True)]
    references, hypotheses, groups = map(list, zip(*rows, strict=True))
    return {"references": references, "hypotheses": hypotheses, "groups": groups}


ARABIC_SET, URDU_SET = ("ar", REFS, HYPS), ("ur", URDU, [text[3:] for text in URDU])


@pytest.mark.parametrize(
    ("others", "references", "policy"),
    [
        ([("ar", REFS * 9, HYPS * 9)], ["بھائی", "گھر", "پہاڑ", "کھانا"], "urdu-eval"),
        ([ARABIC_SET, URDU_SET], ["إلى الأمام", "مدرسة"], "lenient"),
        ([("ur", URDU * 30, URDU * 30)], ["إلى الأمام", "مدرسة", "أعلى"], "lenient"),
        ([ARABIC_SET, URDU_SET], [URDU[0], "نماز عصر وقت مقرر"], "urdu-eval"),
    ],
    ids=["Urdu words", "two Arabic words", "Arabic words beside Urdu", "an Urdu sentence with no sign"],
)
def test_a_small_set_has_its_own_languages_policy(others, references, policy):
    report = arabicwer.sweep(**together(*others, ("small", references, references)))
    assert report["small"].policy.name == policy


def test_a_set_has_the_causes_that_it_has_alone_under_a_named_policy():
    numbers = ("numbers", [*REFS, "اشتريت خمسة وعشرين كتابا"], [*HYPS, "اشتريت 25 كتابا"])
    explanation = arabicwer.explain(**together(URDU_SET, numbers), policy="strict-orth")
    for name, references, hypotheses in (URDU_SET, numbers):
        causes = {share.cause: share.errors for share in explanation.by_group[name]}
        assert causes == arabicwer.explain(references, hypotheses, "strict-orth").causes


def test_the_csv_and_the_json_hold_each_pairs_scores_and_each_total_names_its_sets():
    given = together(ARABIC_SET, URDU_SET, ("more", REFS[:2], HYPS[:2]))
    report = arabicwer.sweep(**given)
    rows = [row for row in csv.DictReader(io.StringIO(report.to_csv())) if row["policy_id"] == "arabicwer-1/raw"]
    assert [row["test_sets"] for row in rows if row["pair_id"] == "*corpus*"] == ["ar, more", "ur"]
    expected = arabicwer.score(given["references"], given["hypotheses"], "raw").pair_rates
    assert {int(row["pair_id"]): float(row["wer"]) for row in rows if row["pair_id"].isdecimal()} == dict(
        enumerate(expected, 1)
    )
    assert [pair["scores"]["arabicwer-1/raw"]["wer"] for pair in report.to_dict()["pairs"]] == expected
    assert set(report.to_pandas(level="pooled")["test_sets"]) == {"ar, more", "ur"}


@pytest.mark.parametrize("named", ["ar", "more"])
def test_naming_one_sets_policy_takes_none_from_the_others(named):
    given = together(ARABIC_SET, ("more", REFS, REFS))
    report = arabicwer.sweep(**given, policies=["raw", "lenient"], group_policy={named: "lenient"})
    assert [result.policy.name for result in report] == ["raw", "lenient"]


@pytest.mark.extras
def test_the_causes_of_sets_under_different_policies_are_drawn_together():
    (axes,) = arabicwer.explain(**together(ARABIC_SET, URDU_SET)).plot().axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["ar", "ur"]


@pytest.mark.parametrize("function", [arabicwer.compare, arabicwer.explain])
def test_a_set_that_no_system_has_is_refused(function):
    systems = dict.fromkeys("ab", (*REFS, None, None, None))
    with pytest.raises(arabicwer.InputError, match="No system has the test set 'ur'"):
        function(REFS + URDU, systems, groups=["ar"] * 12 + ["ur"] * 3)
    with pytest.raises(arabicwer.InputError, match="no system"):
        function(REFS, {})


def test_key_terms_are_compared_only_on_the_same_utterances(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lacking = arabicwer.compare(REFS, {"a": HYPS[:6] + [None] * 6, "b": HYPS, "c": REFS}, groups=[*"xxxxxxyyyyyy"])
    Path("run.json").write_text(lacking.to_json(), "utf-8")
    Path("terms.txt").write_text("السفينة\nتونس\n", "utf-8")
    assert main(["compare", "run.json", "--terms", "terms.txt", "-o", "terms.json"]) == 0
    assert list(json.loads(Path("terms.json").read_bytes())["key_terms"]) == ["b", "c"]


def test_a_slice_of_a_corpus_scores_as_its_rows_do():
    references = [f"{text} <UNK>" if row % 3 == 1 else text for row, text in enumerate(REFS)]
    corpus = Corpus((references,), {"system": HYPS})
    part, rows = corpus[2:9], corpus.take(range(2, 9))
    assert arabicwer.score(part, exclude_tags="<UNK>") == arabicwer.score(rows, exclude_tags="<UNK>")
    assert arabicwer.sweep(part).to_csv() == arabicwer.sweep(rows).to_csv()
    assert arabicwer.sweep(part).to_json() == arabicwer.sweep(rows).to_json()
    assert str(arabicwer.explain(part)) == str(arabicwer.explain(rows))


def test_a_key_term_is_found_in_each_set_as_it_is_there_alone():
    arabic, urdu = ["زرت تونس وبتونس أهلي", *REFS[:3]], [*URDU, "یہ بکرا کرا کے لایا ہے"]
    given = together(("ar", arabic, arabic), ("ur", urdu, urdu))
    corpus = Corpus((given["references"],), {"system": given["hypotheses"]}, metadata={"group": given["groups"]})
    terms = arabicwer.key_terms(corpus, terms=["تونس", "کرا"], policy="raw")
    assert [term.said for term in terms.terms] == [2, 1]


def test_scores_against_the_closest_reference_add_up_under_that_name():
    several = [[text, text[1:]] for text in REFS]
    closest = arabicwer.Score.of_words(arabicwer.score(several, HYPS).words)
    assert (closest + closest).measure == "closest-reference WER"
    with pytest.raises(arabicwer.InputError, match="cannot be added"):
        _ = closest + arabicwer.score(several, HYPS)
