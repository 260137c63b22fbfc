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
        "<|{a}.00|> {text}<|{b}.00|>",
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
    ],
    "markup": [
        "<p>{text}</p>",
        '<seg id="{n}">{text}',
        "<s> {text} </s>",
        "['{text}']",
        "<|startoftranscript|><|ar|>{text}",
        "[PAD][PAD]{text}",
        "\u2581{text}",
        "ذه@@ ب {text}",
        "| {text} |",
        "ذ ه ب | ا ل | {text}",
        "{{{a}0}}{{{b}0}}{text}",
        "{text} \\u0630\\u0647",
    ],
    "ids": ["{text} utt_{n}", "utt_{n}\n{text}", "{text} [seg_{n}]", "utt{n}:{text}"],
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
    with pytest.raises(InputError, match=rf"ref.txt, line [12]: .*({cause}|labels)"):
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


def test_speakers_names():
    text = "أحمد: كيف حالك\nسارة: بخير\nأحمد: الحمد لله\n"
    with pytest.raises(InputError, match="labels"):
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
    with pytest.raises(InputError, match="(ref|hyp)_column"):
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
