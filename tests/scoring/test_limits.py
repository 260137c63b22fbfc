"""Extreme input, in a process whose processor time is capped and whose memory is measured."""

import sys

import pytest

from tests.conftest import run

PRELUDE = """
import random, resource
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
import arabicwer
"""
PEAK = "\nprint(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")


def megabytes(code):
    return int(run(sys.executable, "-c", PRELUDE + code + PEAK).stdout) / 1024


@pytest.mark.slow
def test_three_hours_as_one_pair():
    code = """
rng = random.Random(0)
vocabulary = ["".join(rng.choices("ابتجدرسعلمنهوي", k=5)) for _ in range(5000)]
words = rng.choices(vocabulary, k=30_000)
texts = " ".join(words), " ".join(rng.choice(vocabulary) if at % 9 == 0 else w for at, w in enumerate(words) if at % 20)
for policy, unit in (("lenient", "word"), ("lenient", "char"), ("mgb3", "word"), ("spoken-ar", "word")):
    score = arabicwer.score(*texts, policy, unit)
    assert score.reference_units >= 30_000 and 0.1 < score.rate < 0.2, score
"""
    assert megabytes(code) < 500


@pytest.mark.slow
def test_a_stream_is_scored_in_flat_memory():
    code = "assert arabicwer.wer((f'ذهبتُ إلى المدرسة، صباحًا {k}' for k in range(N)), ('ذهبت' for _ in range(N))) == 0.8"
    assert megabytes(f"N = 600_000; {code}") < megabytes(f"N = 100_000; {code}") + 40


@pytest.mark.slow
def test_long_runs_do_not_take_quadratic_time():
    """Quadratic work on these would run into the cap."""
    code = r"""
marks = ["\u0651\u064e", "\u0654\u0655", "\u0897\u064e", "\u200c", "ب\u200d\u064e", "[", "(<", "()", "#", "Σ'"]
numbers = ["1,", "1.", "%", "و ", "ألف ", "سو ", "9"]
for policy in [*arabicwer.list_policies(), arabicwer.load_policy("urdu-eval").with_(numbers_to_words=True)]:
    for piece in marks + numbers:
        text = "ا" + piece * (100_000 // len(piece)) + "\u0654"
        try:
            assert arabicwer.wer(text, "ا", policy) is not None or policy.name == "basic-en"
        except arabicwer.LimitError as error:
            assert "once normalised" in str(error)
"""
    assert megabytes(code) < 500


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["spoken-1/spoken-ar", "spoken-1/spoken-ur", "spoken-ur", "dialect-ar"])
def test_long_numbers_and_words_do_not_take_quadratic_time(policy):
    code = f"""
runs = [("", "مئة ألف و "), ("صفر فاصلة ", "صفر "), ("", "دو سو "), ("-", "9"), ("1", ",000"), ("", "مية"), ("ما", "ش")]
for start, piece in runs:
    text = start + piece * ((60_000 if " " in piece else 400_000) // len(piece))
    assert arabicwer.wer(text + " مش", "ب مش", {policy!r}) > 0
"""
    assert megabytes(code) < 500


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("wer(['a', 'ab ' * 200_000], ['a', 'b'])", "references[1]: It has 600,000 characters"),
        ("score('a', '\\ufdfa' * 400_000)", "once normalised"),
        ("score('a ' * 20_000, 'aa ' * 10_000, 'spoken-1/spoken-ar')", "spacing"),
        ("wer([['a'] * 101], ['a'])", "limit is 100"),
        ("sweep('a', 'a', bootstrap=10**9)", "1,000,000"),
    ],
)
def test_refusals(call, message):
    code = f"""
try:
    arabicwer.{call}
except arabicwer.InputError as error:
    assert {message!r} in str(error), error
else:
    raise SystemExit("not refused")
"""
    assert megabytes(code) < 500


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pair", "policy"),
    [
        (("صفر " * 700, "0 " * 699), "spoken-ar"),
        (("a " * 1200, "aa " * 600), "raw[spacing=any]"),
        (("a- " * 700, "ab " * 700), "raw"),
    ],
)
def test_a_pair_that_scores_alone_scores_in_any_batch(pair, policy):
    code = f"""
alone = arabicwer.score(*{pair}, {policy!r}, alternatives=True)
batch = arabicwer.score(*([text] * 12 for text in {pair}), {policy!r}, alternatives=True)
assert batch == sum([alone] * 12) and batch.words.counts.tolist() == batch.counts.tolist()
"""
    assert megabytes(code) < 500


def test_a_long_run_of_spoken_digits_takes_little_memory():
    assert megabytes("assert arabicwer.score('صفر ' * 1250, '0 ' * 1249, 'spoken-ar').errors == 1") < 250
