"""The errors of recognition get names that mean something, by system and group, and reports say what costs most."""

import random

import pytest

import arabicwer
from arabicwer import limits
from arabicwer.analysis.causes import RECOGNITION, UNNAMED
from arabicwer.cli import main
from arabicwer.rules import readings
from tests.readers.test_unforeseen import REFS
from tests.test_reference import TEXTS

WORDS = " ".join(REFS).split()
CASES = [
    ("شكرا لكم", "شكرا لكم" + " جميعا" * 6, {"loop": 6}),
    ("شكرا لكم", "شكرا لكم " + "ها" * 15, {"loop": 1}),
    ("شكرا لكم", "شكرا لكم اشتركوا في هذه القناة", {"added_run": 4}),
    ("خرجت السفينة من الميناء فجر الخميس", "خرجت الخميس", {"dropped_run": 4}),
    ("خرجت السفينة من الميناء فجر الخميس", "خرجت فجر الخميس", {"deletion": 3}),
    ("زار الوزير المستشفى", "زار الوزير المست شفا", {"word_boundary": 2}),
    ("وصل الحافلات والقطار", "وصل حافلات للقطار", {"clitic": 2}),
    ("قرأ كتابها", "قرأ كتابهم", {"clitic": 1}),
    ("الطائرة المتجهة شمالا", "الطائرة المتجه شمالا", {"inflection": 1}),
    ("هم يكتبون", "هم تكتب", {"inflection": 1}),
    ("ضرب الكرة", "درب الكرة", {"one_letter": 1}),
    ("حدث تسونامي", "حدث توسنامي", {"near_miss": 1}),
    ("هو عايز ينام دلوقتي", "هو يريد ينام الآن", {"standard_for_dialect": 2}),
    ("هو يريد النوم", "هو عايز النوم", {"substitution": 1}),
    ("وصل القطار الآن", "the train came", {"script_switch": 3}),
    ("رأيت الولد في الحديقة", "رأيت الحديفة", {"one_letter": 1, "deletion": 2}),
    ("عندي 25 كتابا", "عندي 26 كتابا", {"substitution": 1}),
    ("یہ سٹارٹ ہے", "یہ ٹارٹ ہے", {"one_letter": 1}),
    ("یہ لڑکے ہیں", "یہ لڑکوں ہیں", {"inflection": 1}),
]


@pytest.mark.parametrize(("reference", "hypothesis", "expected"), CASES, ids=ascii)
def test_each_cause(reference, hypothesis, expected):
    causes = arabicwer.explain(reference, hypothesis, "strict-orth").causes
    assert {cause: times for cause, times in causes.items() if times} == expected


def test_unrelated_words_seldom_get_a_name():
    rng = random.Random(0)
    words = sorted(
        {
            word
            for text in arabicwer.normalize(TEXTS, "lenient")
            for word in text.split()
            if "ا" <= min(word) <= max(word) <= "ي"
        }
    )
    pairs = [rng.sample(words, 2) for _ in range(2000)]
    causes = arabicwer.explain(*map(list, zip(*pairs, strict=True))).causes
    assert sum(map(causes.get, UNNAMED)) > 0.93 * sum(map(causes.get, RECOGNITION))


def garbled(rng, text):
    words = [
        rng.choice([word, word, word, word[:-1], "و" + word, word[:2] + " " + word[2:], "", "ok", rng.choice(WORDS)])
        for word in text.split()
    ]
    return " ".join(words + [words[-1]] * rng.choice([0, 0, 6]))


@pytest.mark.parametrize("seed", range(5))
def test_the_causes_of_each_system_and_group_are_those_of_its_rows_alone_and_add_up_to_the_raw_wer(seed):
    rng = random.Random(seed)
    references, groups = REFS * 3, rng.choices("xy", k=36)
    systems = {name: [garbled(rng, text) for text in references] for name in "ab"}
    systems["c"] = [text if group == "x" else None for text, group in zip(systems["a"], groups, strict=True)]
    explanation = arabicwer.explain(references, systems, groups=groups)
    frame = explanation.to_pandas("causes")
    assert list(frame)[:5] == ["system", "group", "cause", "errors", "points"]
    assert sorted({*zip(frame.system, frame.group, strict=True)}) == [
        ("a", "x"),
        ("a", "y"),
        ("b", "x"),
        ("b", "y"),
        ("c", "x"),
    ]
    for (system, group), part in frame.groupby(["system", "group"]):
        texts = [
            [text for text, own in zip(side, groups, strict=True) if own == group]
            for side in (references, systems[system])
        ]
        assert dict(zip(part.cause, part.errors, strict=True)) == arabicwer.explain(*texts).causes
        assert part.points.sum() == pytest.approx(100 * arabicwer.wer(*texts, "raw"))
    assert "c lacks some test sets" in explanation.notes[0]
    assert all((str(explanation), explanation.to_html("ar"), explanation.to_latex(), explanation.to_csv()))


def test_letters_are_counted_out_of_how_often_they_were_said():
    explanation = arabicwer.explain(["ضرب الأرض بقوة", "قلب ضخم"], ["درب الأرد بكوة", "نعم ضخم"])
    assert explanation.letters == [("ض", "د", 2, 3), ("ق", "ك", 1, 2)]


def test_lists_show_words_as_they_are_most_often_written():
    explanation = arabicwer.explain(
        ["إلى المَدْرَسَة،", "إلى المدرسة", "الى المدرسه 3.5%"], ["على المدينة", "على المدينة", "3.5%"]
    )
    assert explanation.substitutions == [("إلى", "على", 2, 3), ("المدرسة", "المدينة", 2, 3)]
    assert explanation.words[0].word == "إلى" and explanation.words[0].became == (("على", 2), ("", 1))
    assert arabicwer.explain("زاد 3.5%.", "زاد ثلاثة ونصف بالمئة", "spoken-ar").forgiven[0].reference == "3.5%"


@pytest.mark.parametrize("policy", ["lenient", "spoken-ar"])
@pytest.mark.parametrize(
    ("hypotheses", "example"),
    [(["حدث توسنامي"], "The commonest is تسونامي / توسنامي."), (["حدث تسونامي"], "Utterance 1 has the most.")],
)
def test_a_findings_example_shows_its_cause(policy, hypotheses, example):
    references = ["جاء تسونامي أمس"] * 2 + ["حدث تسونامي"]
    explanation = arabicwer.explain(references, ["جاء لنا توسنامي"] * 2 + hypotheses, policy)
    (finding,) = map(str, explanation.findings)
    assert finding.startswith("Near miss")
    assert finding.endswith(example)


def test_the_report_of_one_system_leads_with_findings_and_fits_a_screen():
    rng = random.Random(0)
    explanation = arabicwer.explain(REFS * 20, [garbled(rng, text) for text in REFS * 20])
    lines = str(explanation).splitlines()
    assert lines[1].startswith("Loop: ") and len(lines) < 50 and "[x7]" in str(explanation)


NOTES = {
    "loop cost": (REFS, [REFS[0] + " نعم" * 30, *REFS[1:]], "lenient"),
    "another script cost": (REFS, ["जहाज़ सुबह बंदरगाह से निकला", *REFS[1:]], "lenient"),
    "deletes about 18%": ([f"{text} (meeting)" for text in REFS], REFS, "whisper-basic"),
}


@pytest.mark.parametrize("note", NOTES)
def test_score_and_compare_say_what_the_rate_hides(note):
    references, hypotheses, policy = NOTES[note]
    assert [note in each for each in arabicwer.sweep(references, hypotheses, policy).notes] == [True]
    assert note in str(arabicwer.compare(references, {"a": hypotheses, "b": REFS}, policy))
    assert arabicwer.sweep(REFS * 400 + references[:1], REFS * 400 + hypotheses[:1], policy).notes == []


def test_planted_errors_in_references_are_the_first_suspects():
    rng = random.Random(0)
    truth = [" ".join(rng.choices(WORDS, k=10)) for _ in range(200)]
    planted = set(rng.sample(range(200), 15))
    references = [text.replace(text.split()[4], "خطأ", 1) if row in planted else text for row, text in enumerate(truth)]
    systems = {
        name: [" ".join(rng.choice(WORDS) if rng.random() < 0.1 else word for word in text.split()) for text in truth]
        for name in "abc"
    }
    comparison = arabicwer.compare(references, systems, "lenient", bootstrap=0)
    assert len({suspect.row for suspect in comparison.suspects[:15]} & planted) >= 13
    assert comparison.suspects[0].edits[0][0] == "خطا" and len(comparison.to_pandas("suspects")) == len(
        comparison.suspects
    )
    assert arabicwer.compare(REFS, {"a": [""] * 12, "b": [""] * 12}).suspects == []


def test_the_command_explains_several_systems_by_group(capsys):
    results = "docs/examples/results"
    assert main(["explain", "--ref", f"{results}/references", "--hyp", f"{results}/systems"]) == 0
    assert "\ncalls\nPoints of raw WER" in capsys.readouterr().out
    assert main(["explain", "docs/examples/sample.tsv", "--group-by", "dialect"]) == 0
    assert "egyptian" in capsys.readouterr().out


def test_a_report_of_no_utterances_has_no_alerts():
    assert arabicwer.sweep([], []).alerts() == []


def test_causes_do_not_depend_on_the_batches(monkeypatch):
    references, hypotheses, _ = zip(*CASES[:-2], ("نعم", "نعم", {}), *CASES[:5], strict=True)
    whole = arabicwer.explain(references, hypotheses, groups=[row % 3 for row in range(len(references))])
    expected = str(whole)
    monkeypatch.setattr(limits, "BATCH_PAIRS", 4)
    assert (
        str(arabicwer.explain(references, hypotheses, groups=[row % 3 for row in range(len(references))])) == expected
    )


def test_a_refusal_names_the_callers_index(monkeypatch):
    monkeypatch.setattr(readings, "MAX_MATCHES", 100)
    explanation = arabicwer.explain(["نعم", "نعم", "عبد الله " * 20], ["نعم", "نعم", "عبدالله " * 20])
    with pytest.raises(arabicwer.LimitError, match=r"^references\[2\]"):
        _ = explanation.causes


def test_a_suspect_shows_the_reference_that_its_edits_are_to():
    references = [["ذهب الولد إلى البيت مساء", "راح الواد على المدرسة الصبح"], [REFS[1]]]
    (suspect,) = arabicwer.compare(references, dict.fromkeys("ab", ("راح الواد على المكتبة الصبح", REFS[1]))).suspects
    assert suspect.reference == references[0][1]
