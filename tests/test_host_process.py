"""The library as a guest in another program's process: workers, global state and Ctrl-C."""

import json
import multiprocessing
import pickle
import shutil
import sys
import tarfile
import threading
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from operator import methodcaller
from pathlib import Path

import datasets
import pandas as pd
import pyarrow as pa
import pytest

import arabicwer
from arabicwer.corpus import Corpus
from arabicwer.pages import static
from arabicwer.readers import storage
from arabicwer.scoring.batches import ordered_map
from tests.conftest import ROOT, run

ROWS = 3000
REFERENCES = [f"ذهب الولد {n} " + "إلى المدرسة " * (n % 5) + "<unk>" * (n % 7 == 0) for n in range(ROWS)]
HYPOTHESES = [f"ذهب {n} " + "الى المدينة " * (n % 3) for n in range(ROWS)]
STARTS = range(0, ROWS, 10)


def read(folder, references=REFERENCES):
    lines = [
        f"u{n}\t{said}\t{heard}\tذهب\n" for n, (said, heard) in enumerate(zip(references, HYPOTHESES, strict=True))
    ]
    path = folder / "pairs.tsv"
    path.write_text("".join(["id\treference\tours\ttheirs\n", *lines]), "utf-8")
    return arabicwer.read_corpus([path], hyp_column=["ours", "theirs"])


@pytest.fixture
def spilled(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "MEMORY_CHARACTERS", 1000)
    monkeypatch.setattr("arabicwer.readers.sources.CHUNK_BYTES", 4096)
    corpus = read(tmp_path).of("ours")
    assert isinstance(corpus.hypotheses, storage.StoredColumn)
    return corpus


@pytest.fixture(params=[1000, storage.MEMORY_CHARACTERS], ids=["spilled", "small"])
def memory(request, monkeypatch):
    monkeypatch.setattr(storage, "MEMORY_CHARACTERS", request.param)


def copied(value):
    return pickle.loads(pickle.dumps(value))


def rate_from(corpus, start):
    return arabicwer.wer(corpus[start : start + 10], policy="lenient")


def expected_rates():
    return [arabicwer.wer(REFERENCES[n : n + 10], HYPOTHESES[n : n + 10], "lenient") for n in STARTS]


def test_forked_workers_read_one_corpus_at_once(spilled):
    def check():
        for _ in range(50):
            assert spilled.hypotheses[:] == HYPOTHESES
        assert [rate_from(spilled, start) for start in STARTS] == expected

    expected = expected_rates()
    workers = [multiprocessing.get_context("fork").Process(target=check) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0] * 4


def test_a_spawned_worker_takes_a_corpus_and_returns_a_score(spilled):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        score = pool.submit(arabicwer.score, spilled, policy="lenient").result()
    assert score == arabicwer.score(REFERENCES, HYPOTHESES, "lenient")
    assert score.corpus.columns() == spilled.columns()


def test_datasets_maps_over_a_corpus_in_two_processes(spilled):
    starts = datasets.Dataset.from_dict({"start": list(STARTS)})
    mapped = starts.map(lambda row: {"wer": rate_from(spilled, row["start"])}, num_proc=2)
    assert list(mapped["wer"]) == expected_rates()


@pytest.mark.extras
def test_dask_scores_the_parts_of_a_corpus(spilled):
    from dask.distributed import Client, LocalCluster

    parts = [spilled[:1000], spilled.take(range(1000, ROWS))]
    cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client:
        whole = client.submit(arabicwer.score, spilled, policy="lenient").result()
        shards = client.gather(client.map(arabicwer.score, parts, policy="lenient"))
    assert whole == sum(shards) == arabicwer.score(REFERENCES, HYPOTHESES, "lenient")


@pytest.mark.usefixtures("memory")
@pytest.mark.parametrize(
    "part",
    [lambda corpus: corpus, lambda corpus: corpus[2000:], lambda corpus: corpus[2000:].take([3, 500, 900])],
    ids=["whole", "slice", "take"],
)
def test_a_pickled_corpus_keeps_its_rows_and_their_places(tmp_path, part):
    references = [*REFERENCES[:2500], "{ نعم / لا }", *REFERENCES[2501:]]
    corpus = part(read(tmp_path, references).of("ours"))
    copy = copied(corpus)
    assert (copy.columns(), copy.provenance) == (corpus.columns(), corpus.provenance)
    with pytest.raises(arabicwer.InputError, match=r"pairs\.tsv, line 2502"):
        arabicwer.wer(copy, policy="lenient")


@pytest.mark.usefixtures("memory")
@pytest.mark.parametrize(
    ("function", "shown"),
    [
        (arabicwer.score, lambda score: (repr(score), score.alignments, len(score.words.rows.utterance))),
        (arabicwer.sweep, methodcaller("to_html")),
        (arabicwer.explain, methodcaller("to_html")),
        (arabicwer.compare, methodcaller("to_html")),
    ],
    ids=["score", "sweep", "explain", "compare"],
)
def test_a_result_pickles_before_and_after_it_is_shown(tmp_path, function, shown):
    corpus = read(tmp_path)
    result = function(corpus if function is arabicwer.compare else corpus.of("ours"), exclude_tags="<unk>")
    fresh = copied(result)
    expected = shown(result)
    assert shown(fresh) == expected
    assert shown(copied(result)) == expected


@pytest.mark.parametrize("column", [list, pa.array, pd.Series])
def test_a_score_of_columns_pickles(column):
    score = arabicwer.score(column(REFERENCES), column(HYPOTHESES), "lenient")
    assert copied(score) == score
    assert copied(score).corpus.columns() == score.corpus.columns()


def test_a_pickle_outlives_the_files_of_a_dataset(tmp_path):
    datasets.Dataset.from_dict({"said": REFERENCES, "heard": HYPOTHESES}).save_to_disk(tmp_path / "set")
    dataset = datasets.load_from_disk(tmp_path / "set")
    pickled = pickle.dumps(arabicwer.score(dataset["said"], dataset["heard"], "lenient"))
    shutil.rmtree(tmp_path / "set")
    assert pickle.loads(pickled).corpus.hypotheses[:] == HYPOTHESES


def test_a_pickle_holds_a_shared_column_once_and_only_the_rows_taken(spilled):
    size = len(pickle.dumps(spilled))
    assert len(pickle.dumps([spilled.of("ours") for _ in range(10)])) < 1.1 * size
    assert len(pickle.dumps(spilled.take([1, 2]))) < 0.1 * size


def test_no_function_changes_the_state_of_the_process(tmp_path):
    """In a new process, where no earlier test can have made a lasting change already."""
    changes = run(sys.executable, "-m", "tests.host.global_state", tmp_path, cwd=ROOT).stdout
    assert json.loads(changes) == []


def test_a_small_call_allocates_no_large_block():
    """Once glibc has seen a large block freed, it keeps the host's freed arrays of up to that size."""
    arabicwer.wer(REFERENCES[:30], HYPOTHESES[:30], "lenient")
    tracemalloc.start()
    arabicwer.wer(REFERENCES[:30], HYPOTHESES[:30], "lenient")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


@pytest.mark.parametrize("pairs", [1, 8])
def test_ctrl_c_is_raised_without_waiting_for_a_long_pair(pairs):
    run(sys.executable, "-m", "tests.host.interrupting", "api", str(pairs), cwd=ROOT, status=130, timeout=30)


def test_ctrl_c_stops_the_threads():
    def endless(*_):
        busy.add(threading.current_thread())
        while not over.is_set():
            time.sleep(0.01)

    def batches():
        yield from [Corpus((["a"],), {"ours": ["b"]})] * 2
        while not busy:
            time.sleep(0.01)
        raise KeyboardInterrupt

    busy, over = set(), threading.Event()
    with pytest.raises(KeyboardInterrupt):
        list(ordered_map(endless, batches()))
    for thread in list(busy):
        thread.join(10)
    alive = [thread for thread in busy if thread.is_alive()]
    over.set()
    assert alive == []


def test_very_long_pairs_go_in_batches_of_one():
    """RapidFuzz cannot be stopped within a batch."""
    texts = ["a" * 400_000] * 4
    assert [len(batch) for batch in Corpus((texts,), {"ours": texts}).batches()] == [1] * 4


def test_pyodide_is_unpacked_where_tarfile_has_no_filters(tmp_path, monkeypatch):
    """Python 3.11.0 to 3.11.3 lack them."""
    with tarfile.open(tmp_path / "pyodide.tgz", "w:gz") as archive:
        for name in static.PYODIDE_FILES:
            archive.add(__file__, f"package/{name}")
    monkeypatch.setattr(tarfile.TarFile, "extractall", lambda self, path: None)
    static.unpack_pyodide(tmp_path / "pyodide.tgz", tmp_path / "pyodide")
    assert (tmp_path / "pyodide/pyodide.mjs").read_bytes() == Path(__file__).read_bytes()
