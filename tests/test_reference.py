"""The reference agrees with outside libraries, and the fixtures dataset agrees with the reference."""

import json
import random
import sys
import unicodedata

import jiwer
import kaldialign
import pytest
import urdunorm.lums
from datasets import Features, load_dataset
from huggingface_hub import DatasetCard

from tests.reference import POLICIES, align, merge_runs, normalize, score_pair, standard
from tests.reference.build_fixtures import FIXTURES, LANGUAGES, SPLITS, build, data_file, read_cases
from tests.reference.text import lowercase

CASES = [case for config in LANGUAGES for case in read_cases(config)]
TEXTS = [case[side] for case in CASES for side in ("reference", "hypothesis")]


def random_pairs(vocabulary: list[str], count: int = 300) -> list[list[list[str]]]:
    draw = random.Random(0)
    return [[draw.choices(vocabulary, k=draw.randint(1, 7)) for _ in range(2)] for _ in range(count)]


def known_to_the_interpreter(text: str) -> bool:
    """Outside libraries use the interpreter's Unicode tables, which may be older than ours."""
    return all(unicodedata.category(character) != "Cn" for character in text)


@pytest.mark.parametrize("policy", ["raw", "basic-en"])
def test_totals_equal_jiwers(policy):
    for ref_words, hyp_words in random_pairs(["a", "b", "ab", "c"], count=100):
        ref, hyp = " ".join(ref_words), " ".join(hyp_words)
        for unit, process in (("word", jiwer.process_words), ("char", jiwer.process_characters)):
            length, *errors = score_pair(ref, hyp, policy, unit)
            theirs = process(ref, hyp)
            assert length == theirs.hits + theirs.substitutions + theirs.deletions
            assert sum(errors) == theirs.substitutions + theirs.deletions + theirs.insertions


def test_chunks_equal_jiwers_where_nothing_ties():
    ref, hyp = "a b c d e f g h i j k", "a b x y e f i j k z z"
    (theirs,) = jiwer.process_words(ref, hyp).alignments
    assert merge_runs(align(ref.split(), hyp.split())) == [
        [chunk.type, chunk.ref_start_idx, chunk.ref_end_idx, chunk.hyp_start_idx, chunk.hyp_end_idx] for chunk in theirs
    ]


def test_compounds_cost_what_they_do_in_kaldialign():
    for ref, hyp in random_pairs(["a", "b", "c", "ab", "ba", "bc", "aab", "abc"]):
        errors = sum(kind != "equal" for kind, *_ in align(ref, hyp, spacing="compounds"))
        assert errors == kaldialign.edit_distance(ref, hyp, merge_compounds=True)["total"]


@pytest.mark.parametrize(
    ("ref", "hyp", "spacing", "chunks"),
    [
        ("x ab c y", "x a bc y", "any", [["equal", 0, 1, 0, 1], ["equal", 1, 3, 1, 3], ["equal", 3, 4, 3, 4]]),
        ("ab c", "a bc", "compounds", [["substitute", 0, 2, 0, 2]]),
        ("a b c d", "ab cd", "any", [["equal", 0, 2, 0, 1], ["equal", 2, 4, 1, 2]]),
        ("a 1", "a1", "any", [["equal", 0, 2, 0, 1]]),
        ("1 2", "12", "any", [["substitute", 0, 1, 0, 1], ["delete", 1, 2, 1, 1]]),
    ],
)
def test_respacing(ref, hyp, spacing, chunks):
    assert merge_runs(align(ref.split(), hyp.split(), spacing=spacing)) == chunks


@pytest.mark.parametrize(("policy", "remove_diacritics"), [("whisper-basic", False), ("whisper-basic-dediac", True)])
def test_whisper_policies_equal_the_original(policy, remove_diacritics):
    whisper = pytest.importorskip("transformers.models.whisper.english_normalizer")
    original = whisper.BasicTextNormalizer(remove_diacritics=remove_diacritics)
    for text in filter(known_to_the_interpreter, TEXTS):
        assert normalize(text, policy) == " ".join(original(text).split())


def test_wer_we_stand_equals_urdunorm_where_there_is_no_tag():
    for text in TEXTS:
        assert normalize(text, "wer-we-stand", "reference") == urdunorm.lums.normalize_reference(text)
        if "#" not in text:
            assert normalize(text, "wer-we-stand", "hypothesis") == urdunorm.lums.normalize_hypothesis(text)


def test_lowercase_extends_the_interpreters():
    capitals = " ".join(letter for letter in map(chr, range(sys.maxunicode + 1)) if letter != letter.lower())
    assert lowercase(capitals) == capitals.lower()
    assert lowercase("\U0001df40") == "\U0001df41"  # a Latin letter too recent for Python 3.13


@pytest.mark.parametrize(
    ("settings", "text", "expected"),
    [
        ({"unicode_form": "none"}, "\u0627\u0654", "\u0627\u0654"),
        ({"unicode_form": "NFKC"}, "\uff21", "A"),
        ({"bidi_zw": "strip-except-zwnj"}, "ب\u200cب \u2764\u200d\u2764", "ب\u200cب \u2764\u2764"),
        ({"bidi_zw": "strip-except-emoji-zwj"}, "ب\u200cب \u2764\u200d\u2764", "بب \u2764\u200d\u2764"),
        ({"diacritics": "strip-except-shadda"}, "ب\u064e\u0651", "ب\u0651"),
        ({"superscript_alef": "to-alef"}, "ه\u0670ذا", "هاذا"),
        ({"hamza_carriers": "fold"}, "ؤ ئ ى\u064e\u0654", "و ي ى\u064e"),
        ({"digits": "arabic-indic"}, "1\u06f2", "\u0661\u0662"),
        ({"punctuation": "ascii"}, "«نعم»؟", '"نعم"?'),
    ],
)
def test_modes_that_no_built_in_policy_uses(settings, text, expected):
    assert standard(text, **settings) == expected


def test_invalid_characters_can_be_refused():
    with pytest.raises(ValueError, match="D800"):
        standard("a\ud800", reject_invalid="error")


@pytest.mark.parametrize("policy", sorted(set().union(*POLICIES.values())))
def test_any_string_can_be_scored(policy):
    length, *errors = score_pair("a\0 \udc00\ud800\u200c\u064e \U0010ffff", "", policy, "char")
    assert errors == [0, length, 0]


def test_no_id_reason_or_pair_is_used_twice_in_a_language():
    for config in LANGUAGES:
        cases = read_cases(config)
        assert {case["split"] for case in cases} == set(SPLITS)
        for fields in (["id"], ["reason"], ["reference", "hypothesis"]):
            assert len({tuple(case[field] for field in fields) for case in cases}) == len(cases)


@pytest.mark.slow
@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("config", LANGUAGES)
def test_committed_fixtures_equal_a_fresh_build(config, split):
    committed = data_file(config, split).read_text(encoding="utf-8")
    assert committed.split("\n") == build(config, split).split("\n"), "run python -m tests.reference.build_fixtures"


@pytest.mark.parametrize("config", LANGUAGES)
def test_the_card_states_the_sizes_and_the_categories(config):
    card, cases = (FIXTURES / "README.md").read_text(encoding="utf-8"), read_cases(config)
    sizes = [str(sum(case["split"] == split for case in cases)) for split in SPLITS]
    assert f"| `{config}` | {' | '.join(sizes)} |" in card
    assert [case["category"] for case in cases if f"`{case['category']}`" not in card] == []


@pytest.mark.parametrize(("name", "config"), [(None, "arabic"), *((config, config) for config in LANGUAGES)])
def test_load_dataset_opens_the_fixtures(name, config, tmp_path):
    card = DatasetCard.load(FIXTURES / "README.md")
    (declared,) = (info["features"] for info in card.data["dataset_info"] if info["config_name"] == config)

    dataset = load_dataset(str(FIXTURES), name, cache_dir=str(tmp_path))

    assert tuple(dataset) == SPLITS
    for split, rows in dataset.items():
        assert rows.features == Features._from_yaml_list(declared)
        assert rows.to_list() == [json.loads(line) for line in data_file(config, split).read_bytes().splitlines()]
