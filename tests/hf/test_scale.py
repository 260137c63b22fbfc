import math
import sys

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import arabicwer
from tests.conftest import ROOT, run


@pytest.fixture
def dataset(sample):
    columns = {"text": ["", "", *sample.references * 9], "pseudo": ["", "نعم", *sample.hypotheses * 9]}
    return datasets.Dataset.from_dict(columns)


@pytest.mark.parametrize("options", [{"batched": True, "batch_size": 1}, {"batched": True, "num_proc": 2}, {}])
def test_map(dataset, options):
    rates = dataset.map(arabicwer.make_map_function("text", "pseudo", "dediac"), **options)["wer"]
    assert list(rates) == [0, math.inf, *arabicwer.score(dataset["text"], dataset["pseudo"], "dediac").pair_rates[2:]]


def test_map_while_streaming(dataset):
    scored = dataset.to_iterable_dataset().map(arabicwer.make_map_function("text", "pseudo", unit="char"), batched=True)
    kept = [row["text"] for row in scored.filter(lambda row: row["cer"] == 0)]
    pairs = zip(dataset["text"], dataset["pseudo"], strict=True)
    assert kept == [said for said, heard in pairs if arabicwer.normalize(said) == arabicwer.normalize(heard)]


def test_a_second_system_does_not_erase_the_first():
    data = datasets.Dataset.from_dict({"text": ["نعم"], "a": ["نعم"], "b": ["لا"]})
    first = data.map(arabicwer.make_map_function("text", "a"), batched=True)
    with pytest.raises(arabicwer.InputError, match="column="):
        first.map(arabicwer.make_map_function("text", "b"), batched=True)
    both = first.map(arabicwer.make_map_function("text", "b", column="wer_b"), batched=True)
    assert (both[0]["wer"], both[0]["wer_b"]) == (0, 1)
    assert first.map(arabicwer.make_map_function("text", "b", column="wer"), batched=True)[0]["wer"] == 1


@pytest.mark.parametrize("batched", [True, False])
def test_the_empty_cells_of_a_csv_file_are_empty_transcripts(batched, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("id,text,pseudo\n1,نعم,\n2,نعم,نعم\n3,,لا\n4,,\n", "utf-8")
    data = datasets.Dataset.from_csv(str(path), cache_dir=str(tmp_path))
    scored = data.map(arabicwer.make_map_function("text", "pseudo"), batched=batched)
    assert list(scored["wer"]) == [1, 0, math.inf, 0]
    assert scored[0]["pseudo"] is None


def test_the_cache_follows_the_policy(dataset):
    def fingerprint(policy):
        return dataset.map(arabicwer.make_map_function("text", "pseudo", policy), batched=True)._fingerprint

    assert fingerprint("raw") == fingerprint("raw") != fingerprint("lenient")


@pytest.mark.extras
def test_the_dask_recipe_adds_up(sample, tmp_path):
    table = pa.table({"reference": sample.references * 30, "hypothesis": sample.hypotheses * 30})
    shards = [tmp_path / f"{start}.parquet" for start in (0, 100, 200)]
    for path in shards:
        pq.write_table(table.slice(int(path.stem), 100), path)
    printed = run(sys.executable, ROOT / "docs/examples/dask_shards.py", *shards, "--policy", "dediac").stdout
    assert printed.strip() == repr(arabicwer.score(table["reference"], table["hypothesis"], "dediac"))
