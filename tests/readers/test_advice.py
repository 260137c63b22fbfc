"""Following an error's advice gives the right pairs, and every message can be worded."""

import re

import pytest

from arabicwer.errors import InputError
from tests.readers.files import HYPOTHESES, REFERENCES, ROWS, each, pairs, read

KALDI, BACKWARDS = each("utt_{n} {text}"), [2, 1, 0]
LONG = "id,model,ref,hyp\n" + "".join(f"u{n},{m},{r},{h}\n" for m in "ab" for n, (r, h) in enumerate(ROWS))


def table(header, template, texts=REFERENCES, order=None):
    return header + "\n" + each(template, texts, order)


# The files; what a user would put where the advice leaves a value open; the right pairs, if an option can give them.
CASES = {
    "ids on one side": ({"ref": KALDI, "hyp": each("{text}", HYPOTHESES)}, {}, ROWS),
    "ids on one side, reordered": ({"ref": KALDI, "hyp": each("{text}", HYPOTHESES, BACKWARDS)}, {}, None),
    "other ids": ({"ref": KALDI, "hyp": each("seg_{n} {text}", HYPOTHESES)}, {}, ROWS),
    "other ids, reordered": ({"ref": KALDI, "hyp": each("seg_{n} {text}", HYPOTHESES, BACKWARDS)}, {}, None),
    "counted from 0 and from 1": ({"ref": each("{n} {text}"), "hyp": each("{m} {text}", HYPOTHESES)}, {}, ROWS),
    "ids in another column": (
        {
            "ref.csv": table("id,clip,text", "a{n},c{n},{text}"),
            "hyp.csv": table("key,text", "c{n},{text}", HYPOTHESES, BACKWARDS),
        },
        {"ref_id_column": "clip", "hyp_id_column": "key"},
        ROWS,
    ),
    "one id, other audio": (
        {
            "ref.csv": table("id,path,text", "u{n},{n}.wav,{text}"),
            "hyp.csv": "id,path,text\n" + "".join(f"u{k},{n}.wav,{HYPOTHESES[n]}\n" for k, n in enumerate(BACKWARDS)),
        },
        {"id_column": "path"},
        ROWS,
    ),
    "one id for all": ({"ref": each("utt_1 {text}"), "hyp": each("utt_1 {text}", HYPOTHESES)}, {}, ROWS),
    "one id for all, reordered": (
        {"ref": each("utt_1 {text}"), "hyp": each("utt_1 {text}", HYPOTHESES, BACKWARDS)},
        {},
        None,
    ),
    "a repeated row": ({"a.csv": table("id,ref,hyp", "u{n},{text},{text}", order=[0, 1, 2, 2])}, {}, None),
    "a silent system": (
        {"ref": KALDI, "hyp": each("utt_{n} {text}", HYPOTHESES[:2])},
        {},
        [*ROWS[:2], (REFERENCES[2], "")],
    ),
    "clips with no reference": (
        {"ref": each("utt_{n} {text}", REFERENCES[:2]), "hyp": each("utt_{n} {text}", HYPOTHESES)},
        {},
        ROWS[:2],
    ),
    "one recording": (
        {"ref": each("{text}"), "hyp": " ".join(HYPOTHESES)},
        {},
        [(" ".join(REFERENCES), " ".join(HYPOTHESES))],
    ),
    "lines in another order": ({"ref": each("{text}"), "hyp": each("{text}", HYPOTHESES, [1, 2, 0])}, {}, None),
    "a shuffled index": (
        {"ref.csv": table(",text", "{n},{text}"), "hyp.csv": table(",text", "{n},{text}", HYPOTHESES, BACKWARDS)},
        {"id_column": "1"},
        ROWS,
    ),
    "columns with other names": (
        {"a.tsv": "said\theard\n" + "".join(f"{r}\t{h}\n" for r, h in ROWS)},
        {"ref_column": "1", "hyp_column": "2"},
        ROWS,
    ),
    "no header, more columns": (
        {"a.tsv": "".join(f"{r}\t{h}\tمصري\tذكر\n" for r, h in ROWS)},
        {"ref_column": "1", "hyp_column": "2"},
        ROWS,
    ),
    "times": ({"ref": each("[00:0{a}] {text}"), "hyp": each("[00:0{a}] {text}", HYPOTHESES)}, {}, None),
}


@pytest.mark.parametrize("name", CASES)
def test_following_the_advice_gives_the_right_pairs(name):
    files, values, right = CASES[name]
    options, result = {}, None
    with pytest.raises(InputError):
        read(files)
    while result is None:
        try:
            result = pairs(files, **options)
        except InputError as error:
            advice = {name: value or values.get(name) for name, value in error.remedy.options}
            if not (advice := {name: value for name, value in advice.items() if value and name not in options}):
                break
            options |= advice
    assert result == right


@pytest.mark.parametrize("text", [LONG, re.sub(r"(?m)^\w+,", "", LONG), LONG.replace("model", "run")])
def test_systems_are_never_pooled(text):
    with pytest.raises(InputError, match="system_column"):
        read({"a.csv": text})
    corpus = read({"a.csv": text}, system_column="run" if "run" in text else "model")
    assert (corpus.references, corpus.systems) == ((REFERENCES,), {"a": HYPOTHESES, "b": HYPOTHESES})
