"""Features crossed with each other: every interface and format gives one figure, under one name, or refuses."""

import base64
import csv
import html
import io
import json
import os
import random
import re
from dataclasses import dataclass, replace

import pytest

import arabicwer
from arabicwer.cli import main
from arabicwer.pages import calculator, form

SEEDS = range(int(os.environ.get("ARABICWER_SEEDS", "24")))
TAG = "<UNK>"
PHRASES = [  # Each list holds ways to write one thing, which some policy forgives.
    [
        ["ما لوش", "مالوش"],
        ["خمسة وعشرين", "25", "٢٥"],
        ["خمسين في المئة", "50%"],
        ["ميتينج", "meeting"],
        ["المدرسة", "المدرسه", "المَدْرَسَة،"],
        ["إلى", "الى"],
        ["ثلاثة", "تلاتة", "3"],
        ["[موسيقى]", "موسيقى", "اه", "،"],
        ["ذهب", "وذهب", "و ذهب"],
    ],
    [
        ["کر کے", "کرکے"],
        ["پانچ سو", "500", "۵۰۰"],
        ["گھر", "گھر۔"],
        ["اسکول", "سکول", "school"],
        ["ہے", "ہیں"],
        ["[موسیقی]", "۔"],
    ],
    [["a b", "ab"], ["bc", "b c", "Bc."], ["c"], ["[x]", "-"]],
]
POLICIES = [
    *(policy.id for policy in arabicwer.list_policies()),
    *["raw", "lenient", "spoken-ar", "spoken-ur", "dialect-ar"] * 2,
    "raw[spacing=any]",
    "lenient[fillers=True+conventions=sclite]",
    "lenient[average=per-utterance]",
]


@dataclass
class Case:
    """A corpus, and how to score it. The system `partial` lacks the group `b`."""

    references: list[list[str]]
    hypotheses: list[str]
    partial: list[str | None]
    groups: list[str]
    alternatives: bool
    exclude_tags: list[str]
    policy: str
    unit: str

    @property
    def options(self):
        return {"alternatives": self.alternatives, "exclude_tags": self.exclude_tags}

    @property
    def several(self):
        return max(map(len, self.references)) > 1

    def measure(self, unit=None):
        return "MR-" * self.several + ("WER" if (unit or self.unit) == "word" else "CER")

    def score(self, unit=None):
        return arabicwer.score(self.references, self.hypotheses, self.policy, unit or self.unit, **self.options)

    def call(self, function, **more):
        return function(self.references, self.hypotheses, self.policy, **self.options, **more)

    def only(self, group):
        rows = [row for row, name in enumerate(self.groups) if name == group]
        columns = ("references", "hypotheses", "partial", "groups")
        return replace(self, **{name: [getattr(self, name)[row] for row in rows] for name in columns})

    def as_file(self):
        """The corpus as JSON Lines, and the names of its reference columns."""
        columns = [f"reference{number}" for number in range(max(map(len, self.references)))]
        lines = []
        for row, references in enumerate(self.references):
            record = dict.fromkeys(columns, "") | dict(zip(columns, references, strict=False))
            record |= {"id": f"utt_{row}", "hypothesis": self.hypotheses[row], "set": self.groups[row]}
            lines.append(json.dumps(record) + "\n")
        return "".join(lines), columns


def transcript(rng, spoken, phrases, *, syntax=False):
    """One way to write what was spoken, with a few slips."""
    words = []
    for ways in spoken:
        word = rng.choice(rng.choice(phrases) if rng.random() < 0.15 else ways)
        chance = rng.random() if syntax else 1
        if chance < 0.15:
            word = f"{{ {word} / {rng.choice([*rng.choice(phrases), '@'])} }}"
        elif chance < 0.3 and word.isalpha():
            word = rng.choice([f"({word})", f"{word[:-1] or word}-", f"-{word[1:] or word}"])
        words += [word] * rng.choices([0, 1, 2], [1, 16, 1])[0]
    return " ".join(words)


def drawn(seed):
    rng = random.Random(seed)
    phrases, alternatives, most = rng.choice(PHRASES), rng.random() < 0.5, rng.choice([1, 2, 3])
    widths = {"a": most, "b": rng.randint(1, most)}
    groups = ["a", "b", *rng.choices("ab", k=rng.choice([0, 4, 30]))]
    is_ragged = rng.random() < 0.3
    references, hypotheses, partial = [], [], []
    for row, group in enumerate(groups):
        spoken = rng.choices(phrases, k=rng.randint(0 if row > 1 else 4, 6))
        own = [transcript(rng, spoken, phrases, syntax=alternatives) for _ in range(widths[group])]
        if row <= 1:  # so that no group is left empty, or looks like a list of tokens
            own = [f"{text} {phrases[0][0]}" for text in own]
        elif is_ragged and rng.random() < 0.3:
            own[rng.randrange(len(own))] = rng.choice(["", " ", "."])
        elif rng.random() < 0.1:
            own[-1] += f" {TAG}"
        references.append(own)
        hypotheses.append(transcript(rng, spoken, phrases))
        partial.append(transcript(rng, spoken, phrases) if group == "a" else None)
    tags = rng.choice([[], [TAG]])
    policy, unit = rng.choice(POLICIES), rng.choice(["word", "char"])
    return Case(references, hypotheses, partial, groups, alternatives, tags, policy, unit)


@pytest.fixture(params=[pytest.param(seed, marks=[pytest.mark.slow] * (seed >= 6)) for seed in SEEDS])
def case(request):
    return drawn(request.param)


def shown(rate):
    return "n/a" if rate is None else f"{rate:.2%}"


def for_people(result):
    """The formats that people read, as plain text."""
    page = re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", result.to_html())
    texts = str(result), result.to_markdown(), result.to_latex(), html.unescape(page)
    return [" ".join(text.replace("\\", "").split()) for text in texts]


def assert_named(result, measure, rate):
    """Each format has the figure under its name, and calls nothing by the name of another measure."""
    for text in for_people(result):
        assert measure in text and shown(rate) in text, text
        if measure.startswith("MR-"):
            assert not re.search(rf"(?<![-\w])(?<!reference ){measure[-3:]} \d", text), text
    for rows in (csv.DictReader(io.StringIO(result.to_csv())), result.to_pandas().to_dict("records")):
        assert all(row.get("measure", measure[-3:]) == measure for row in rows)


def test_rates_scores_and_frames_agree(case):
    score = case.score()
    assert score.measure == case.measure() and str(score).startswith(f"{case.measure()} {shown(score.rate)}")
    assert case.call(arabicwer.wer if case.unit == "word" else arabicwer.cer) == pytest.approx(score.rate)
    assert score.to_pandas()[list("NSDI")].to_numpy().T.tolist() == score.counts.tolist()
    assert (score.counts >= 0).all() and score.hits >= 0


def test_a_pair_scores_the_same_alone_and_whatever_the_order_of_its_references(case):
    case = replace(case, exclude_tags=[])
    counts = case.score().counts.T.tolist()
    for row in random.Random(0).sample(range(len(counts)), 2):
        references = [case.references[0], case.references[row][::-1]]
        alone = replace(case, references=references, hypotheses=[case.hypotheses[0], case.hypotheses[row]])
        if any(re.search(r"\w", text) for text in case.references[row]):
            assert alone.score().counts[:, 1].tolist() == counts[row]


def test_a_sweep_and_its_groups(case):
    report = case.call(arabicwer.sweep, groups=case.groups, bootstrap=50)
    record = report.to_dict()
    for unit, name, rate in (("word", "words", "wer"), ("char", "characters", "cer")):
        score = case.score(unit)
        assert report.main[unit] == score and report.main[unit].average_rate == score.average_rate
        assert record["policies"][0][name][rate] == score.rate
        assert (f"mr_{rate}" in record["policies"][0][name]) == case.several
    assert_named(report, case.measure("word"), report.main.words.rate)
    for name, group in report.groups.items():
        alone, (result,) = case.only(name).call(arabicwer.sweep, bootstrap=50).main, group.results
        ours, theirs = result[case.unit], alone[case.unit]
        assert ours.counts.tolist() == theirs.counts.tolist() and ours.average_rate == theirs.average_rate
        assert (result.wer_interval, result.cer_interval) == (alone.wer_interval, alone.cer_interval)


def test_a_comparison_with_a_system_that_lacks_a_group(case):
    systems = {"partial": case.partial, "whole": case.hypotheses}
    options = case.options | {"groups": case.groups, "unit": case.unit}
    comparison = arabicwer.compare(case.references, systems, case.policy, 50, **options)
    assert comparison.main.scores == {"whole": case.score()}
    assert list(comparison.main.groups["b"].cells) == ["whole"]
    for group, system in (("a", "partial"), ("a", "whole"), ("b", "whole")):
        alone = case.only(group)
        expected = replace(alone, hypotheses=alone.partial if system == "partial" else alone.hypotheses).score()
        cell = comparison.main.groups[group].cells[system]
        assert (cell.rate, cell.score.average_rate) == (expected.rate, expected.average_rate)
    assert_named(comparison, case.measure(), case.score().rate)
    assert comparison.description._replace(systems=()) == case.call(arabicwer.sweep).description._replace(systems=())


def with_few_rules(case):
    """An ablation builds a policy for each rule, so those with many give way to a cheaper one that also forgives."""
    has_many = len(arabicwer.load_policy(case.policy).rules) > 20
    return replace(case, policy="raw[tags=True+spacing=any]") if has_many else case


def test_an_ablation(case):
    case = with_few_rules(case)
    ablation, rate = case.call(arabicwer.ablate), case.score("word").rate
    assert ablation.wer == pytest.approx(rate)
    assert ablation.to_dict()["measure"] == case.measure("word")
    assert ablation.to_dict()["input"] == case.call(arabicwer.sweep).to_dict()["input"]
    if ablation.effects:
        assert_named(ablation, case.measure("word"), ablation.wer)


def test_an_explanation_and_key_terms(case):
    explanation = case.call(arabicwer.explain)
    terms = arabicwer.key_terms(case.references, case.hypotheses, "7", case.policy, **case.options)
    measure = "closest-reference WER" if case.several else "WER"
    assert explanation.score.measure == explanation.to_dict()["measure"] == measure
    assert case.several or explanation.score == case.score("word")
    assert_named(explanation, measure, explanation.score.rate)
    assert all(("closest" in text) == case.several for text in for_people(terms))
    for result in (explanation, terms):
        assert result.to_dict()["input"] == case.call(arabicwer.sweep).to_dict()["input"]

    closest = explanation.score.to_pandas()
    raw = arabicwer.score(closest.reference, closest.hypothesis, "raw", alternatives=case.alternatives)
    assert explanation.raw_errors == raw.errors


def test_the_metric_and_the_map_function(case):
    import evaluate

    case = replace(case, exclude_tags=[])
    words, characters = case.score("word"), case.score("char")
    metric = evaluate.load(arabicwer.metric_path(), policy=case.policy, alternatives=case.alternatives)
    result = metric.compute(references=case.references, predictions=case.hypotheses)
    assert (result["wer"], result["cer"], result.get("av_wer")) == (words.rate, characters.rate, words.average_rate)
    assert ("mr_wer" in result) == case.several
    function = arabicwer.make_map_function("text", "heard", case.policy, case.unit, alternatives=case.alternatives)
    (rates,) = function({"text": case.references, "heard": case.hypotheses}).values()
    assert all(expected in (None, rate) for expected, rate in zip(case.score().pair_rates, rates, strict=True))


def figures(record):
    """A JSON report, less what depends on the input's names and on which other policies were shown."""
    return {
        name: value
        for name, value in record.items()
        if name not in ("input", "run", "checksum", "notes", "pairs", "swing")
    }


def test_every_report_verifies(case, tmp_path, capsys):
    systems = {"whole": case.hypotheses, "partial": case.partial}
    options = {"groups": case.groups, "alternatives": case.alternatives, "exclude_tags": case.exclude_tags}
    for result in (
        case.call(arabicwer.sweep, groups=case.groups, bootstrap=20),
        arabicwer.compare(case.references, systems, case.policy, 20, unit=case.unit, baseline="whole", **options),
        arabicwer.explain(case.references, systems, case.policy, **options),
    ):
        (tmp_path / "run.json").write_text(result.to_json(), "utf-8")
        assert main(["verify", str(tmp_path / "run.json")]) == 0, capsys.readouterr()


def test_the_command_line(case, tmp_path, capsys):
    text, columns = case.as_file()
    (tmp_path / "a.jsonl").write_text(text)
    flags = [str(tmp_path / "a.jsonl"), "--verbatim", "--format", "json"]
    flags += [flag for name in columns for flag in ("--ref-column", name)]
    flags += ["--alternatives"] * case.alternatives + [f"--exclude-tag={tag}" for tag in case.exclude_tags]
    ids = [f"utt_{row}" for row in range(len(case.groups))]
    for command, expected in (
        (["score", "--group-by", "set"], case.call(arabicwer.sweep, groups=case.groups)),
        (["explain"], case.call(arabicwer.explain, ids=ids)),
        (["ablate"], with_few_rules(case).call(arabicwer.ablate)),
    ):
        assert main([*command, *flags, "--policy", expected.policy.id]) == 0
        record = json.loads(capsys.readouterr().out)
        assert figures(record) == figures(json.loads(json.dumps(expected.to_dict())))
        assert record["input"]["empty_references"] == expected.to_dict()["input"]["empty_references"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_the_pages(seed):
    case = drawn(seed)
    case = case if case.policy in form.BY_NAME["policy"].choices else replace(case, policy="spoken-ar")
    text, columns = case.as_file()
    file = {"name": "a.jsonl", "size": len(text), "data": base64.b64encode(text.encode()).decode()}
    values = {"source": "files", "reference_files": [file], "ref_column": ",".join(columns), "verbatim": True}
    values |= {"policy": case.policy, "alternatives": case.alternatives, "exclude_tags": ",".join(case.exclude_tags)}
    request = {"action": "score", "language": random.Random(seed).choice(["en", "ar"]), "values": values}
    assert case.call(arabicwer.sweep).main.citation in json.loads(calculator.answer(json.dumps(request)))["html"]
