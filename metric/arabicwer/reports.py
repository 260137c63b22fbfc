"""The parts of a JSON report that let it be opened again. docs/reports.md describes the format."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.messages import Message

FORMAT = "arabicwer-report-1"
_WITHOUT_FORMAT = ("0.1.0", "0.2.0")
_Record = dict[str, Any]


def is_report(document: Any) -> bool:
    """Whether some JSON is a report of any release."""
    marks = ("format", "policies", "policy_id")
    return isinstance(document, dict) and "arabicwer_version" in document and any(key in document for key in marks)


def checksum(document: _Record) -> str:
    """Of what a report states and nobody can work out again. It shows an edit, but is no signature."""
    stated = [document["input"], document["run"], document.get("notes")]
    return sha256(json.dumps(stated, sort_keys=True).encode()).hexdigest()[:16]


def is_intact(document: _Record) -> bool:
    """Whether a report's `input`, `run` and `notes` are as they were written. One without a `format` cannot tell."""
    return "format" not in document or document.get("checksum") == checksum(document)


def pair_records(batch: Corpus, **more: list[Any]) -> list[_Record]:
    """A record for each utterance, with all that a corpus knows of it."""
    hypotheses = batch.hypotheses if len(batch.systems) == 1 else records_of(batch.systems)
    texts = {"ref_raw": by_pair(batch.references), "hyp_raw": hypotheses}
    return records_of({"pair_id": batch.names(), **batch.metadata, **texts, **more})


def by_pair(columns: Sequence[Any]) -> list[Any]:
    """One reference's column as it is, or those of several as a list for each utterance."""
    return list(map(list, zip(*columns, strict=True))) if len(columns) > 1 else columns[0]


def records_of(columns: Mapping[str, Sequence[Any]]) -> list[_Record]:
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def run_of(document: _Record) -> _Record:
    """A report's command, options and policies. Raises `TypeError` with the name of a damaged field."""
    from jsonschema import Draft202012Validator

    run = _stated_run(document)
    schema = json.loads(Path(__file__).with_name("report.schema.json").read_bytes())
    for error in Draft202012Validator(schema).iter_errors({"input": document.get("input", {}), "run": run}):
        raise TypeError(error.json_path.removeprefix("$."))
    for choice in run["choices"]:
        has_groups = len(run["choices"]) == 1 or choice["groups"]
        if not (
            has_groups and {choice["main"], *choice["extra"]} <= {each["policy_id"] for each in choice["policies"]}
        ):
            raise TypeError("run.choices")
    return run


def _stated_run(document: _Record) -> _Record:
    """A report without a `format` has it only among its figures."""
    if "format" in document and document["format"] != FORMAT:
        cause = Message(
            "It is a report in the format {format}, which this release does not know.", format=str(document["format"])
        )
        raise InputError(cause, remedy=Message("Upgrade arabicwer."))
    if "format" in document:
        return document["run"]
    if document["arabicwer_version"] not in _WITHOUT_FORMAT:
        raise TypeError("format")
    policies = [
        {key: each[key] for key in ("policy_id", "policy_sha256")} for each in document.get("policies", [document])
    ]
    cited = [each["policy_id"] for each in policies if each["policy_sha256"] in document.get("citation", "")]
    main = document.get("divergences_policy_id") or (cited or [policies[0]["policy_id"]])[0]
    command, options = _command_of(document)
    choice = {"groups": None, "policies": policies, "main": main, "extra": [], "notes": []}
    return {"command": command, "options": options, "choices": [choice]}


def _command_of(document: _Record) -> tuple[str, _Record]:
    if "ablation" in document:
        return "ablate", {}
    terms = [each["term"] for each in document.get("key_terms", document).get("terms", [])] or None
    if "causes" in document:
        lists = ("confusions", "forgiven", "worst_by_errors")
        return "explain", {"top": max(len(document.get(name, [])) for name in lists), "terms": terms}
    if "policies" not in document:
        return "key_terms", {"terms": terms}
    first = document["policies"][0]
    drawn = document.get("bootstrap") or first.get("bootstrap") or {}
    options = {"bootstrap": drawn.get("resamples", 0), "seed": drawn.get("seed", 0)}
    if "ranking" in first:
        unit = "char" if any("cer" in each for each in first["ranking"]) else "word"
        return "compare", options | {"unit": unit, "top": len(document["divergences"])}
    return "score", options | {"terms": terms}
