"""The quran policy. The spellings are those of the Tanzil Project (tanzil.net); the words are chosen by a model."""

import random
import re
import unicodedata

import pytest

import arabicwer
from tests.reference import quran
from tests.reference.sides import rows

CONVERSION_ONLY = "quran[editions=False+hamza_seats=False]"
WORDS = [
    line.strip().split(" | ")
    for line in """
    ٱلْكِتَـٰبُ | الْكِتَابُ
    ٱلسَّمَـٰوَٰتِ | السَّمَاوَاتِ
    ٱلصَّلَوٰةَ | الصَّلَاةَ
    ٱلرِّبَوٰا۟ | الرِّبَا
    ءَاتَىٰهُمُ | آتَاهُمُ
    عَلَىٰ | عَلَىٰ
    هَـٰذَا | هَٰذَا
    أُو۟لَـٰٓئِكَ | أُولَٰئِكَ
    ٱلرَّحْمَـٰنِ | الرَّحْمَٰنِ
    يَـٰٓأَيُّهَا | يَا أَيُّهَا
    وَيَـٰقَوْمِ | وَيَا قَوْمِ
    يَـٰٓـَٔادَمُ | يَا آدَمُ
    ءَامَنُوا۟ | آمَنُوا
    ءَأَنتُمْ | أَأَنتُمْ
    أَءِذَا | أَإِذَا
    أَرَءَيْتَ | أَرَأَيْتَ
    ٱلْقُرْءَانُ | الْقُرْآنُ
    إِسْرَٰٓءِيلَ | إِسْرَائِيلَ
    ٱلرُّءْيَا | الرُّؤْيَا
    ٱلْـَٔاخِرَةِ | الْآخِرَةِ
    بِـَٔايَـٰتِنَا | بِآيَاتِنَا
    ٱلسَّيِّـَٔاتِ | السَّيِّئَاتِ
    شَيْـًۭٔا | شَيْئًا
    يَسْـَٔلُونَكَ | يَسْأَلُونَكَ
    يَسْتَـْٔخِرُونَ | يَسْتَأْخِرُونَ
    مَسْـُٔولًۭا | مَسْئُولًا
    وَتُـْٔوِىٓ | وَتُؤْوِي
    خَطَـًۭٔا | خَطَأً
    جَزَٰٓؤُا۟ | جَزَاءُ
    يَبْدَؤُا۟ | يَبْدَأُ
    تِلْقَآئِ | تِلْقَاءِ
    جَآءُو | جَاءُوا
    دَاوُۥدَ | دَاوُودَ
    إِبْرَٰهِـۧمَ | إِبْرَاهِيمَ
    يُحْىِۦ | يُحْيِي
    بِهِۦ | بِهِ
    ٱلَّيْلِ | اللَّيْلِ
    يَتْلُوا۟ | يَتْلُو
    مِا۟ئَةَ | مِائَةَ
    وَمَلَإِي۟هِۦ | وَمَلَئِهِ
    هُدًۭى | هُدًى
    أَلِيمٌۢ | أَلِيمٌ
    """.strip().splitlines()
]
UTHMANI, STANDARD = ([pair[side] for pair in WORDS] for side in (0, 1))


def king_fahd(text, open_tanween="\u08f0\u08f1\u08f2"):
    text = text.replace("\u0652", "\u06e1").replace("\u06df", "\u0652").replace("\u0640\u0670", "\u0670")
    text = text.replace("ل\u06e1\u0640\u064e\u0654ا", "ل\u06e1أ\u0653").replace("\u064c\u06e2", "\u064f\u06e2")
    return re.sub("([\u064b-\u064d])\u06ed", lambda found: open_tanween[ord(found[1]) - 0x064B], text)


EDITIONS = {
    "Tanzil": lambda text: text,
    "King Fahd": king_fahd,
    "King Fahd, older": lambda text: king_fahd(text, "\u0657\u065e\u0656"),
    "no tatweel": lambda text: text.replace("\u0640", ""),
    "joiner for tatweel": lambda text: text.replace("\u0640", "\u200d"),
    "hamza on the line": lambda text: re.sub("\u0640([\u064b-\u0652\u06ed]*)\u0654", r"ء\1", text),
    "Persian yeh": lambda text: re.sub("[يى]", "ی", text),
    "space under the dagger": lambda text: text.replace("\u0640\u0670", "\u200a\u0670\u2060"),
    "small madda": lambda text: text.replace("\u0653", "\u06e4"),
    "pause marks": lambda text: f"\u06de {text}\u06d6 \u06da",
}


@pytest.mark.parametrize("form", [None, "NFC", "NFD"])
@pytest.mark.parametrize("edition", EDITIONS)
def test_every_edition_gives_the_standard_letters_and_vowels(edition, form):
    texts = [EDITIONS[edition](word) for word in UTHMANI]
    texts = [unicodedata.normalize(form, text) for text in texts] if form else texts
    vowelled = arabicwer.load_policy("lenient").with_(diacritics="keep")
    found = arabicwer.normalize(texts, arabicwer.load_policy(CONVERSION_ONLY).with_(diacritics="keep"))
    assert found == arabicwer.normalize(STANDARD, vowelled)


def test_the_plain_reference_agrees():
    plain = arabicwer.normalize([quran.to_standard(word) for word in UTHMANI], "lenient")
    assert plain == arabicwer.normalize(UTHMANI, CONVERSION_ONLY)


def test_every_exception_gives_its_standard_spelling():
    listed = [(uthmani.strip("-"), standard.strip("-")) for uthmani, standard, _ in rows("quran-exceptions")]
    found = arabicwer.normalize([uthmani for uthmani, _ in listed], "quran")
    assert found == arabicwer.normalize([standard for _, standard in listed], "quran")
    assert len(listed) < 100


def test_der_counts_only_real_differences():
    assert arabicwer.der(UTHMANI, STANDARD, "quran").errors == 0
    assert arabicwer.der(UTHMANI[0], STANDARD[0].replace("\u064f", "\u064e"), "quran").errors == 1


NEAR_MISSES = """جُزْءَانِ قِرَاءَاتٌ مُرُوءَاتٌ رَءُوفٌ يَقْرَءُونَ ضَوْءِهِ تَسَاءَلَ يَدْعُوا يُحْيِ وَلَدَا طَغَا إِلَيْهِ الَّذِينَ الَّتِي
    قَاْلَ إِيْمَانٌ أُوْرُوبَّا دَعَوَاْ لُؤْلُؤًا وَحْىِ هٰذا ذٰلك ولٰكنه اللّٰهُ الرحمٰن إلٰه ءامنوا الصلوة سوـٔال"""


def test_standard_words_are_left_as_lenient_has_them():
    words = [*NEAR_MISSES.split(), *STANDARD]
    assert arabicwer.normalize(words, CONVERSION_ONLY) == arabicwer.normalize(words, "lenient")


def test_text_without_marks_is_never_changed():
    rng = random.Random(0)
    words = ["".join(rng.choices("ءآأؤإئابلمنهوىي", k=rng.randint(1, 6))) for _ in range(3000)]
    for texts in (words, [unicodedata.normalize("NFD", word) for word in words]):
        assert arabicwer.normalize(texts, CONVERSION_ONLY) == arabicwer.normalize(texts, "lenient")


@pytest.mark.parametrize(
    "number", [" ٢", "\xa0٢", " 2", " \u06dd٢", " \u06dd 2", " ﴿٢﴾", " ( 2 )", "[2]", "\xa0\ufc01"]
)
def test_verse_numbers_are_not_words(number):
    assert arabicwer.score(f"{UTHMANI[0]}{number} {UTHMANI[1]}{number}", "الكتاب السماوات", "quran").errors == 0


def test_a_number_in_bare_text_is_a_word():
    assert arabicwer.score("سبع سماوات", "سبع 7 سماوات", "quran").errors == 1


def test_any_pile_of_marks_is_read_alike_alone_and_in_a_batch():
    rng = random.Random(0)
    signs = "ءاويىلهٱ \u200d"
    signs += "\u0640\u064b\u064e\u064f\u0650\u0651\u0652\u0653\u0654\u0655\u0670\u06df\u06e1\u06e2\u06e5\u06e7"
    texts = ["".join(rng.choices(signs, k=rng.randint(1, 12))) for _ in range(2000)] + ["ب" + "\u064e\u0654" * 5000]
    assert arabicwer.normalize(texts, "quran") == [arabicwer.normalize(text, "quran") for text in texts]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("\ufdfd", "بسم الله الرحمن الرحيم"),
        ("ياأيها ويا قوم", "يا أيها وياقوم"),
        ("السموات وداود", "السماوات وداوود"),
        ("مسؤولا لرؤوف", "مسئولا لرءوف"),
        ("رحمت الله", "رحمة الله"),
    ],
)
def test_the_spellings_of_two_editions_are_equal(one, other):
    assert arabicwer.wer(one, other, "quran") == 0 < arabicwer.wer(one, other, "spoken-2/quran")


@pytest.mark.parametrize(("one", "other"), [("لعنت أختها", "لعنة أختها"), ("يأتي", "يا تي"), ("يا قوم", "قوم")])
def test_other_words_are_no_matter_of_edition(one, other):
    assert arabicwer.wer(one, other, "quran") > 0
