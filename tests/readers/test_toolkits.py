"""What the sources of whisper.cpp, libass, sclite and SpeechBrain say of their formats."""

import json

import pytest

from arabicwer.errors import InputError
from tests.readers.files import HYPOTHESES, REFERENCES, ROWS, each, json_lines, pairs, read

STM = each("Talk A s {a} {b} {text}")
WHOLE = [(" ".join(REFERENCES), " ".join(HYPOTHESES))]
TOKENS = [
    (n, piece) for n, text in enumerate(HYPOTHESES) for word in text.split() for piece in (f" {word[:2]}", word[2:])
]


def test_whole_numbers_are_milliseconds_only_if_speech_fits_them():
    for row in ('{a}000,{b}000," {text}"', "{a},{b},{text}"):
        assert pairs({"ref.stm": STM, "hyp.csv": "start,end,text\n" + each(row, HYPOTHESES)}) == ROWS
    with pytest.raises(InputError, match="not seconds"):
        read({"ref.stm": STM, "hyp.csv": "begin,end,text\n" + each("{a}000,{b}000,{text}", HYPOTHESES)})


def test_tokens_are_joined_into_words():
    table = "start,end,text\n" + "".join(f'{4000 * n + 500},{4000 * n + 700},"{piece}"\n' for n, piece in TOKENS)
    times = [{"from": f"00:00:0{4 * n},500", "to": f"00:00:0{4 * n},700"} for n in range(3)]
    document = {"transcription": [{"timestamps": times[n], "text": piece} for n, piece in TOKENS]}
    assert pairs({"ref.stm": STM, "hyp.csv": table}) == ROWS
    assert pairs({"ref.stm": STM, "hyp.json": json.dumps(document)}) == ROWS


def test_an_unknown_speaker_is_not_speech():
    assert pairs({"ref": each("{text}"), "hyp": each("(speaker ?) {text}", HYPOTHESES)}) == ROWS


def test_highlighted_lines_of_ass_count_once_and_a_repeat_counts_again():
    def event(start, text):
        return f"Dialogue: 0,0:00:0{start}.00,0:00:0{start + 1}.00,Default,,0,0,0,,{text}\n"

    lit = ["{\\c&H00FF00&}نعم{\\r} طبعا", "نعم {\\c&H00FF00&}طبعا{\\r}"]
    text = "; made by hand\nScriptType: v4.00+\n[Events]\n" + "".join(map(event, range(4), lit * 2))
    text += event(5, "{\\p1}m 0 0 l 9 9{\\p0}") + event(6, "{a note}لا\\Nأبدا, حقا").replace("Dia", "dia")
    assert read({"ref": "نعم", "hyp": text}).hypotheses == ["نعم طبعا نعم طبعا لا أبدا, حقا"]


def test_sclite_ignores_case_in_ids_channels_and_its_mark():
    words = [f"talk a {4 * n + 1} 0.1 {word}\n" for n, text in enumerate(HYPOTHESES) for word in text.split()]
    stm = STM + "Talk A s 20 22 IgnoreTimeSegmentInScoring\nTalk B s 0 2 نعم\n"
    ctm = "".join(words) + "talk a 21 0.1 ضجة\ntalk b 1 0.1 نعم\n"
    assert pairs({"ref.stm": stm, "hyp.ctm": ctm}) == [*ROWS, ("نعم", "نعم")]
    trn = each("{text} (s1-u{n})", HYPOTHESES[:2], [1, 0]) + f"{HYPOTHESES[2]} (S1-U2)\n"
    assert pairs({"ref.trn": each("{text} (s1-u{n})"), "hyp.trn": trn}) == ROWS


@pytest.mark.parametrize(
    ("header", "row"),
    [("start,end,text", "{a}.5,{b}.5,{text}"), ("ID,duration,start,stop,wrd", "u_{n},0.62,{a}0000,{a}9920,{text}")],
)
def test_a_document_is_in_order_of_time(header, row):
    reference = f"{header}\n" + each(row, order=[2, 0, 1])
    for hypothesis in (" ".join(HYPOTHESES), each("{text}", HYPOTHESES), each("{text}", HYPOTHESES, [2, 0, 1])):
        assert pairs({"ref.csv": reference, "hyp.txt": hypothesis}, document=True) == WHOLE


def test_times_that_start_again_give_no_order():
    table = "start,end,text\n" + each("{a}.5,{b}.5,{text}") * 2
    with pytest.raises(InputError, match="start again"):
        read({"ref.csv": table, "hyp.txt": "نعم"}, document=True)


def test_speechbrains_samples_become_seconds():
    corpus = read({"a.csv": "ID,duration,wav,start,stop,wrd,hyp\nu1,2.01,a.wav,48000,80123,نعم,لا\n"})
    assert (corpus.metadata["start"], corpus.metadata["end"]) == ([3.0], [5.01])


def test_the_arabic_speech_corpus_writes_tha_as_a_caret():
    assert pairs({"a.tsv": "^lA^p\tثلاثة\n"}, buckwalter=True) == [("ثلاثة", "ثلاثة")]


def test_a_log_with_a_missing_side_or_several_models():
    log = "".join(f"File: {n}.wav\nREF: {r}\nHYP: {h}\n" for n, (r, h) in enumerate(ROWS))
    with pytest.raises(InputError, match=r"a.txt, line 5: This utterance has no line labelled 'HYP'"):
        read({"a.txt": log.replace(f"HYP: {HYPOTHESES[1]}\n", "")})
    assert read({"a.txt": log.replace(HYPOTHESES[1], "")}).hypotheses[1] == ""
    corpus = read({"a.txt": f"Model: a\n{log}Model: b\n{log}"}, system_column="Model")
    assert (corpus.ids, corpus.systems) == (["0.wav", "1.wav", "2.wav"], {"a": HYPOTHESES, "b": HYPOTHESES})


def test_json_with_two_lists_of_pairs_is_refused():
    records = [{"ref": r, "hyp": h} for r, h in ROWS]
    with pytest.raises(InputError, match=r"several lists of records: 'sets.dev', 'sets.test'"):
        read({"a.json": json.dumps({"sets": {"dev": records, "test": records}})})


def both(references, hypotheses, order=(0, 1, 2), ids=False):
    return json_lines({**({"id": f"u{n}"} if ids else {}), "ref": references[n], "hyp": hypotheses[n]} for n in order)


@pytest.mark.parametrize("ids", [True, False])
def test_a_file_with_both_sides_for_each_system(ids):
    files = {"a.jsonl": both(REFERENCES, HYPOTHESES, ids=ids), "b.jsonl": both(REFERENCES, REFERENCES, [2, 0, 1], ids)}
    assert read(files).systems == {"a": HYPOTHESES, "b": REFERENCES}
    other = [REFERENCES[0], "جاء المعلم مبكرًا", REFERENCES[2]]
    with pytest.raises(InputError, match=r"b.jsonl, line 2: .*'جاء المعلم مبكرًا'.*a.jsonl, line 2.*'جاء المعلم مبكرا'"):
        read(files | {"b.jsonl": both(other, other, ids=ids)}, unmatched="empty")


def test_without_ids_a_folder_of_systems_is_paired_in_order():
    runs = {"a.jsonl": both(REFERENCES, HYPOTHESES), "b.jsonl": both(REFERENCES, REFERENCES, [1, 0, 2])}
    with pytest.raises(InputError, match="line 1: The reference is"):
        read({"runs": runs}, id_column="none", unmatched="empty")


def test_ids_are_matched_on_all_rows():
    text = "".join(f"utt_{n:04} نعم\n" for n in range(900, 903))
    files = {"ref": text, "hyp": text, "utt2spk": "".join(f"utt_{n:04} s{n % 2}\n" for n in range(1000))}
    assert read(files, metadata=["utt2spk"]).metadata["speaker"] == ["s0", "s1", "s0"]
