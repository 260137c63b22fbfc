"""The benchmark's two sides agree, and it finds real pairs. Nothing here judges time."""

import operator
import shutil

import datasets
import pytest

from tests.benchmarks import cold, commands, interfaces, races, real, sclite, timing
from tests.benchmarks.corpora import KINDS, corpus
from tests.conftest import needs


def assert_agreed(race, texts):
    timing.agreed(race, texts, race.ours(*texts), race.peer(*texts))


@pytest.mark.parametrize("target", races.TARGETS, ids=lambda target: target.work)
def test_both_sides_get_the_same_number(target):
    assert_agreed(target.race, corpus(target.kind, 100, 1))


@pytest.mark.parametrize("kind", KINDS)
def test_on_each_kind_of_text(kind):
    for race in (races.WER, races.COUNTS, races.CER, races.CONFUSIONS, races.RAW, *races.ONE_PAIR):
        assert_agreed(race, corpus(kind, 100, 1))


def test_a_different_number_fails_the_race():
    with pytest.raises(AssertionError):
        timing.run(timing.Race(races.RAW.ours, races.WER.peer), corpus("Arabic", 100, 1))


def test_sclite_gets_the_same_counts(tmp_path):
    needs(shutil.which("sctk"), "sclite")
    files = sclite.write_trn(tmp_path, *corpus("Arabic", 100, 1))
    counts = sclite.sclites_counts(*files)
    assert all(counts) and sclite.our_counts(*files)[0] == counts


@pytest.mark.parametrize("name", interfaces.WORK)
def test_each_timed_function_scores_its_hypotheses(name):
    """Its result must change with them, so that no row times work that was skipped or put off."""
    references, hypotheses = corpus("Arabic", 40, 1)

    def figures(texts):
        result = interfaces.WORK[name](references, texts)()
        return str(result.to_dict() if isinstance(result, datasets.Dataset) else result)

    assert figures(hypotheses) == figures(hypotheses) != figures([text[: len(text) // 2] for text in hypotheses])


@pytest.mark.parametrize("name", commands.WORK)
def test_each_command_succeeds(name, tmp_path):
    finished = timing.command_line(*commands.WORK[name](tmp_path, *corpus("Arabic", 40, 1)))
    written = finished.output + "".join(path.read_text("utf-8") for path in tmp_path.glob("out.*"))
    assert "lenient" in written or "sclite" in written


@pytest.mark.slow
@pytest.mark.parametrize("name", cold.WORK)
def test_each_new_process_scores_its_hypotheses(name, tmp_path):
    references, hypotheses = corpus("Arabic", 40, 1)

    def outputs(texts):
        cold.write(tmp_path, (references, texts), 2)
        return [cold.run(tmp_path, arguments)[1] for arguments in cold.WORK[name][:2]]

    assert all(map(operator.ne, outputs(hypotheses), outputs(references)))


def test_real_pairs_are_found_in_each_layout(tmp_path):
    rows = range(real.FEWEST_PAIRS)
    files = {
        "table.tsv": ["id\thypothesis\treference", *(f'{row}\t"لا\tنعم' for row in rows)],
        "small.tsv": ["reference\thypothesis", "نعم\tلا"],
        "lines/ref.txt": ["نعم" for _ in rows],
        "lines/system.txt": ["لا" for _ in rows],
        "lines/notes.txt": ["not a system"],
        "kaldi/text_noverlap.first": [f"u{row} nEm" for row in rows],
        "kaldi/hyp_system": [f"u{row} lA" for row in reversed(rows)],
    }
    for name, lines in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
    sets = {
        name: (len(references), set(references), set(hypotheses))
        for name, (references, hypotheses) in real.sets(tmp_path).items()
    }
    assert sets == {
        "kaldi": (500, {"نعم"}, {"لا"}),
        "lines": (500, {"نعم"}, {"لا"}),
        "table": (500, {"نعم"}, {'"لا'}),
        "mixture": (1500, {"نعم"}, {"لا", '"لا'}),
    }
