"""Each piece of work, with its fastest peer."""

from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import agwer
import urdunorm
import werx
from transformers.models.whisper.english_normalizer import BasicTextNormalizer

import arabicwer
from tests.benchmarks import peers
from tests.benchmarks.peers import after, basic_ar
from tests.benchmarks.timing import Race

SIX = ["raw", "nfc", "bayanat-norm-v1", "strict-orth", "dediac", "lenient"]


def against_regex(ours, peer, policy="lenient", once=False):
    """Our policy does more than the peer's regular expressions, so equality is checked under `basic-ar`."""
    return Race(partial(ours, policy=policy), after(basic_ar, peer), partial(ours, policy="basic-ar"), once)


def by_default(race):
    """The same race with no policy named, so that our side also judges the language."""
    return replace(race, ours=partial(race.ours, policy=None))


def under(policy, peer):
    return Race(partial(arabicwer.wer, policy=policy), peer)


def one_by_one(ours, peer, policy="lenient"):
    def each(function):
        return lambda references, hypotheses: list(map(function, references, hypotheses))

    return Race(each(partial(ours, policy=policy)), each(peer), each(partial(ours, policy="basic-ar")))


def forgiving(policy):
    """kaldialign would join two numbers, which we never do, so digits are disguised for the check."""

    def joined(*texts):
        disguise = {ord(char): 0x4E00 + ord(char) for char in set("".join(map("".join, texts))) if char.isdecimal()}
        sides = ([text.translate(disguise) for text in side] for side in texts)
        return arabicwer.wer(*sides, "basic-ar[spacing=compounds]")

    peer = after(basic_ar, peers.kaldi(merge_compounds=True))
    return Race(partial(arabicwer.wer, policy=policy), peer, joined, once=True)


@cache
def metric():
    import evaluate

    return evaluate.load("arabicwer")


def compute(references, hypotheses, policy):
    result = metric().compute(references=references, predictions=hypotheses, policy=policy)
    return result["wer"], result["cer"]


def counted(references, hypotheses, policy):
    score = arabicwer.score(references, hypotheses, policy)
    return (score.substitutions + score.deletions + score.insertions) / score.reference_units


def sweep(references, hypotheses, policy):
    main = arabicwer.sweep(references, hypotheses, policy).main
    return main.words.rate, main.characters.rate


def printed_table(references, hypotheses, policy):
    report = arabicwer.sweep(references, hypotheses, policy)
    str(report)
    return report.main.words.rate


def explained(references, hypotheses, policy):
    explanation = arabicwer.explain(references, hypotheses, policy)
    str(explanation)
    return explanation.score.rate


def confused(references, hypotheses, policy):
    explanation = arabicwer.explain(references, hypotheses, policy)
    str(explanation.substitutions)
    return explanation.score.rate


WER = against_regex(arabicwer.wer, werx.wer)
COUNTS = against_regex(counted, peers.werx_analysis)
CER = against_regex(arabicwer.cer, peers.rapidfuzz_cer)
RAW = under("raw", werx.wer)
TABLE = against_regex(printed_table, peers.werx_analysis, SIX)
EXPLAIN = against_regex(explained, peers.jiwer_errors, once=True)
CONFUSIONS = against_regex(confused, peers.jiwer_errors)
COMPUTE = against_regex(compute, peers.jiwer_both)
SWEEP = against_regex(sweep, lambda *texts: [peers.jiwer_both(*texts) for _ in SIX][-1], SIX)
ONE_PAIR = [
    one_by_one(arabicwer.wer, peers.rapidfuzz_one),
    one_by_one(counted, lambda *pair: after(basic_ar, peers.werx_analysis)(*zip(pair))),
    one_by_one(arabicwer.cer, peers.rapidfuzz_one_cer),
]


class Target(NamedTuple):
    """A race that we should win by `ratio`, on a synthetic corpus. The slowest peers get fewer pairs."""

    work: str
    peer: str
    ratio: float
    race: Race
    pairs: int = 100_000
    kind: str = "Arabic"
    words: int = 20


def protocol(name, steps, kind="Arabic"):
    return Target(f"`{name}`", "its steps + werx", 3, under(name, after(steps, werx.wer)), 50_000, kind)


_KALDI = "regex + kaldialign, `merge_compounds`"
_MGB3 = Race(
    partial(arabicwer.wer, policy="mgb3"),
    after(peers.mgb3, werx.wer),
    partial(arabicwer.wer, policy="mgb3[substitution_cost=1]"),
)
TARGETS = [
    Target("WER", "regex + werx", 5, WER),
    Target("WER with S/D/I", "regex + `werx.analysis`", 4, COUNTS),
    Target("CER", "regex + `cpdist`", 4, CER),
    Target("WER under `raw`", "werx", 1, RAW),
    Target("The printed six-policy table", "regex + `werx.analysis`, once", 0.7, TABLE),
    Target("`explain`", "regex + jiwer's error counts", 1.5, EXPLAIN, 20_000),
    Target("`metric.compute`", "regex + jiwer, words and characters", 15, COMPUTE, 20_000),
    Target("`sweep`", "the same, six times", 30, SWEEP, 10_000),
    Target("WER", "regex + werx", 3, WER, 500),
    Target("WER, one pair a call", "regex + RapidFuzz", 1, one_by_one(arabicwer.wer, peers.rapidfuzz_one, None), 1000),
    Target("WER, 10,000 words a pair", "regex + agwer", 1.5, against_regex(arabicwer.wer, agwer.wer), 10, words=10_000),
    Target("CER, 10,000 words a pair", "regex + agwer", 1, against_regex(arabicwer.cer, agwer.cer), 10, words=10_000),
    Target("`spoken-ar`", _KALDI, 3, forgiving("spoken-ar"), 20_000),
    Target("`spoken-ur`", _KALDI, 3, forgiving("spoken-ur"), 20_000, "Urdu"),
    Target("`dialect-ar`", _KALDI, 3, forgiving("dialect-ar"), 20_000),
    Target("`spoken-1/spoken-ar`", _KALDI, 2, forgiving("spoken-1/spoken-ar"), 20_000),
    Target("`urdu-eval`", "urdunorm", 20, under("urdu-eval", urdunorm.wer), 10_000, "Urdu"),
    protocol("basic-ar", basic_ar),
    protocol("basic-en", peers.basic_en, "code-switched"),
    protocol("basic-any", peers.basic_any),
    protocol("oual-2024-12", partial(peers.leaderboard, year=2024)),
    protocol("oual-2026-07", peers.leaderboard),
    protocol("whisper-basic", BasicTextNormalizer()),
    protocol("whisper-basic-dediac", BasicTextNormalizer(remove_diacritics=True)),
    Target("`mgb3`", "its steps + werx, which lacks its costs", 3, _MGB3, 50_000),
    Target(
        "`wer-we-stand`", "its steps + `werx.analysis`", 3, under("wer-we-stand", peers.wer_we_stand), 50_000, "Urdu"
    ),
]
