import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import evaluate
import pandas as pd
import pytest

import arabicwer
from tests import reference


@pytest.fixture
def metric():
    return evaluate.load("arabicwer")


def expected(references, hypotheses, policy="lenient"):
    words, characters = (
        list(
            map(
                sum,
                zip(
                    *(reference.score_pair(*pair, policy, unit) for pair in zip(references, hypotheses, strict=True)),
                    strict=True,
                ),
            )
        )
        for unit in ("word", "char")
    )
    return {
        "wer": sum(words[1:]) / words[0],
        "cer": sum(characters[1:]) / characters[0],
        "hits": words[0] - words[1] - words[2],
        **dict(zip(("reference_words", "substitutions", "deletions", "insertions"), words, strict=True)),
        "policy": arabicwer.load_policy(policy).id,
        "policy_sha256": arabicwer.load_policy(policy).sha256,
    }


@pytest.mark.parametrize("copies", [1, 10])
@pytest.mark.parametrize("config", [None, "strict-orth", "arabicwer-1/raw"])
def test_the_config_name_is_the_policy(sample, config, copies):
    texts = sample.references * copies, sample.hypotheses * copies
    result = evaluate.load("arabicwer", config).compute(references=texts[0], predictions=texts[1])
    assert json.loads(json.dumps(result)) == expected(*texts, (config or "lenient").split("/")[-1])


def test_a_policy_file_as_the_config_name(tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps({"spec": "arabicwer-steps-1", "policy_id": "lab/mine", "extends": "dediac"}))
    for config in (str(path), path):
        assert evaluate.load("arabicwer", config).compute(references="نعم.", predictions="نعم")["policy"] == "lab/mine"


def test_the_policy_as_a_keyword_of_load(sample):
    texts = {"references": sample.references, "predictions": sample.hypotheses}
    assert evaluate.load("arabicwer", policy="raw").compute(**texts) == expected(*texts.values(), "raw")
    assert evaluate.load("arabicwer", "arabicwer-1/raw", policy="raw").policy.name == "raw"
    with pytest.raises(arabicwer.PolicyError, match="different policies"):
        evaluate.load("arabicwer", "lenient", policy="raw")


@pytest.mark.parametrize(
    "call",
    [
        lambda metric: evaluate.load("arabicwer", polcy="raw"),
        lambda metric: metric.compute(references="أ", predictions="أ", polcy="raw"),
        lambda metric: metric.add_batch(references=["أ"], predictions=["أ"], polcy="raw"),
        lambda metric: metric.add(reference="أ", prediction="أ", polcy="raw"),
        lambda metric: arabicwer.make_compute_metrics(None, polcy="raw"),
        lambda metric: arabicwer.attach(None, polcy="raw"),
        lambda metric: arabicwer.make_map_function("a", "b", polcy="raw"),
    ],
)
def test_an_unknown_keyword_is_an_error(metric, call):
    with pytest.raises(TypeError, match="polcy"):
        call(metric)


def test_concatenate_texts_is_refused_with_its_replacement(metric):
    references, predictions = ["أ ب", "ج"], ["أ", "ب ج"]
    with pytest.raises(arabicwer.InputError, match="join"):
        metric.compute(references=references, predictions=predictions, concatenate_texts=True)
    assert metric.compute(references=references, predictions=predictions, concatenate_texts=False)["wer"] == 2 / 3
    assert metric.compute(references=" ".join(references), predictions=" ".join(predictions))["wer"] == 0


def test_alternatives(metric):
    texts = {"references": ["{ قال / قالت } نعم"], "predictions": ["قالت نعم"]}
    loaded = evaluate.load("arabicwer", alternatives=True)
    loaded.add_batch(**texts)
    assert loaded.compute()["wer"] == metric.compute(**texts, alternatives=True)["cer"] == 0
    assert loaded.compute(references="(قال) نعم", predictions="نعم", alternatives=False)["wer"] == 0.5


def test_an_unknown_config_fails_at_load():
    with pytest.raises(arabicwer.PolicyError, match="lenient"):
        evaluate.load("arabicwer", "lenent")


def test_add_and_add_batch(metric, sample):
    metric.add(reference=sample.references[0], prediction=sample.hypotheses[0])
    metric.add_batch(references=iter(sample.references[1:4]), predictions=pd.Series(sample.hypotheses)[1:4])
    metric.add_batch(references=[], predictions=[])
    assert len(metric) == 4
    result = pickle.loads(pickle.dumps(metric)).compute(
        references=sample.references[4:], predictions=sample.hypotheses[4:]
    )
    assert result == expected(sample.references, sample.hypotheses)
    assert metric.compute() == expected(sample.references[:4], sample.hypotheses[:4])
    with pytest.raises(arabicwer.InputError, match="nothing to score"):
        metric.compute()


def test_combine(sample):
    both = evaluate.combine({"strict": evaluate.load("arabicwer", "raw"), "loose": "arabicwer"})
    both.add(sample.hypotheses[0], sample.references[0])
    both.add_batch(sample.hypotheses[1:], sample.references[1:])
    result = both.compute()
    assert result["strict_wer"] == expected(sample.references, sample.hypotheses, "raw")["wer"]
    assert result["loose_wer"] == expected(sample.references, sample.hypotheses)["wer"]


@pytest.mark.parametrize("bad", [None, float("nan"), 5, ["ب"], b"b"])
@pytest.mark.parametrize("method", ["compute", "add_batch"])
def test_every_element_is_checked_and_nothing_is_lost(metric, method, bad):
    metric.add(reference="نعم", prediction="لا")
    with pytest.raises(arabicwer.InputError, match=r"predictions\[1\]"):
        getattr(metric, method)(references=["أ", "ب"], predictions=["أ", bad])
    with pytest.raises(arabicwer.InputError, match=r"predictions\[0\]"):
        metric.add(reference="أ", prediction=bad)
    assert metric.compute()["reference_words"] == 1


def test_bare_strings_empty_lists_and_surrogates(metric):
    assert metric.compute(references="نعم لا", predictions="نعم")["wer"] == 0.5
    assert metric.compute(references=[], predictions=[])["wer"] is None
    assert metric.compute(references=["\ud800"], predictions=["\udc00"], policy="raw")["wer"] == 1


def test_several_references(metric):
    metric.add(reference=["أ ب", "أ ج"], prediction="أ ج")
    with pytest.raises(arabicwer.InputError, match="every batch"):
        metric.add(reference="أ", prediction="أ")
    result = metric.compute()
    assert (result["mr_wer"], result["av_wer"]) == (0, 0.25)


def test_urdu_must_name_a_policy_and_is_not_lost(metric):
    metric.add(reference="میرا بھائی ہے", prediction="میرا بہائی ہے")
    with pytest.raises(arabicwer.UrduPolicyRequiredError, match="urdu-eval"):
        metric.compute()
    assert metric.compute(policy="urdu-eval")["substitutions"] == 1


def test_one_instance_across_threads(metric):
    def compute(size):
        return metric.compute(references=["أ ب"] * size, predictions=["أ"] * size)["deletions"]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(compute, range(200))) == list(range(200))
        list(pool.map(lambda k: metric.add(reference=f"{k} ب", prediction=f"{k}"), range(500)))
    assert metric.compute()["hits"] == 500


WORKER = """
import evaluate, json, sys
rank, cache, (references, predictions) = int(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3])
metric = evaluate.load("arabicwer", "dediac", num_process=2, process_id=rank, cache_dir=cache)
metric.add_batch(references=references[rank::2], predictions=predictions[rank::2])
print(json.dumps(metric.compute()))
"""


def test_two_processes_give_the_single_process_result(sample, tmp_path):
    texts = json.dumps([[*sample.references, "\ud800 ب"], [*sample.hypotheses, ""]])
    workers = [
        subprocess.Popen([sys.executable, "-c", WORKER, rank, tmp_path, texts], stdout=subprocess.PIPE) for rank in "01"
    ]
    results = [json.loads(worker.communicate(timeout=150)[0]) for worker in workers]
    assert results == [expected(*json.loads(texts), "dediac"), None]
