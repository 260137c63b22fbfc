"""Each piece of work, with its fastest peer."""

from functools import partial

import agwer
import evaluate
import urdunorm
import werx
from transformers.models.whisper.english_normalizer import BasicTextNormalizer

import arabicwer
from tests.benchmarks import peers
from tests.benchmarks.peers import after, basic_ar
from tests.benchmarks.timing import Race, one_by_one

METRIC = evaluate.load("arabicwer")


def lenient(ours, peer):
    """We run `lenient`, which does more than the peer's regular expressions; equality is checked under those."""
    return Race(partial(ours, policy="lenient"), after(basic_ar, peer), partial(ours, policy="basic-ar"))


def under(policy, peer):
    return Race(partial(arabicwer.wer, policy=policy), peer)


def compute(references, hypotheses, policy):
    result = METRIC.compute(references=references, predictions=hypotheses, policy=policy)
    return result["wer"], result["cer"]


def sweep(references, hypotheses, policies=None):
    main = arabicwer.sweep(references, hypotheses, policies or arabicwer.policy.CATALOGUE.sweep["ar"]).main
    return main.words.rate, main.characters.rate


def single(ours, peer):
    return Race(one_by_one(ours), one_by_one(peer), one_by_one(partial(ours, policy="basic-ar")))


def without_digits(text):
    """kaldialign would join two numbers, which we never do, so they are disguised for the check."""
    return text.translate(str.maketrans("0123456789", "ⰰⰱⰲⰳⰴⰵⰶⰷⰸⰹ"))


def rate_from_counts(references, hypotheses, policy=None):
    return arabicwer.score(references, hypotheses, policy).rate


WER = lenient(arabicwer.wer, werx.wer)
COUNTS = lenient(rate_from_counts, peers.werx_analysis)
CER = lenient(arabicwer.cer, peers.rapidfuzz_cer)
RAW = under("raw", werx.wer)
COMPUTE = lenient(compute, peers.jiwer_both)
SWEEP = Race(
    sweep,
    lambda *texts: [after(basic_ar, peers.jiwer_both)(*texts) for _ in range(6)][-1],
    partial(sweep, policies="basic-ar"),
)
ONE_WER = single(partial(arabicwer.wer, policy="lenient"), peers.rapidfuzz_one)
ONE_COUNTS = single(
    partial(rate_from_counts, policy="lenient"), lambda *pair: after(basic_ar, peers.werx_analysis)(*zip(pair))
)
ONE_CER = single(partial(arabicwer.cer, policy="lenient"), peers.rapidfuzz_one_cer)
SPOKEN = Race(
    partial(arabicwer.wer, policy="spoken-ar"),
    after(basic_ar, peers.kaldi(merge_compounds=True)),
    lambda *texts: arabicwer.wer(*(map(without_digits, side) for side in texts), "basic-ar[spacing=compounds]"),
)

# Work, peer, target ratio, race, and the corpus: its kind, pairs and words.
TARGETS = [
    ("WER", "regex + werx", 5, WER, ("arabic", 100_000)),
    ("WER with S/D/I", "regex + `werx.analysis`", 4, COUNTS, ("arabic", 100_000)),
    ("CER", "regex + `cpdist`", 4, CER, ("arabic", 100_000)),
    ("WER under `raw`", "werx", 1, RAW, ("arabic", 100_000)),
    ("`metric.compute`", "regex + jiwer, words and characters", 15, COMPUTE, ("arabic", 100_000)),
    ("Six-policy sweep", "six times the above", 30, SWEEP, ("arabic", 100_000, 20, 1)),
    ("500 pairs, WER", "regex + werx", 3, WER, ("arabic", 500, 20, 31)),
    (
        "One pair, WER, 1,000 calls",
        "regex + RapidFuzz",
        1,
        Race(one_by_one(arabicwer.wer), ONE_WER.peer, ONE_WER.check),
        ("arabic", 1000, 20, 11),
    ),
    ("10 pairs of 10,000 words, WER", "regex + agwer", 1.5, lenient(arabicwer.wer, agwer.wer), ("arabic", 10, 10_000)),
    ("10 pairs of 10,000 words, CER", "regex + agwer", 1, lenient(arabicwer.cer, agwer.cer), ("arabic", 10, 10_000)),
    ("`urdu-eval`, 20,000 pairs", "urdunorm", 20, under("urdu-eval", urdunorm.wer), ("urdu", 20_000)),
    ("`spoken-ar`", "regex + kaldialign, `merge_compounds`", 2, SPOKEN, ("arabic", 100_000)),
    *(
        (f"`{name}`", f"its steps + {scorer}", 3, under(name, after(steps, rate)), (kind, 100_000))
        for name, steps, scorer, rate, kind in [
            ("basic-ar", basic_ar, "werx", werx.wer, "arabic"),
            ("basic-en", peers.basic_en, "werx", werx.wer, "code-switched"),
            ("basic-any", peers.basic_any, "werx", werx.wer, "arabic"),
            ("oual-2024-12", partial(peers.leaderboard, year=2024), "werx", werx.wer, "arabic"),
            ("oual-2026-07", peers.leaderboard, "werx", werx.wer, "arabic"),
            ("whisper-basic", BasicTextNormalizer(), "werx", werx.wer, "arabic"),
            ("whisper-basic-dediac", BasicTextNormalizer(remove_diacritics=True), "werx", werx.wer, "arabic"),
        ]
    ),
    (
        "`mgb3`",
        "its steps + werx, which lacks its costs",
        3,
        Race(
            partial(arabicwer.wer, policy="mgb3"),
            after(peers.mgb3, werx.wer),
            partial(arabicwer.wer, policy="mgb3[substitution_cost=1]"),
        ),
        ("arabic", 100_000),
    ),
    ("`wer-we-stand`", "its steps + `werx.analysis`", 3, under("wer-we-stand", peers.wer_we_stand), ("urdu", 100_000)),
]
