"""Scaffolding is refused with its cause and its line, and speech is not."""

import pytest

from arabicwer.errors import InputError
from tests.readers.files import HYPOTHESES, REFERENCES, ROWS, each, pairs, read

SCAFFOLDING = {
    "times": [
        "[00:00:0{a}] {text}",
        "(0:0{a}) {text}",
        "0:0{a}\n{text}",
        "00:00:0{a} {text}",
        "{text} 00:0{a}",
        "{a}.00 {b}.00 {text}",
        "{a}.0-{b}.5: {text}",
        "[{a}.00, {b}.00] {text}",
        "[00:0{a}.50]{text}",
        "00:00:0{a}:00 {text}",
        "{text} {a}.00 {b}.00",
    ],
    "counters": ["{n}\n{text}", "{text}\n{m}", "{m}.{text}", "{m})\n{text}\n", "{m}-{text}", "[{m}] {text}"],
    "file names": ["{text} a{n}.wav", "clip {n}.mp3\n{text}", "Recording {n}.m4a - {text}", "/data/x/y {text}"],
    "labels": [
        "REF: {text}",
        "Prediction: {text}\n-----",
        "text = {text}",
        "Speaker {m}\n{text}",
        "المتحدث {m}: {text}",
        "المذيع: {text}",
        "**Host**: {text}",
        "[Ali]: {text}",
        "النص: {text}",
        "مقطع {m}: {text}",
    ],
    "markup": [
        "<p>{text}</p>",
        '<seg id="{n}">{text}',
        "['{text}']",
        '"{text}"',
        "'{text}'",
        "\u2581{text}",
        "ذه@@ ب {text}",
        "language Arabic<asr_text>{text}",
        "{text} -0.13{n}",
        "ar {text}",
        '( arctic_a000{n} "{text}" )',
        '( a{n} "{text}" )',
        "{text}\n=====",
        "ذ ه ب | ا ل | {text}",
        "{{{a}0}}{{{b}0}}{text}",
        "{text} \\u0630\\u0647",
    ],
    "tokens": ["<s> {text} </s>", "<|ar|>{text}", "[PAD][PAD]{text}", "<|{a}.00|> {text}<|{b}.00|>"],
    "ids": ['( arctic_{n} "{text}" )', "{text} utt_{n}", "utt_{n}\n{text}", "{text} [seg_{n}]", "utt{n}:{text}"],
    "Letters were lost": [
        "??? ????? ??? ???",
        "?? ????? 25",
        "\ufffd\ufffd\ufffd",
        "\xc7\xe1\xcc\xe6 \xc8\xc7",
        "?ہ م?را",
    ],
    "another encoding": [ROWS[0][0].encode().decode("cp1256"), ROWS[0][0].encode().decode("cp1252", "ignore")],
}
CASES = [(cause, template) for cause, templates in SCAFFOLDING.items() for template in templates]


@pytest.mark.parametrize(("cause", "template"), CASES, ids=ascii)
def test_scaffolding_is_refused_with_its_line(cause, template):
    files = {"ref.txt": each(template), "hyp.txt": each(template, HYPOTHESES)}
    with pytest.raises(InputError, match=rf"ref.txt, line [12]: .*({cause}|labels|tokens|scored as speech.*verbatim)"):
        read(files)
    with pytest.raises(InputError, match=r"hyp.txt, line [12]: "):
        read(files | {"ref.txt": each("{text}")}, document=True)
    assert read(files, verbatim=True).references[0][0] == each(template).split("\n")[0]


def test_scaffolding_in_a_table_a_folder_and_the_end_of_a_long_file():
    with pytest.raises(InputError, match=r"a.csv, line 2: .*times"):
        read({"a.csv": "ref,hyp\n" + each("{text},[00:0{a}] {text}")})
    with pytest.raises(InputError, match=r"hyp/b.txt, line 1: .*labels"):
        read({"ref": {"a.txt": "نعم", "b.txt": "لا"}, "hyp": {"a.txt": "نعم\n" * 40, "b.txt": "Speaker 1: لا\n" * 4}})
    with pytest.raises(InputError, match=r"ref.txt, line 10\d\d: .*labels"):
        read(dict.fromkeys(["ref.txt", "hyp.txt"], "نعم\n" * 1000 + "REF: نعم\n" * 100))


def test_a_total_or_a_second_header_is_no_utterance():
    rows = "".join(f"{r},{h},0.2\n" for r, h in ROWS)
    with pytest.raises(InputError, match=r"line 5: The last row, 'Average'"):
        read({"a.csv": f"ref,hyp,wer\n{rows}Average,,0.2\n"})
    with pytest.raises(InputError, match="line 2: The first row"):
        read({"a.csv": f"ref,hyp,wer\nالمرجع,الناتج,النسبة\n{rows}"})
    with pytest.raises(InputError, match="line 4: The last row"):
        read(dict.fromkeys(["ref", "hyp"], each("{text}") + "WER: 33.3"))


def test_tokens_pass_where_the_policy_removes_tags():
    assert read({"ref": each("{text}"), "hyp": each("<|ar|>{text}<|0.00|>")}, tags=True).hypotheses[0][:6] == "<|ar|>"


@pytest.mark.parametrize(
    "row", ["{text}\ta{n}.wav", "a{n}.wav|spk|{text}", "utt_{n}\t{text}\t0.9{n}", "الجملة {m}\t{text}"]
)
def test_without_a_header_the_one_column_of_speech_is_the_text(row):
    assert pairs({"ref.txt": each(row), "hyp.txt": each(row, HYPOTHESES, [2, 0, 1])}) == ROWS


@pytest.mark.parametrize(("header", "row"), [("text,title", "{text},الحلقة {m}"), ("surah,ayah,text", "1,{m},{text}")])
def test_any_column_that_both_files_have_must_be_in_one_order(header, row):
    files = {"ref.csv": f"{header}\n{each(row)}", "hyp.csv": f"{header}\n{each(row, HYPOTHESES)}"}
    assert pairs(files) == ROWS
    with pytest.raises(InputError, match=r"hyp.csv, line 2: .*another order"):
        read(files | {"hyp.csv": f"{header}\n{each(row, HYPOTHESES, [1, 0, 2])}"})


def test_speakers_names():
    text = "أحمد: كيف حالك\nسارة: بخير\nأحمد: الحمد لله\n"
    with pytest.raises(InputError, match="a label such as 'أحمد'"):
        read({"ref.txt": text, "hyp.txt": text})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('File type = "ooTextFile short"\n"TextGrid"\n0\n4\n', "Praat TextGrid"),
        ('<?xml version="1.0"?>\n<tt>\n', "XML"),
        ("SPEAKER rec 1 0.00 2.50 <NA> <NA> spk1 <NA> <NA>\n", "RTTM"),
        (';; rules\n* name "a.glm"\n[ok] => [okay] / [ ] __ [ ]\n', "GLM rule files are not applied"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS"),
        ("sentence\n" + each("{text}"), "line 1: .*column's name"),
        ("whisper_large\n" + each("{text}"), "line 1: .*column's name"),
    ],
)
def test_other_files_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read({"ref.txt": text, "hyp.txt": text})


SPEECH = [
    "1\n2\n3\n4",
    "نعم\nلا\nنعم",
    "2020\nنعم\n15\nلا",
    "12/05/2020 كان يوما جميلا\n13/05/2020 كان باردا\n01-06-2021 بدأ الصيف",
    "الموعد 10:30\nنلتقي 11:15\nنغادر الساعة 12:00",
    "السعر 3.5 دينار\nارتفع من 1.5 إلى 2.5 بالمئة",
    "قال: نعم\nقالت: لا\nقال: لماذا",
    "عندي meeting بكرة\nOK تمام\nsend me the file لو سمحت",
    "Hello\nمرحبا بكم\nأهلا وسهلا",
    "<UNK> نعم [ضحك]\n[noise] لا <laugh>\n<en>okay</en> طيب",
    "ماذا؟؟ حقا?\nwhy?? لماذا",
    "|h >nA m$ fAhm\n|h |h <yh dh\nAl|n {bn $y}",
    "- نعم\n- لا",
    "<s>l Aljyl dh",
    "النص 5 جنيه\nالضيف 3 أيام",
    "ارتفع المؤشر (2.5) نقطة",
    "[موسيقى] أهلا بكم\n[ضحك] هذا صحيح\n[تصفيق] شكرا لكم",
    "قُلْ هُوَ اللَّهُ أَحَدٌ ﴿1﴾\nاللَّهُ الصَّمَدُ ﴿2﴾\nلَمْ يَلِدْ وَلَمْ يُولَدْ ﴿3﴾",
    "Excuse me: hello\nNote that it is late\nfine",
    "زوروا www.example.com اليوم\nhttps://example.com/a هو الرابط",
]


@pytest.mark.parametrize("text", SPEECH, ids=ascii)
def test_speech_passes(text):
    rows = [(line, line) for line in text.split("\n")]
    assert pairs({"ref.txt": text, "hyp.txt": text}) == rows
    assert pairs({"a.tsv": "".join(f"{line}\t{line}\n" for line, _ in rows)}) == rows


@pytest.mark.parametrize(
    "header",
    [
        "النص المكتوب\tالنص المسموع",
        "الكلام الصحيح\tويسبر",
        "said\theard",
        "Human transcript\tSystem A",
        "model_a\tmodel_b",
        "annotator 1\twav2vec2 xlsr",
        "0\t1",
    ],
    ids=ascii,
)
def test_a_header_is_never_speech(header):
    files = {"a.tsv": header + "\n" + "".join(f"{r}\t{h}\n" for r, h in ROWS)}
    with pytest.raises(InputError, match=r"(ref|hyp)_column"):
        read(files)
    first, second = header.split("\t")
    assert pairs(files, ref_column=first, hyp_column=second) == ROWS
    assert header[0] == "0" or pairs(files, ref_column="1", hyp_column="2") == ROWS


def test_a_column_named_text_is_not_taken_for_a_systems_output():
    table = "text,whisper\n" + "".join(f"{r},{h}\n" for r, h in ROWS)
    with pytest.raises(InputError, match="'text', 'whisper' could be the hypothesis"):
        read({"ref.txt": each("{text}"), "hyp.csv": table})
    assert read({"ref.txt": each("{text}"), "hyp.csv": table.replace("whisper", "asr_result")}).hypotheses == HYPOTHESES
    assert read({"ref.csv": table, "hyp.txt": each("{text}")}).references[0] == REFERENCES
