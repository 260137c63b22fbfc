"""Write the data of the fixtures dataset from the pairs in cases/.

Run `python -m tests.reference.build_fixtures` after changing a pair or adding a policy.
"""

import json
from pathlib import Path

from . import alternatives
from .policies import DEFINITIONS, POLICIES, normalize, score_pair, word_alignment
from .text import nfc, replace

CASES = Path(__file__).parent / "cases"
FIXTURES = Path(__file__).parents[2] / "fixtures"

LANGUAGES = {"arabic": "ar", "urdu": "ur", "persian": "fa"}
SPLITS = ("dev", "acceptance")
CHUNK_FIELDS = ("type", "ref_start", "ref_end", "hyp_start", "hyp_end")

INVISIBLE = r"[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]--[ ]]"
MARK_WITHOUT_BASE = r"(?<!\p{L}\p{M}*)\p{M}"


def escape(text: str) -> str:
    return json.dumps(text)[1:-1]


escape_unseen = replace(f"{INVISIBLE}|{MARK_WITHOUT_BASE}", escape)
# Decomposed text looks like its composed form, and an editor may compose it.
escape_decomposed = replace(r"\p{L}\p{M}+", lambda run: run if nfc(run) == run else run[0] + escape(run[1:]))


def json_line(row: dict) -> str:
    """One line of JSON in which letters are legible, and whatever a reader could not see is an escape."""
    line = json.dumps(row, ensure_ascii=False)
    return escape_decomposed(escape_unseen(line)) + "\n"


def expectation(ref: str, hyp: str, policy: str) -> dict:
    return {
        "policy": policy,
        "reference": normalize(ref, policy, "reference"),
        "hypothesis": normalize(hyp, policy, "hypothesis"),
        "words": dict(zip("NSDI", score_pair(ref, hyp, policy, "word"), strict=True)),
        "characters": dict(zip("NSDI", score_pair(ref, hyp, policy, "char"), strict=True)),
        "alignment": [dict(zip(CHUNK_FIELDS, chunk, strict=True)) for chunk in word_alignment(ref, hyp, policy)],
    }


def fixture(case: dict, language: str) -> dict:
    row = {field: case[field] for field in ("id", "category", "reason", "reference", "hypothesis")}
    row["alternatives"] = case.get("alternatives", False)

    def expected(policy: str) -> dict:
        asked = case["reference"], case["hypothesis"], policy
        if row["alternatives"]:
            return alternatives.expectation(*asked, expectation, DEFINITIONS[policy].word_costs)
        return expectation(*asked)

    row["expected"] = list(map(expected, case.get("policies", POLICIES[language])))
    return row


def read_cases(config: str) -> list[dict]:
    files = [CASES / f"{config}.jsonl", *sorted(CASES.glob(f"*-{config}.jsonl"))]
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def build(config: str, split: str) -> str:
    """The content of one data file."""
    cases = [case for case in read_cases(config) if case["split"] == split]
    return "".join(json_line(fixture(case, LANGUAGES[config])) for case in cases)


def data_file(config: str, split: str) -> Path:
    return FIXTURES / "data" / f"{config}-{split}.jsonl"


def main() -> None:
    for config in LANGUAGES:
        for split in SPLITS:
            data_file(config, split).write_text(build(config, split), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
