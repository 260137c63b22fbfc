"""References in sclite's syntax, against every expansion of them and against sclite itself."""

import os
import random
import re
import shutil
import subprocess

import pytest

import arabicwer
from arabicwer.align.expansions import MAX_WAYS_PER_GROUP
from arabicwer.align.syntax import MAX_NESTING
from arabicwer.errors import InputError, LimitError
from tests import samples
from tests.align.route import aligned
from tests.reference import sclite as plain_sclite
from tests.reference.alignment import counts as counts_of
from tests.reference.alternatives import best_counts, expansions

SCLITE = ["sctk", "sclite", "-s", "-F", "-D", "-e", "utf-8"]
LETTERS = ["a", "b", "ab", "ba", "c"]
ARABIC = ["في", "فى", "،", "أحمد", "احمد", "لم", "فيلم", "ما", "زال", "مازال", "ذهب،ثم"]
NUMBERS = ["مئة", "مية", "وخمسين", "خمسين", "و", "150", "100", "50", "ألف", "كتاب", "عبد", "الله", "عبدالله", "اه"]
URDU = ["پانچ", "سو", "دو", "502", "کر", "کے", "کرکے", "۔", "گھر"]


@pytest.fixture(params=["by trying", "by the graph"])
def choice(request, monkeypatch):
    """Steer references with few expansions down the route that those with many take."""
    if request.param == "by the graph":
        monkeypatch.setattr("arabicwer.scoring.alternatives.can_try_all", lambda *_: False)


def branching(rng, vocabulary, size, depth=2, optional=0.1, share=0.3):
    words = []
    for _ in range(size):
        if depth and rng.random() < share:
            inner = (
                branching(rng, vocabulary, rng.randint(0, 2), depth - 1, optional) for _ in range(rng.randint(1, 3))
            )
            words.append("{ " + " / ".join(text or "@" for text in inner) + " }")
        else:
            words.append(("({})" if rng.random() < optional else "{}").format(rng.choice(vocabulary)))
    return " ".join(words)


def random_pairs(seed, vocabulary, count):
    rng, pairs = random.Random(seed), []
    while len(pairs) < count:
        reference = branching(rng, vocabulary, rng.randint(0, 5))
        if len(expansions(reference)) <= 24:
            pairs.append((reference, " ".join(rng.choices(vocabulary, k=rng.randint(0, 6)))))
    return [list(side) for side in zip(*pairs, strict=True)]


def plain_scores(references, hypotheses, policy, unit):
    pairs = [(text, heard) for said, heard in zip(references, hypotheses, strict=True) for text in expansions(said)]
    counts = arabicwer.score(*map(list, zip(*pairs, strict=True)), policy, unit).counts.T.tolist()
    return dict(zip(pairs, map(tuple, counts), strict=True))


def assert_best_expansion(references, hypotheses, policy, unit):
    policy = arabicwer.load_policy(policy)
    rules = policy.alignment
    costs = (rules.substitution, rules.deletion, rules.insertion) if unit == "word" else (1, 1, 1)
    plain = plain_scores(references, hypotheses, policy, unit)
    counts = aligned(references, hypotheses, policy, unit, True).counts().T.tolist()
    errors = aligned(references, hypotheses, policy, unit, True).errors().T.tolist()
    shown = aligned(references, hypotheses, policy, unit, alternatives=True)
    for reference, hypothesis, got, chosen in zip(references, hypotheses, counts, shown.written()[0], strict=True):
        best = best_counts(reference, lambda text, hypothesis=hypothesis: plain[text, hypothesis], costs)
        assert tuple(got) == plain[chosen, hypothesis], (reference, hypothesis)
        if policy.has_equivalences:  # N is no longer simply the length, as optional words may be left out
            assert sum(got[1:]) == sum(best[0][1:]), (reference, hypothesis)
        else:
            assert tuple(got) in best, (reference, hypothesis)
    assert errors == [[size, sum(edits)] for size, *edits in counts]
    assert shown.counts().T.tolist() == counts
    assert shown.paths == aligned(shown.written()[0], hypotheses, policy, unit).paths
    assert shown.texts() == aligned(shown.written()[0], hypotheses, policy, unit).texts()


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize(
    ("policy", "vocabulary"),
    [
        ("raw", LETTERS),
        ("raw[spacing=any]", [*LETTERS, "1", "11"]),
        ("raw[count_spaces=False]", LETTERS),
        ("lenient", ARABIC),
        ("mgb3", ARABIC),
        ("raw[deletion_cost=3+insertion_cost=2]", LETTERS),
    ],
)
def test_the_best_expansion_is_scored(graph_route, monkeypatch, policy, vocabulary, unit):
    monkeypatch.setattr("arabicwer.scoring.alternatives.can_try_all", lambda *_: False)
    assert_best_expansion(*random_pairs(policy, vocabulary, 80), policy, unit)


@pytest.mark.parametrize(
    ("policy", "vocabulary", "unit"),
    [
        ("spoken-1/spoken-ar", NUMBERS, "word"),
        ("spoken-1/spoken-ar", NUMBERS, "char"),
        ("spoken-1/spoken-ur", URDU, "word"),
        ("spoken-1/spoken-ur", URDU, "char"),
        ("whisper-basic", ["[", "]", "a", "b", "B."], "word"),
    ],
)
def test_policies_that_read_across_the_braces(choice, policy, vocabulary, unit):
    assert_best_expansion(*random_pairs(policy, vocabulary, 150), policy, unit)


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize(("policy", "vocabulary"), [("dialect-ar", NUMBERS + ARABIC), ("spoken-2/spoken-ur", URDU)])
def test_policies_with_equivalences(policy, vocabulary, unit):
    assert_best_expansion(*random_pairs(policy, vocabulary, 150), policy, unit)


def test_characters_take_an_expansion_that_only_the_words_show_to_be_right():
    assert arabicwer.cer("عندي { 100 / مين } كتاب", "عندي مية كتاب", "spoken-2/spoken-ar", alternatives=True) == 0


def test_a_users_equivalences_reach_across_the_braces(graph_route, choice):
    policy = {
        "spec": "arabicwer-steps-1",
        "extends": "raw",
        "policy_id": "test/equivalences",
        "equivalences": [
            {"rule": "names", "type": "phrases", "entries": [["a b", "c"], ["b b a", "ab ba"]]},
            {"rule": "hesitations", "type": "optional", "entries": [["um"]]},
        ],
    }
    assert_best_expansion(*random_pairs(0, [*LETTERS, "a", "b", "um"], 120), policy, "word")


@pytest.mark.parametrize("policy", ["raw", "raw[spacing=any]", "spoken-1/spoken-ar"])
@pytest.mark.parametrize("unit", ["word", "char"])
def test_any_expansion_of_a_long_reference_is_right(policy, unit):
    rng = random.Random(0)
    stretches = [branching(rng, ARABIC + NUMBERS, 2) + " ثم قال" * 30 for _ in range(40)]
    hypothesis = " ".join(rng.choice(expansions(stretch)) for stretch in stretches)
    assert arabicwer.score(" ".join(stretches), hypothesis, policy, unit, alternatives=True).errors == 0


@pytest.mark.parametrize(
    ("reference", "hypothesis", "chosen", "path"),
    [
        ("a { b / @ } c", "a x c", "a b c", "=S="),
        ("a { @ / b } c", "a x c", "a b c", "=S="),
        ("a { b / d } c", "a x c", "a b c", "=S="),
        ("a { d / b } c", "a x c", "a d c", "=S="),
        ("a (b) c", "a c", "a c", "=="),
        ("a مدر- c", "a مدرسة c", "a مدر c", "=~="),
        ("a -رسة c", "a مدرسة c", "a رسة c", "=~="),
        ("a -رسة c", "a رسةم c", "a رسة c", "=S="),
        ("a مدر- c", "a c", "a مدر c", "=D="),
        ("a (مدر-) c", "a c", "a c", "=="),
        ("a { x / مدر- } c", "a مدرسة c", "a مدر c", "=~="),
        ("a مدرسة c", "a مدر- c", "a مدرسة c", "=S="),
        ("a -5 -- c", "a 25 x- c", "a -5 -- c", "=SS="),
        ("1 / 2 { a / b }", "1 / 2 b", "1 / 2 b", "===="),
        ("{bn $y} { $y} / {bn }", "{bn $y} {bn", "{bn $y} {bn", "==="),
        ("a \u200f{ b\t/\u200e c }\u200f", "a c", "a c", "=="),
        ("((a)) (@) (b c)", "((a)) (@) (b c)", "((a)) (@) (b c)", "===="),
        ("@", "", "", ""),
    ],
)
@pytest.mark.parametrize("policy", ["raw", "raw[spacing=any]"])
def test_ties_fragments_and_what_is_not_syntax(choice, reference, hypothesis, chosen, path, policy):
    alignment = aligned([reference], [hypothesis], arabicwer.load_policy(policy), alternatives=True)
    assert (alignment.written()[0], alignment.paths, alignment.rules()) == (
        [chosen],
        [path],
        ["fragment"] * path.count("~"),
    )


def test_syntax_is_read_before_normalising():
    reference, hypothesis = "ذهب (إلى) { المَدْ- / البيت } -بَاحًا.", "ذهب المدرسة صباحا."
    for unit, size in ("word", 3), ("char", len("ذهب المد باحا")):
        assert arabicwer.score(reference, hypothesis, "lenient", unit, alternatives=True).counts.T.tolist() == [
            [size, 0, 0, 0]
        ]


@pytest.mark.parametrize(
    ("reference", "error", "cause"),
    [
        ("a { b / c", InputError, "no closing brace"),
        ("a { b / c}", InputError, "no closing brace"),
        ("a b / c }", InputError, "no opening brace"),
        ("} {", InputError, "no opening brace"),
        ("a {b / c} d", InputError, "joined to their words"),
        ("a {b/c}", InputError, "joined to their words"),
        ("a { b / }", InputError, "is empty"),
        ("a { / b }", InputError, "is empty"),
        ("{ }", InputError, "is empty"),
        ("{ " * (MAX_NESTING + 1) + "a" + " }" * (MAX_NESTING + 1), LimitError, "nested more than 30 deep"),
    ],
)
def test_malformed_syntax_is_refused_with_its_place(reference, error, cause):
    with pytest.raises(error, match=rf"references\[2\]: .*{cause}"):
        arabicwer.wer(["{ a / b }", "", reference, "c }"[: 3 * ("no closing" in cause)]], ["a"] * 4, alternatives=True)


@pytest.mark.parametrize("policy", ["raw", "sclite", "raw[spacing=any]"])
def test_nesting_up_to_the_limit(policy):
    reference = "{ x / " * MAX_NESTING + "a" + " }" * MAX_NESTING
    assert arabicwer.wer(reference, "a", policy, alternatives=True) == 0


def test_too_many_ways_are_refused_only_where_they_must_be_written_out():
    reference = "{ " + "{ a / b } " * MAX_WAYS_PER_GROUP.bit_length() + "/ c }"
    assert arabicwer.wer(reference, "c", "raw", alternatives=True) == 0
    with pytest.raises(LimitError, match=r"references\[1\]: It has too many alternatives"):
        arabicwer.wer(["a", reference], ["a", "c"], "raw[spacing=any]", alternatives=True)


@pytest.mark.parametrize("before", [0, 3, 300])
@pytest.mark.parametrize("call", [arabicwer.wer, arabicwer.cer, arabicwer.score, arabicwer.sweep, arabicwer.explain])
def test_alternatives_are_never_scored_as_words(call, before):
    plain, marked = ["a b"] * before + ["a b"], ["a b"] * before + ["a { b / c }"]
    with pytest.raises(InputError, match=rf"references\[{before}\]: .*alternatives=True"):
        call(marked, plain)
    with pytest.raises(InputError, match=rf"hypotheses\[{before}\]: .*only references"):
        call(plain, marked, alternatives=True)


def test_without_the_option_other_syntax_is_text():
    texts = ["{ music } (a) b- @", "{bn / $y}"]
    assert arabicwer.score(texts, texts, "raw").counts[0].tolist() == [6, 3]


def sclite(folder, references, hypotheses):
    """N, S, D and I of each pair, from NIST's program."""
    if not shutil.which("sctk") and not os.environ.get("CI"):
        pytest.skip("sctk is not installed")
    for name, texts in ("ref", references), ("hyp", hypotheses):
        (folder / name).write_text("".join(f"{text} (s_{row})\n" for row, text in enumerate(texts)), "utf-8")
    command = [*SCLITE, "-r", "ref", "trn", "-h", "hyp", "trn", "-i", "spu_id", "-o", "pralign", "stdout"]
    report = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=60).stdout
    rows = re.findall(rb"\(s_(\d+)\)\nScores: \(.*\) (\d+) (\d+) (\d+) (\d+)", report)
    found = sorted(list(map(int, row)) for row in rows)
    return [[hits + s + d, s, d, i] for _, hits, s, d, i in found]


def assert_equals_sclite(folder, references, hypotheses):
    expected = sclite(folder, references, hypotheses)
    score = arabicwer.score(references, hypotheses, "sclite", alternatives=True)
    for *pair, ours, theirs in zip(references, hypotheses, score.counts.T.tolist(), expected, strict=True):
        assert ours == theirs, pair
    assert arabicwer.wer(references, hypotheses, "sclite", alternatives=True) == score.rate


@pytest.mark.parametrize("depth", [0, 2])
def test_counts_equal_sclites(tmp_path, graph_route, depth):
    """So few words make many ties, some of which sclite decides by the rounding of its floats."""
    rng = random.Random(depth)
    vocabulary = [*"abcde", *"abcde", "a-", "-b"]
    references = [branching(rng, vocabulary, rng.randint(0, 9), depth, 0.08 * depth) for _ in range(500)]
    hypotheses = [" ".join(rng.choices([*"abcde", *"abcde", "ab"], k=rng.randint(0, 12))) for _ in references]
    assert_equals_sclite(tmp_path, references, hypotheses)


def test_marks_in_a_hypothesis_count_as_in_sclite(tmp_path, graph_route):
    rng = random.Random(0)
    vocabulary = ["a", "b", "ab", "ba", "ب", "بت", "ب-", "-ت", "a-", "-a", "-", "/"]
    references, hypotheses = ([branching(rng, vocabulary, rng.randint(0, 7), 0, 0.2) for _ in range(300)] for _ in "rh")
    assert_equals_sclite(tmp_path, [*references, "a b"], [*hypotheses, "a @ b"])


def test_long_recordings_equal_sclites(tmp_path):
    rng = random.Random(0)
    vocabulary = [f"w{number}" for number in range(12)]
    references = [branching(rng, vocabulary, size, share=0.15) for size in (600, 1200, 100)]
    hypotheses = [" ".join(rng.choices(vocabulary, k=size)) for size in (700, 900, 1500)]
    assert_equals_sclite(tmp_path, references, hypotheses)


def test_sclites_optional_words_stay_in_n_for_characters_too():
    score = arabicwer.score("ab (cd) ef", "ab ex", "sclite", "char", alternatives=True)
    assert score.counts.T.tolist() == [[8, 1, 0, 0]]


def test_the_plain_sclite_of_the_fixtures_equals_the_real_one(tmp_path):
    rng = random.Random(0)
    references = [branching(rng, [*"abcde", "a-", "-b"], rng.randint(0, 7), optional=0) + " (c)" for _ in range(200)]
    hypotheses = [" ".join(rng.choices([*"abcde", "ab"], k=rng.randint(0, 9))) for _ in references]
    expected = [list(counts_of(plain_sclite.scored(*pair)[1])) for pair in zip(references, hypotheses, strict=True)]
    assert sclite(tmp_path, references, hypotheses) == expected


def dense_pairs(seed, vocabulary, count):
    """References with 65 to 600 expansions, each with a hypothesis that is near one of them."""
    rng, pairs = random.Random(seed), []
    while len(pairs) < count:
        reference = branching(rng, vocabulary, rng.randint(6, 10), depth=1, share=0.7)
        if 64 < len(texts := expansions(reference)) <= 600:
            near = samples.edited(rng, rng.choice(texts).replace("-", "").split(), NUMBERS, 0.4)
            pairs.append((reference, " ".join(near)))
    return [list(side) for side in zip(*pairs, strict=True)]


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize(("policy", "vocabulary"), [("spoken-ar", NUMBERS), ("lenient", [*NUMBERS, "م-", "-ين"])])
def test_dense_references_get_their_best_expansion(policy, vocabulary, unit):
    references, hypotheses = dense_pairs(policy, vocabulary, 25)
    score = arabicwer.score(references, hypotheses, policy, unit, alternatives=True)
    for row, (reference, hypothesis) in enumerate(zip(references, hypotheses, strict=True)):
        texts = expansions(reference)
        each = arabicwer.score(texts, [hypothesis] * len(texts), policy, unit, alternatives=True)
        best = min(zip(each.pair_errors, -each.pair_units, strict=True))
        assert (score.pair_errors[row], -score.pair_units[row]) == best, (reference, hypothesis)


@pytest.mark.parametrize(
    ("reference", "policy", "unit"),
    [
        ("{ مئة / 100 } و " * 40, "spoken-ar", "word"),
        (("{ مئة / 100 } " + "كتاب " * 60) * 40, "spoken-ar", "char"),
        ("(مئة) كت- " * 40, "lenient", "char"),
    ],
)
def test_a_best_expansion_that_cannot_be_found_for_certain_is_refused(reference, policy, unit):
    with pytest.raises(LimitError, match=r"references\[1\]: It has too many alternatives"):
        arabicwer.score(["a", reference], ["a", "مية كتاب"], policy, unit, alternatives=True)
    sclite = arabicwer.load_policy("lenient").with_(conventions="sclite")
    assert arabicwer.score(reference, "مية كتاب", sclite, unit, alternatives=True).errors


def test_the_graph_cannot_borrow_a_context_from_an_alternative_that_it_does_not_take():
    """The dialect word lets a long vowel pass, but only in the expansion that has it."""
    reference, hypothesis, more = "{ عشان / لكي } نذهب الى الملعب", "لكي نذهب الى الملعاب", " كتاب" * 60
    assert arabicwer.score(reference, hypothesis, "spoken-2/dialect-ar", alternatives=True).errors == 1
    with pytest.raises(LimitError, match="too many alternatives"):
        arabicwer.wer(
            reference + f"{more} (هنا)" * 20, hypothesis + more * 20, "spoken-2/dialect-ar", alternatives=True
        )


def test_a_sweep_counts_characters_as_each_policy_alone_does():
    """Beside a fragment, these policies choose expansions that have different numbers of pieces."""
    texts = ["باب { كبير / ضخم }", "دخل الم- (الب-) الغرفة"], ["باب ضخم", "دخل الغرفة"]
    for result in arabicwer.sweep(*texts, ["basic-en", "urdu-display", "spoken-ar", "raw"], alternatives=True):
        assert result["char"] == arabicwer.score(*texts, result.policy, "char", alternatives=True)
