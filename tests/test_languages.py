"""The default policy follows the language of all the references. The sentences are model-written."""

import json
import random

import evaluate
import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

import arabicwer
from arabicwer import limits
from arabicwer.cli import main
from arabicwer.languages import LANGUAGES, language_of
from arabicwer.pages import calculator

TEXTS = {
    "arabic": ["ذهبتُ إلى المدرسة صباحا", "الجو بارد اليوم", "عايز اروح السوق بكرة"],
    "urdu": ["میرا بھائی لاہور میں ہے", "کل بارش ہو گی", "اس کا نام کیا تھا", "وہ دفتر سے نکل چکی ہے"],
    "persian": ["این کتاب خیلی خوب است", "او را در خیابان دیدم", "بچه\u200cها به مدرسه می\u200cروند"],
    "pashto": ["زه ښوونځي ته ځم", "دا ډېر ښه کتاب دی"],
    "sorani": ["ئەمڕۆ دەچم بۆ بازاڕ", "ناوی من ئاراسە و لە هەولێر دەژیم"],
    "sindhi": ["مان اڄ ڳوٺ وڃان ٿو", "هي تمام سٺو ڪتاب آهي"],
    "uyghur": ["مەن بۈگۈن مەكتەپكە باردىم", "بۇ ناھايىتى ياخشى كىتاب"],
    "english": ["I don't know what you mean", "Thank you for the book."],
    "buckwalter": ["*hbt <lY Almdrsp SbAHA", "Aljw bArd fy Al$tA'"],
}
ARABIC_KEYS, PERSIAN_KEYS = str.maketrans("یکہ", "يكه"), str.maketrans("يىك", "ییک")
FUNCTIONS = [arabicwer.wer, arabicwer.cer, arabicwer.score, arabicwer.sweep, arabicwer.ablate, arabicwer.explain]


@pytest.mark.parametrize("name", TEXTS)
def test_each_language_from_one_sentence_or_many(name):
    assert {language_of(texts).name for texts in (TEXTS[name] * 50, *([text] for text in TEXTS[name]))} == {name}


def test_typed_on_an_arabic_keyboard():
    """Persian sentences that are left without a letter of their own look Arabic, which makes the text mixed."""
    typed = [[text.translate(ARABIC_KEYS) for text in TEXTS[name]] for name in ("urdu", "persian")]
    assert language_of(typed[0]).name == "urdu"
    assert language_of(typed[1]).name in ("persian", "mixed")


@pytest.mark.parametrize(
    ("code", "name"), [("ar", "arabic"), ("ur", "urdu"), ("fa", "persian"), ("en", "english"), ("fr", "arabic")]
)
def test_words_drawn_by_their_frequency(code, name):
    frequencies, rng = wordfreq.get_frequency_dict(code), random.Random(0)
    words = rng.choices(list(frequencies), list(frequencies.values()), k=20_000)
    texts = [" ".join(words[start : start + 10]) for start in range(0, len(words), 10)]
    assert language_of(texts).name == language_of([text.translate(PERSIAN_KEYS) for text in texts]).name == name


@pytest.mark.parametrize(
    "text",
    [
        "قال لي صديقي شکریہ ثم ذهب",
        "ھذا ھو الکتاب الذی قرأتھ",
        "شلونچ شگد الساعة هسه",
        "كا يگول ليك كي داير",
        "شفت ڤيديو عن پاريس",
        "کتاب جدید",
        "بسم اللہ الرحمٰن الرحیم",
        "عندي meeting في Google",
        "2020",
        "YouTube",
        "open YouTube LinkedIn PlayStation",
    ],
)
def test_arabic_with_stray_words_and_letters_is_unaffected(text):
    assert (
        str(arabicwer.score(text, text))
        == str(arabicwer.score([text] * 99, [text] * 99))
        == "WER 0.00% (arabicwer-1/lenient)"
    )


def test_one_name_is_not_buckwalter():
    assert arabicwer.wer("WhatsApp", "whatsapp") == 0


def test_a_lone_foreign_word_is_a_stray_but_a_sentence_is_not():
    arabic = TEXTS["arabic"] * 30
    assert [language_of([*arabic, text]).name for text in ("شکریہ", "Thank you", TEXTS["urdu"][0])] == [
        "arabic",
        "arabic",
        "mixed",
    ]
    assert language_of(TEXTS["urdu"] * 30 + TEXTS["arabic"][:1]).name == "urdu"


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("name", [name for name in TEXTS if not LANGUAGES[name].assumed])
def test_the_api_refuses_and_says_what_to_name(function, name):
    advice = "buckwalter=True" if name == "buckwalter" else f"policy='{LANGUAGES[name].default}'"
    for texts in (TEXTS[name][0], ["", *TEXTS[name]] * 64):
        with pytest.raises(arabicwer.PolicyRequiredError, match=advice):
            function(texts, texts)
    assert function(texts, texts, "lenient") is not None


def test_urdu_after_the_first_batch_of_a_stream():
    texts = TEXTS["arabic"] * 3000 + TEXTS["urdu"] * 10
    with pytest.raises(arabicwer.UrduPolicyRequiredError):
        arabicwer.wer(iter(texts), iter(texts))


@pytest.mark.parametrize("name", ["pashto", "sorani", "sindhi", "uyghur", "mixed"])
def test_the_fitting_policies_merge_no_letters(name):
    letters = [f"ب{letter}" for letter in "اآأإيیىېۍێےئهھەۀہةكکڪگوۆۇۈۋؤ"]
    for policy in LANGUAGES[name].sweep:
        assert len(set(arabicwer.normalize(letters, policy))) == len(letters)


def from_the_command_line(folder, references, hypotheses, *flags):
    for name, texts in (("r.txt", references), ("h.txt", hypotheses)):
        (folder / name).write_text("".join(f"{text}\n" for text in texts), "utf-8")
    status = main(["score", "--ref", f"{folder}/r.txt", "--hyp", f"{folder}/h.txt", "-o", f"{folder}/out", *flags])
    return None if status else (folder / "out").read_text("utf-8")


def test_persian_is_cited_under_a_policy_that_keeps_its_letters_apart(tmp_path):
    references = [*TEXTS["persian"], "یک کتاب"]
    hypotheses = [text.translate(ARABIC_KEYS) for text in references]
    report = json.loads(from_the_command_line(tmp_path, references, hypotheses, "--format", "json"))
    assert "WER 0.00%" in report["citation"] and "persian-1/persian-eval" in report["citation"]
    words = [f"ب{letter}ب" for letter in "اآبپتثجچحخدذرزژسشصضطظعغفقکگلمنوهیئء"]
    assert len(set(arabicwer.normalize(words, "persian-eval"))) == len(words)


def test_english_and_buckwalter_on_the_command_line(tmp_path, capsys):
    report = json.loads(from_the_command_line(tmp_path, ["I don't know"], ["i do know"], "--format", "json"))
    assert "WER 33.33%" in report["citation"] and "basic-en" in report["citation"]
    assert from_the_command_line(tmp_path, TEXTS["buckwalter"], TEXTS["buckwalter"]) is None
    assert "--buckwalter" in capsys.readouterr().err
    assert "lenient" in from_the_command_line(tmp_path, TEXTS["buckwalter"], TEXTS["buckwalter"], "--buckwalter")


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(list(TEXTS)[:4]), min_size=1, max_size=2),
    st.randoms(use_true_random=False),
    st.integers(1, 40),
)
def test_every_interface_order_and_batch_size_agree(tmp_path_factory, names, rng, size):
    references = [rng.choice(TEXTS[rng.choice(names)]) for _ in range(30)] + [""] * 10
    pairs = [(text, " ".join(rng.sample([*text.split(), "بهائي"], k=len(text.split())))) for text in references]
    language = language_of(references)
    expected = {name: arabicwer.score(*zip(*pairs, strict=True), name) for name in language.sweep}
    rng.shuffle(pairs)
    references, hypotheses = map(list, zip(*pairs, ("شكرا", "شكرا"), strict=True))
    expected = {name: score + arabicwer.score("شكرا", "شكرا", name) for name, score in expected.items()}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BATCH_PAIRS", size)
        folder = tmp_path_factory.mktemp("run")
        report = json.loads(from_the_command_line(folder, references, hypotheses, "--format", "json"))
        counts = ("substitutions", "deletions", "insertions", "reference_units")
        assert {p["name"]: [p["words"][c] for c in counts] for p in report["policies"]} == {
            name: [getattr(score, c) for c in counts] for name, score in expected.items()
        }
        assert report["citation"] in from_the_command_line(folder, references, hypotheses)

        values = {"references": "\n".join(references), "hypotheses": "\n".join(hypotheses)}
        request = {"action": "download", "format": "json", "language": "en", "values": values}
        page = json.loads(json.loads(calculator.answer(json.dumps(request)))["file"]["text"])
        assert page["policies"][: len(expected)] == report["policies"]
        assert (page["swing"], page["citation"]) == (report["swing"], report["citation"])

        named = None if language.assumed else language.default
        rates = [
            arabicwer.wer(iter(references), iter(hypotheses), named),
            arabicwer.explain(references, hypotheses, named).score.rate,
            arabicwer.compare(references, [references, hypotheses], named, 0).main.scores["system 2"].rate,
            evaluate.load("arabicwer").compute(references=references, predictions=hypotheses, policy=named)["wer"],
        ]
        assert set(rates) == {expected[language.default].rate}
