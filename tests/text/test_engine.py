"""The table, the byte path and the steps all give what the plain reference gives."""

import json
import random
import unicodedata

import pytest
import unicodedata2
from hypothesis import given
from hypothesis import strategies as st

import arabicwer
from arabicwer.text import unicode
from arabicwer.text.word_steps import WordStep
from tests import reference, samples
from tests.reference.text import WHITE_SPACE, split
from tests.text import unicode_table

URDUNORM = ("urdu-eval", "urdu-display", "urdu-lums-compat", "spoken-ur", "spoken-2/spoken-ur")
WELL_FORMED_ONLY = ("quran", "spoken-2/quran")
POLICIES = sorted(set().union(*reference.POLICIES.values()) - {*URDUNORM, *WELL_FORMED_ONLY})


def assert_normalizes(texts, policy, expected, side="reference"):
    for text, batched, wanted in zip(texts, arabicwer.normalize(texts, policy, side), expected, strict=True):
        assert batched == wanted, ascii(text)
        assert arabicwer.normalize(text, policy, side) == wanted, ascii(text)


@pytest.mark.parametrize("side", ["reference", "hypothesis"])
@pytest.mark.parametrize("policy", POLICIES)
def test_awkward_text_alone_and_in_batches(policy, side):
    rng = random.Random(policy + side)
    for size in (1, 7, 60, 700):  # the last has more characters than a byte can number
        texts = [samples.text(rng) for _ in range(size)]
        assert_normalizes(texts, policy, [reference.normalize(text, policy, side) for text in texts], side)


@given(st.lists(st.text(st.characters(exclude_categories=())), max_size=5), st.sampled_from(POLICIES))
def test_arbitrary_unicode(texts, policy):
    assert_normalizes(texts, policy, [reference.normalize(text, policy) for text in texts])


def step_by_step(text, policy):
    for _, step in policy.steps("reference"):
        text = " ".join(step(unicode.split(text))) if isinstance(step, WordStep) else step(text)
    return " ".join(unicode.split(text))


@pytest.mark.parametrize("policy", arabicwer.list_policies(), ids=lambda policy: policy.id)
def test_clusters_are_normalised_as_their_whole_text_is(policy):
    """Few letters and many marks, so that clusters recur, compose, lose their letter and outgrow the search."""
    rng = random.Random(policy.id)
    bases = "اأوىيەہب e=\u0640\u200c\u1100\u1161\ufc5b\ufe71\ufefb\u0cc6\u0cd5،"
    marks = "\u064e\u0651\u0651\u0670\u0653\u0654\u0655\u06d6\u06df\u0301\u0338"
    clusters = [rng.choice(bases) + "".join(rng.choices(marks, k=rng.choice([0, 1, 1, 2, 3, 12]))) for _ in range(300)]
    texts = ["".join(rng.choices(clusters, k=rng.randint(0, 6)))[rng.randint(0, 1) :] for _ in range(400)]
    assert_normalizes(texts, policy, [step_by_step(text, policy) for text in texts])


@pytest.mark.parametrize("seed", range(60))
def test_any_choice_of_stages_and_modes(seed):
    rng = random.Random(seed)
    stages = {
        stage: rng.choice([mode for mode in modes if mode != "error"]) for stage, modes in reference.MODES.items()
    }
    stages["unicode_form"] = rng.choice(["NFC", "NFKC", "none"])
    if stages["unicode_form"] == "NFKC":
        stages |= {"presentation_forms": "map", "ligatures_honorific": "expand"}
    texts = [samples.text(rng, 12) for _ in range(150)]
    expected = [" ".join(split(reference.standard(text, **stages), WHITE_SPACE)) for text in texts]
    assert_normalizes(texts, arabicwer.load_policy("raw").with_(**stages), expected)


@pytest.mark.parametrize("mode", ["strip-except-zwnj", "strip-except-emoji-zwj", "strip-except-meaningful"])
def test_joiners(mode):
    rng = random.Random(mode)
    pool = "\u200c\u200c\u200d\u200dباد \u064e\u0640\u094dक👩\U0001f3fd\ufe0f\ufe91\ufefb\ufe70\ufdf2\u200e\u06e5"
    texts = ["".join(rng.choices(pool, k=rng.randint(1, 7))) for _ in range(1500)]
    expected = [" ".join(reference.standard(text, "none", bidi_zw=mode).split()) for text in texts]
    assert_normalizes(texts, arabicwer.load_policy("raw").with_(bidi_zw=mode), expected)


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_long_runs_of_marks_are_ordered(form):
    rng = random.Random(form)
    marks = [*samples.MARKS, "\u0344", "\u0f73", "\uff9e", "\u0903"]
    text = "".join(base + "".join(rng.choices(marks, k=300)) for base in "اأeé")
    assert unicode.normalize(form, text) == unicodedata2.normalize(form, text)


def test_characters_newer_than_the_interpreter():
    new = [c for c in unicode_table.EVERYTHING if unicodedata.category(c) == "Cn" != unicodedata2.category(c)]
    texts = [f"ب\u0651{char}\u064e" for char in new if unicodedata2.category(char) != "Lo"]
    assert_normalizes(texts, "lenient", [reference.normalize(text, "lenient") for text in texts])


def test_the_unicode_table_is_what_its_generator_writes():
    assert json.loads(unicode_table.TABLE.read_bytes()) == unicode_table.build()


def test_error_mode_names_the_text():
    policy = arabicwer.load_policy("nfc").with_(reject_invalid="error")
    with pytest.raises(arabicwer.InputError, match=r"hypotheses\[1\]: It holds U\+0000"):
        arabicwer.wer(["نعم", "لا"], ["نعم", "ل\0ا"], policy)
