import pickle
import re
import sys

import datasets
import jiwer
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import arabicwer
from tests.conftest import run

REFERENCES = ["ذهبتُ إلى المدرسة، صباحًا", "نعم شكرا", "", "كتاب جديد"]
HYPOTHESES = ["ذهبت الى البيت", "نعم شكرا جزيلا", "موسيقى", ""]
CONTAINERS = {
    "tuple": tuple,
    "generator": lambda texts: (text for text in texts),
    "numpy": np.array,
    "objects": lambda texts: np.array(texts, object),
    "pandas": lambda texts: pd.Series(texts, index=range(len(texts) + 5, 5, -1)),
    "arrow": pa.array,
    "chunked": lambda texts: pa.chunked_array([texts[:1], texts[1:]], pa.string()),
    "datasets": lambda texts: datasets.Dataset.from_dict({"text": texts})["text"],
}
if hasattr(datasets, "IterableColumn"):  # streams have columns from datasets 4 on
    CONTAINERS["streaming"] = lambda texts: datasets.Dataset.from_dict({"text": texts}).to_iterable_dataset()["text"]


def test_measures_equal_jiwers():
    ours, transform = arabicwer.process_words(REFERENCES, HYPOTHESES), arabicwer.jiwer_transform("lenient")
    theirs = jiwer.process_words(REFERENCES, HYPOTHESES, transform, transform)
    for name in ("wer", "mer", "wil", "wip", "hits", "substitutions", "deletions", "insertions"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name))
    assert (ours.references, ours.hypotheses) == (theirs.references, theirs.hypotheses)
    assert "WER=75.00%" in jiwer.visualize_alignment(ours).upper()
    letters = arabicwer.jiwer_transform("lenient", "char")
    assert arabicwer.process_characters(REFERENCES, HYPOTHESES).cer == jiwer.cer(
        REFERENCES, HYPOTHESES, letters, letters
    )


def test_a_score():
    score = arabicwer.score(REFERENCES, HYPOTHESES)
    assert str(score) == "WER 75.00% (arabicwer-1/lenient)"
    assert score.pair_rates == [0.5, 0.5, None, 1]
    assert score.mean_pair_rate == pytest.approx(2 / 3)
    assert score.alignments[1][-1]._asdict() == {
        "type": "insert", "ref_start_idx": 2, "ref_end_idx": 2, "hyp_start_idx": 2, "hyp_end_idx": 3
    }  # fmt: skip
    assert pickle.loads(pickle.dumps(score)) == score
    assert not hasattr(score, "cer")


def test_no_reference_words_give_no_rate():
    assert [arabicwer.wer(*pair) for pair in (("", "نعم"), ([], []), (["،"] * 50, ["لا"] * 50))] == [None] * 3
    score = arabicwer.score("", "نعم")
    assert (score.rate, score.insertions, score.wil, str(score)) == (None, 1, None, "WER n/a (arabicwer-1/lenient)")
    assert arabicwer.score([], []).alignments == []


def test_shards_add_up():
    whole = arabicwer.score(REFERENCES, HYPOTHESES)
    shards = [arabicwer.score(REFERENCES[a:b], HYPOTHESES[a:b]) for a, b in ((0, 1), (1, 1), (1, 4))]
    assert sum(shards) == whole and sum(shards).alignments == whole.alignments
    with pytest.raises(arabicwer.PolicyError, match="cannot be added"):
        whole + arabicwer.score([], [], "raw")
    with pytest.raises(arabicwer.InputError, match="CER and WER"):
        whole + arabicwer.score("أ", "أ", unit="char")


def test_alignments_outlive_changes_to_the_input():
    references = list(REFERENCES)
    score = arabicwer.score(references, HYPOTHESES)
    references[0] = "آخر"
    assert score.alignments == arabicwer.score(REFERENCES, HYPOTHESES).alignments


@pytest.mark.parametrize("copies", [1, 30])
@pytest.mark.parametrize("name", CONTAINERS)
def test_any_iterable_of_strings(name, copies):
    make, references, hypotheses = CONTAINERS[name], REFERENCES * copies, HYPOTHESES * copies
    assert arabicwer.wer(make(references), make(hypotheses)) == 0.75
    assert (
        arabicwer.score(make(references), hypotheses).alignments == arabicwer.score(references, hypotheses).alignments
    )
    assert arabicwer.normalise(make(references)) == list(map(arabicwer.normalize, references))


@pytest.mark.parametrize(
    "function", [arabicwer.wer, arabicwer.score, arabicwer.sweep, arabicwer.ablate, arabicwer.explain]
)
@pytest.mark.parametrize("bad", [None, float("nan"), 5, b"x", {"text": "x"}, ["x"], pd.NA])
def test_bad_elements_are_named(function, bad):
    good = ["نعم"] * 20000
    with pytest.raises(TypeError, match=r"references\[19999\]"):
        function([*good[1:], bad], good)
    with pytest.raises(arabicwer.InputError, match=r"hypotheses\[0\]"):
        function(["نعم"], [bad])


@pytest.mark.parametrize("bad", [None, 5, 1.5, b"ab", {"a": "b"}, {"a"}, pd.DataFrame({"a": ["b"]}), np.float64(1)])
def test_bad_sides_are_named(bad):
    for function in (arabicwer.wer, arabicwer.score):
        with pytest.raises(arabicwer.InputError, match="hypotheses must be"):
            function(["a"], bad)


@pytest.mark.parametrize("make", [list, iter])
@pytest.mark.parametrize("sizes", [(2, 1), (8400, 8401), (40000, 0)])
def test_unequal_lengths(make, sizes):
    with pytest.raises(ValueError, match=rf"{sizes[0]:,} references but {sizes[1]:,} hypotheses.*\[{min(sizes)}\]"):
        arabicwer.wer(*(make(["أ"] * size) for size in sizes))


def test_one_sided_steps_and_the_mean_over_utterances():
    references, hypotheses = ["علماء نے کہا.", "ہاں", ""], ["علماء نے #noise کہا", "ہاں", "نہیں"]
    assert arabicwer.wer(references, hypotheses, "wer-we-stand") == pytest.approx((1 / 3 + 0) / 2)
    assert arabicwer.score(references * 20, hypotheses * 20, "wer-we-stand").rate == pytest.approx(1 / 6)


def test_cer_without_spaces():
    policy = arabicwer.load_policy("raw").with_(count_spaces=False)
    assert arabicwer.cer("عبد الله 3 5", "عبدالله 36", policy) == 1 / 9


def test_the_core_is_light():
    code = "import arabicwer, sys; print(arabicwer.sweep('أ', 'ا').to_html() and list(sys.modules))"
    loaded = run(sys.executable, "-c", code).stdout
    assert not [
        name
        for name in ("evaluate", "datasets", "huggingface_hub", "torch", "pandas", "gradio")
        if f"'{name}'" in loaded
    ]


def test_every_public_name_can_be_reached():
    assert all(getattr(arabicwer, name) for name in dir(arabicwer)) and "wer" in dir(arabicwer)
    with pytest.raises(AttributeError, match="no attribute 'word_error_rate'"):
        _ = arabicwer.word_error_rate


def test_only_what_is_used_is_loaded():
    code = "import arabicwer, sys; print(*sys.modules); arabicwer.wer('a', 'b'); print(*sys.modules)"
    imported, scored = run(sys.executable, "-c", code).stdout.splitlines()
    assert "numpy" not in imported and "arabicwer.scoring.counting" in scored
    assert not re.search(r"arabicwer\.(analysis|render|readers|hf|cli|pages|align\.graph|rules\.rule)", scored)


def test_a_command_loads_only_its_own_result(tmp_path):
    (tmp_path / "pairs.tsv").write_text("ref\thyp\nذهب الولد\tذهب ولد\n", encoding="utf-8")
    code = "import sys; from arabicwer.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    printed = run(sys.executable, "-c", code, "score", tmp_path / "pairs.tsv").stdout
    assert "50.00%" in printed and "arabicwer.analysis.report" in printed
    assert not re.search(r"arabicwer\.(analysis\.(comparison|explanation)|render\.html|hf|cli\.verify)", printed)
