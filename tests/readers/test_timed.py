"""STM, CTM and other transcripts with times."""

import json
import random
import re
import shutil

import pytest

import arabicwer
from arabicwer.errors import InputError
from tests.conftest import needs, run
from tests.readers.files import HYPOTHESES, REFERENCES, ROWS, each, json_lines, pairs, read, srt

STM = ";; comment\n" + each("rec 1 spk{n} {a}.00 {b}.00 <o,f{n},male> {text}")
UNSCORED = "rec 1 x 3.00 4.00 ignore_time_segment_in_scoring\n"


def ctm(texts=HYPOTHESES, recording="rec 1"):
    words = [(4 * n + k / 2, word) for n, text in enumerate(texts) for k, word in enumerate(text.split())]
    return "".join(f"{recording} {start:.2f} 0.40 {word}\n" for start, word in words)


def test_segments_carry_their_metadata_and_their_lines():
    corpus = read({"ref.stm": STM, "hyp.ctm": ctm()}, group_by="label2", cluster_by="recording")
    assert (corpus.references[0], corpus.hypotheses, corpus.alternatives) == (REFERENCES, HYPOTHESES, True)
    assert corpus.ids == ["rec_spk0_0_3", "rec_spk1_4_7", "rec_spk2_8_11"]
    assert corpus.metadata == {
        "group": ["f0", "f1", "f2"],
        "cluster": ["rec"] * 3,
        "speaker": ["spk0", "spk1", "spk2"],
        "recording": ["rec"] * 3,
        "start": [0, 4, 8],
        "end": [3, 7, 11],
    }
    assert str(corpus.locate(1)) == "ref.stm, line 3"


@pytest.mark.parametrize("seed", range(3))
def test_words_go_to_the_segments_that_sclite_gives_them(tmp_path, seed):
    needs(shutil.which("sctk"), "sctk")
    rng, stm, words = random.Random(seed), [], []
    for track in ("a 1", "a 2", "b 1"):
        start = 5
        for _ in range(30):
            end = start + rng.randint(3, 20)
            text = rng.choices([f"w{len(stm)}", "IGNORE_TIME_SEGMENT_IN_SCORING"], [9, 1])[0]
            stm.append(f"{track} s {start / 10:.2f} {end / 10:.2f} {text}\n")
            start = end + rng.choice([-2, 0, 0, 4])
        times = sorted(rng.sample(range(start + 30), 150))
        words += [f"{track} {time / 10:.2f} {rng.choice([0.2, 0.2, 0.4, 1.5])} x{time}\n" for time in times]
    (tmp_path / "r.stm").write_text("".join(stm))
    (tmp_path / "h.ctm").write_text("".join(words))
    shown = run("sctk", "sclite", "-r", "r.stm", "stm", "-h", "h.ctm", "ctm", "-s", "-o", "pra", "stdout", cwd=tmp_path)
    theirs = {
        re.search(r"w\d+", r)[0]: re.findall(r"x\d+", h)
        for r, h in re.findall(r"REF:(.*)\n(?:>> )?HYP:(.*)", shown.stdout)
    }
    ours = arabicwer.read_pairs(tmp_path / "r.stm", tmp_path / "h.ctm")
    assert dict(zip(ours.references, map(str.split, ours.hypotheses), strict=True)) == theirs


def test_unscored_segments_are_left_out_with_their_words():
    corpus = read({"ref.stm": STM + UNSCORED, "hyp.ctm": ctm() + "rec 1 3.40 0.20 موسيقى\n"})
    assert (corpus.hypotheses, corpus.provenance.dropped) == (HYPOTHESES, 1)
    whole = [(" ".join(REFERENCES), " ".join(HYPOTHESES))]
    assert pairs({"ref.stm": STM + UNSCORED, "hyp.ctm": ctm() + "rec 1 3.40 0.20 موسيقى\n"}, document=True) == whole
    assert pairs({"ref.stm": STM + UNSCORED, "hyp.txt": each("{text}", HYPOTHESES)}) == whole
    with pytest.raises(InputError, match=r"ref.stm, line 5: .*no times"):
        read({"ref.stm": STM + UNSCORED, "hyp.txt": " ".join([REFERENCES[0], "موسيقى", *REFERENCES[1:]])})


def test_a_cue_across_segments_is_cut_where_its_words_say():
    assert pairs({"ref.stm": STM, "hyp.srt": srt([(0, 30, " ".join(HYPOTHESES))])}) == ROWS
    late = srt([(0, 4.2, HYPOTHESES[0] + " جاء"), (4.2, 11, " ".join(HYPOTHESES[1:]).removeprefix("جاء "))])
    assert pairs({"ref.stm": STM, "hyp.srt": late}) == ROWS
    assert [h for _, h in pairs({"ref.stm": STM, "hyp.srt": srt([(4, 6, REFERENCES[0])])})] == ["", REFERENCES[0], ""]


def test_word_times_are_obeyed_and_a_word_without_them_follows_the_last():
    words = [{"word": "ذهب", "start": 4.5, "end": 5}, {"word": "25"}, {"word": "فتح", "start": 8, "end": 9}]
    document = json.dumps({"segments": [{"start": 0, "end": 9, "text": "ذهب 25 فتح", "words": words}]})
    assert read({"ref.stm": STM, "hyp.json": document}).hypotheses == ["", "ذهب 25", "فتح"]


def test_overlapping_speakers_keep_their_own_words():
    files = {
        name: each("rec 1 spk{n} 0.00 5.00 {text}", texts, order)
        for name, texts, order in (("ref.stm", REFERENCES, None), ("hyp.stm", HYPOTHESES, [2, 0, 1]))
    }
    assert pairs(files) == ROWS


def test_recordings_and_channels():
    reference = STM + STM.replace("rec 1", "rec 2") + STM.replace("rec", "other")
    hypothesis = ctm(REFERENCES, "rec B") + ctm(recording="rec A")
    with pytest.raises(InputError, match=r"hyp.ctm: It lacks 3 .*other_1_spk0"):
        read({"ref.stm": reference, "hyp.ctm": hypothesis})
    corpus = read({"ref.stm": reference, "hyp.ctm": hypothesis}, unmatched="empty")
    assert corpus.hypotheses == HYPOTHESES + REFERENCES + [""] * 3
    with pytest.raises(InputError, match=r"ref.stm: It lacks 1 .*'stray'"):
        read({"ref.stm": STM, "hyp.ctm": ctm() + ctm(recording="stray 1")})
    assert pairs({"ref.stm": STM, "hyp.ctm": ctm(recording="audio/rec.wav 0")}) == ROWS
    assert read({"ref.stm": STM, "hyp.ctm": ""}).hypotheses == [""] * 3


def test_untimed_text_and_folders_pair_by_recording():
    reference, whole = STM + STM.replace("rec", "other"), (" ".join(REFERENCES), " ".join(HYPOTHESES))
    for hypothesis in (f"other {whole[0]}\nrec {whole[1]}\n", {"rec.txt": whole[1], "other.txt": whole[0]}):
        assert pairs({"ref.stm": reference, "hyp": hypothesis}) == [whole, (whole[0], whole[0])]
    timed = {"rec.srt": srt((4 * n, 4 * n + 2, text) for n, text in enumerate(HYPOTHESES)), "other.srt": ""}
    assert read({"ref.stm": reference, "hyp": timed}).hypotheses == HYPOTHESES + [""] * 3
    assert pairs({"ref": {"rec.stm": STM}, "hyp": {"rec.ctm": ctm()}}) == ROWS
    corpus = read({"ref.stm": STM, "hyp.ctm": ctm(), "hyp.txt": whole[0]})
    assert list(corpus.systems.values()) == [[whole[1]], [whole[0]]]


def test_supervisions_are_segments_for_a_ctm_of_their_recording():
    records = [
        {"id": f"s{n}", "recording_id": "rec", "start": 4 * n, "duration": 3, "text": text}
        for n, text in enumerate(REFERENCES)
    ]
    corpus = read({"ref.jsonl": json_lines(records), "hyp.ctm": ctm()})
    assert (corpus.ids, corpus.hypotheses, corpus.alternatives) == (["s0", "s1", "s2"], HYPOTHESES, False)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"ref.stm": STM + "rec 1 spk 12.0 نعم\n", "hyp.ctm": ctm()}, "ref.stm, line 5: .* is not STM"),
        ({"ref.stm": STM, "hyp.ctm": "rec 1 0.0 0.4 نعم لا\n"}, "hyp.ctm, line 1: .* is not CTM"),
        ({"ref.stm": STM, "hyp.ctm": "rec 1 * * <ALT_BEGIN>\n"}, "line 1: The hypothesis has alternatives"),
        (
            {"ref.trn": "أ (u1)\nب (u2)\n", "hyp.trn": "أ (u1)\n{ أ / ب } (u2)\n"},
            "line 2: The hypothesis has alternatives",
        ),
        ({"ref.trn": "أ (u1)\n{ ب / ج (u2)\n", "hyp.trn": "ب (u2)\nأ (u1)\n"}, "ref.trn, line 2: "),
        ({"ref.stm": STM + "rec 1 s 12.0 13.0 { نعم\n", "hyp.ctm": ctm()}, "ref.stm, line 5: "),
    ],
)
def test_faults_name_their_lines(files, message):
    with pytest.raises(InputError, match=message):
        arabicwer.score(read(files), policy="sclite")


def test_buckwalter_keeps_sclites_syntax():
    files = {"ref.trn": "{ $y} / {bn / @ } (mdr-) @@LATok (u1)\n", "hyp.trn": "Ohl IlY mWmn &gt;n (u1)\n"}
    assert pairs(files, buckwalter=True) == [("{ شيئ / ٱبن / @ } (مدر-) ok", "أهل إلى مؤمن أن")]
    stm = "rec 1 s 0.0 1.0 <yh dh\nrec 1 s 1.0 2.0 <UNK> >hlA\n" + UNSCORED.upper().replace("REC", "rec")
    assert read({"ref.stm": stm, "hyp.ctm": ""}, buckwalter=True).references[0] == ["إيه ده", "<UNK> أهلا"]


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        ([(0, 2, "أ"), (2, 4, "أ"), (4, 6, "أ")], "أ أ أ"),
        ([(0, 2, "أ"), (2, 4, "أ\nب"), (4, 6, "ب\nج"), (6, 8, "ج")], "أ ب ج"),
        ([(0, 2, "أ\nب"), (5, 7, "ب\nج")], "أ ب ب ج"),
        ([(0, 1, "أ"), (1, 2, "أ ب"), (2, 3, "أ ب ج"), (3, 4, "د")], "أ ب ج د"),
        ([(0, 1, "نعم"), (1, 2, "نعم صحيح")], "نعم نعم صحيح"),
        ([(0, 1, "<u>أ</u> ب"), (1, 1.2, "أ ب"), (1.2, 2, "أ <u>ب</u>"), (2, 3, "<u>أ</u> ب")], "أ ب أ ب"),
        ([(0, 1, "<u>أ</u>"), (1, 2, "<u>أ</u>")], "أ أ"),
    ],
)
def test_captions_shown_again_count_once_and_real_repeats_stay(cues, said):
    assert read({"ref.txt": "أ", "hyp.srt": srt(cues)}).hypotheses == [said]
