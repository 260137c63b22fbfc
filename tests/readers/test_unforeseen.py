"""Layouts as people leave them. Each is read rightly or refused, and never gives a wrong number."""

import json
import random

import pytest

import arabicwer
from arabicwer.errors import InputError
from arabicwer.readers import sources
from tests.readers.files import read, srt

REFS = [
    "خرجت السفينة من الميناء فجرا",
    "يحب أخي قراءة الروايات القديمة",
    "أغلق المتجر أبوابه مبكرا",
    "نزل المطر على القرية طوال الليل",
    "اشترى الطالب قلما ودفترا",
    "تأخرت الحافلة نصف ساعة",
    "زرعنا شجرة زيتون أمام المنزل",
    "قدم المذيع نشرة الأخبار",
    "فاز الفريق في المباراة الأخيرة",
    "سافرت خالتي إلى تونس",
    "أصلح النجار الكرسي المكسور",
    "ارتفعت أسعار الخضار هذا الأسبوع",
]
HYPS = [text.replace("الميناء", "المينا").replace(" القديمة", "").replace("تونس", "يونس") for text in REFS]
RIGHT = arabicwer.score(REFS, HYPS, "raw")
NAMES = ["ليلى", "عمر", "يوسف"]


def lines(template, head="", foot=""):
    rows = enumerate(zip(REFS, HYPS, strict=True))
    filled = (template.format(n=n, m=n + 1, a=5 * n, b=5 * n + 4, r=r, h=h, who=NAMES[n % 3]) for n, (r, h) in rows)
    return head + "\n".join(filled) + "\n" + foot


def sides(hypothesis, reference="{r}", name="hyp.txt"):
    return {"ref.txt": lines(reference), name: lines(hypothesis)}


def dumped(value):
    return json.dumps(value, ensure_ascii=False, indent=1)


def ass(template, fields="Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"):
    return lines(template, f"[Script Info]\nScriptType: v4.00+\n\n[Events]\nFormat: {fields}\n")


def dialogue(order, start_and_name):
    events = [(*start_and_name(n), HYPS[n]) for n in order]
    top = "[Script Info]\nScriptType: v4.00+\n\n[Events]\nFormat: Start, End, Name, Text\n"
    return top + "".join(f"Dialogue: 0:00:{a:02}.00,0:00:{a + 4:02}.00,{who},{text}\n" for a, who, text in events)


def logged(rows):
    return "".join(f"REF: {REFS[n]}\nHYP: {HYPS[n]}\n" for n in rows)


RECORDS = [{"file": f"{n}.wav", "ground_truth": r, "pred": h} for n, (r, h) in enumerate(zip(REFS, HYPS, strict=True))]
STM, WHOLE = lines("talk A s {a} {b} {r}"), " ".join(REFS)
TOKENS = [(n, piece) for n, text in enumerate(HYPS) for word in text.split() for piece in (f" {word[:2]}", word[2:])]
LOG, PRINTED = lines("REF: {r}\nHYP: {h}"), lines("[00:{a:02}.000 --> 00:{b:02}.000]  {h}")
BAR = "\rEvaluating:  50%|█████     | 2/4 [00:01<00:01,  2.00it/s]"
PREFIXES = {
    "warnings": "WARNING:root:",
    "NeMo": "[NeMo I 2026-03-01 10:00:{m:02} transcribe_speech:412] ",
    "Hydra": "[2026-03-01 10:00:{m:02},120][__main__][INFO] - ",
    "ESPnet": "2026-03-01 10:00:{m:02},120 (asr_inference:494) INFO: ",
    "absl": "I0301 10:00:{m:02}.120345 140737 evaluate.py:88] ",
    "torchrun": "[rank0]: ",
    "transformers": "[INFO|trainer.py:31] 2026-03-01 10:00:{m:02},120 >> ",
    "loguru": "2026-03-01 10:00:{m:02}.120 | SUCCESS  | __main__:run:12 - ",
}
MESSAGES = [
    "Done",
    "Transcription finished in 12.3 seconds",
    "Saved to: محاضرة.txt",
    "Saved output: results.csv",
    "Loading reference: test.tsv",
    "Normalize output: True",
    "Writing output: please wait",
]
WRAPS = ["«قراءة» الروايات", "iPhone قراءة", "، قراءة", "قراءة الساعة 10:30", "قراءة الروايات:"]
WRAPS += ["وقال: Thank you", "قراءة الروايات: 3"]
TOTALS = [
    *(f"{total},,0.1" for total in ("Grand Total", "Micro average", "ALL", "متوسط نسبة الخطأ", "المعدل", "اوسط")),
    *(
        f"{total},0.123,"
        for total in ("Word Error Rate", "معدل خطأ الكلمات", "Weighted average", "OVERALL_WER", "Mine")
    ),
    "WER,0.1,\nSamples,12,",
]
ENGLISH = "REF: the ship left at dawn\nHYP: the ship left at dawn\nREF: he reads old books\nHYP: he reads old looks\n"

READ = {
    **{f"a log of {name}": {"a.txt": lines(f"{p}REF: {{r}}\n{p}HYP: {{h}}")} for name, p in PREFIXES.items()},
    "a log with one pair as a warning": {
        "a.txt": lines("INFO:root:REF: {r} | HYP: {h}").replace("INFO:root:REF: نزل", "WARNING:root:REF: نزل")
    },
    **{
        f"a log with {message}": {"a.txt": lines("Reference: {r}\nOutput: {h}", f"{message}\n", f"{message}\n")}
        for message in MESSAGES
    },
    **{f"timed lines and {message}": {"ref.txt": WHOLE, "hyp.txt": PRINTED + message} for message in MESSAGES},
    "a progress bar before timed lines": {"ref.txt": WHOLE, "hyp.txt": BAR + PRINTED},
    "timed lines that start again": {
        "ref.txt": WHOLE,
        "hyp.txt": PRINTED.replace("[00:50.000 --> 00:54", "[00:00.000 --> 00:04").replace(
            "55.000 --> 00:59", "05.000 --> 00:09"
        ),
    },
    "chunks that start again": {
        "ref.txt": WHOLE,
        "hyp.json": dumped(
            {"chunks": [{"timestamp": [n % 6 * 5, n % 6 * 5 + 5], "text": h} for n, h in enumerate(HYPS)]}
        ),
    },
    "JSON beside settings that are named like sides": {
        "a.json": dumped({"ref_column": "sentence", "hyp_column": "pred", "output_dir": "out", "samples": RECORDS})
    },
    "JSON of one pair with its words": {
        "a.json": dumped(
            {
                "reference": WHOLE,
                "hypothesis": " ".join(HYPS),
                "words": [{"ref": word, "hyp": word} for word in WHOLE.split()],
                "normalized": {"reference": WHOLE, "hypothesis": WHOLE},
            }
        )
    },
    "a log with a progress bar": {"a.txt": lines("REF: {r} | HYP: {h}").replace("REF: نزل", BAR + "REF: نزل")},
    "a log with a bar before each pair": {"a.txt": lines(BAR + "REF: {r}\nHYP: {h}")},
    "a log with a counter": {"a.txt": LOG.replace("REF: نزل", "\r3it [00:01,  2.00it/s]REF: نزل")},
    "a log with Arabic headings": {"a.txt": lines("العينة {m}\nREF: {r}\nHYP: {h}", foot="\nانتهى التقييم\n")},
    "whisper.cpp's timings below its lines": {
        "ref.txt": WHOLE,
        "hyp.txt": PRINTED + "\nwhisper_print_timings:     load time =   100.00 ms\nResults written to out\n",
    },
    "a log with numbered samples": {"a.txt": lines("Sample {m}:\n  REF: {r}\n  HYP: {h}\n  WER: 0.1{n}\n")},
    "a log of Python's logging": {
        "a.log": lines(
            "2026-03-01 10:00:{m:02},120 - INFO - Ground truth: {r}\n"
            "2026-03-01 10:00:{m:02},125 - INFO - Predicted: {h}",
            "2026-03-01 09:59:00,001 - INFO - Loading model\n",
            "2026-03-01 10:01:00,001 - INFO - Final WER: 5.9%\n",
        )
    },
    "a log with emoji, hypothesis first": {"a.txt": lines("🎧 Prediction : {h}\n✅ Reference  : {r}\n" + "=" * 40)},
    "a log in Arabic": {"a.txt": lines("--- المقطع {m} ---\nالنص الأصلي: {r}\nالنص المتوقع: {h}\n")},
    "a log with texts below their labels": {"a.txt": lines("Reference:\n{r}\nHypothesis:\n{h}\n")},
    "a log with a line for each pair": {"a.txt": lines("[{m}/12] ref: {r} | hyp: {h} | wer: 0.0")},
    "a log in Markdown": {"a.md": lines("### clip_{n}.wav\n- **Reference:** {r}\n- **Prediction:** {h}\n")},
    "a log with the model's name as a label": {"a.txt": lines("Audio: c{n}.wav\nTarget: {r}\nWhisper output: {h}\n")},
    "a log in colour": {"a.txt": lines("\x1b[1mREF:\x1b[0m {r}\n\x1b[31mHYP: {h}\x1b[0m")},
    "a log with numbered labels": {"a.txt": lines("REF[{n}]: {r}\nHYP[{n}]: {h}")},
    "a log with bracketed labels": {"a.txt": lines("[REF] {r}\n[HYP] {h}\n")},
    "Kaldi's details for each utterance": {
        "a.txt": lines("utt_{n} ref  {r} ***\nutt_{n} hyp  {h}\nutt_{n} op   C C S")
    },
    "sclite's alignments": {
        "a.pra": lines("id: (s-{n})\nScores: (#C #S #D #I) 3 1 0 0\nREF:  {r}\nHYP:  {h} ****\nEval:  S\n")
    },
    "fairseq with sources": {
        "a.txt": lines(
            "S-{n}\t\nT-{n}\t{r}\nH-{n}\t-0.2\t{h}\nP-{n}\t-0.1 -0.3", foot="Generate test with beam=5: WER: 5.9\n"
        )
    },
    "JSON three deep": {"a.json": dumped({"run": {"config": {"beam": 5}, "eval": {"test": {"items": RECORDS}}}})},
    "JSON beside paths that are named like sides": {
        "a.json": dumped({"reference": "refs.txt", "output": "out/a.txt", "rows": RECORDS})
    },
    "JSON with columns, nested": {"a.json": dumped({"wer": 0.1, "data": {"references": REFS, "predictions": HYPS}})},
    "JSON with its best sample": {"a.json": dumped({"best": RECORDS[2], "samples": RECORDS})},
    "JSON in a list of one run": {"a.json": dumped([{"model": "small", "results": RECORDS}])},
    "Azure's answer": {
        "ref.txt": WHOLE,
        "hyp.json": dumped(
            {"RecognitionStatus": "Success", "Offset": 500, "Duration": 9000, "DisplayText": " ".join(HYPS)}
        ),
    },
    "ASS with its own fields": {
        "ref.stm": STM,
        "hyp.ass": ass("Dialogue: 0:00:{a:02}.00,0:00:{b:02}.00,{h}", "Start, End, Text"),
    },
    "ASS whose times start again": {"ref.txt": WHOLE, "hyp.ass": dialogue(range(12), lambda n: (n % 6 * 5, ""))},
    "ASS of two speakers in turn": {
        "ref.txt": WHOLE,
        "hyp.ass": dialogue([*range(0, 12, 2), *range(1, 12, 2)], lambda n: (2 * n, NAMES[n % 2])),
    },
    "ASS in no order": {"ref.txt": WHOLE, "hyp.ass": dialogue([5 * n % 12 for n in range(12)], lambda n: (5 * n, ""))},
    "a log with Arabic fields now and then": {
        "a.txt": LOG.replace("REF: نزل", "المدة: 3.5 s\nREF: نزل").replace("REF: قدم", "الملف: clips/7.wav\nREF: قدم")
    },
    "ASS in two layers": {
        "ref.txt": WHOLE,
        "hyp.txt": ass(
            "Dialogue: 0,0:00:{a:02}.00,0:00:{b:02}.00,Shadow,,0,0,0,,{{\\blur3}}{h}\n"
            "Dialogue: 1,0:00:{a:02}.00,0:00:{b:02}.00,Default,,0,0,0,,{h}"
        ),
    },
    "whisper.cpp's CSV with speakers": {
        "ref.stm": STM,
        "hyp.csv": lines('{a}000,{b}000,0," {h}"', "start,end,speaker,text\n"),
    },
    "whisper.cpp's tokens as SRT": {
        "ref.stm": STM,
        "hyp.srt": srt([(5 * n + 1, 5 * n + 2, piece) for n, piece in TOKENS]),
    },
}
REFUSED = {
    "a duration after the id": sides("u_{n} {m}.{n}5 {h}", "u_{n} {m}.{n}5 {r}"),
    "a gender after the id": sides("u_{n} F {h}", "u_{n} F {r}"),
    "a language after each text": sides("{h} (ar)"),
    "a chat template": sides("<|im_start|>assistant {h}<|im_end|>"),
    "an instruction before each text": sides("Transcription of the audio is {h}"),
    "a confidence in brackets": sides("{h} [conf=0.9{n}]"),
    "names in brackets": sides("{h}", "[{who}] {r}"),
    "names on their own lines": {"ref.txt": lines("{who}:\n{r}"), "hyp.txt": lines("{who}:\n{h}")},
    "a silence tag at each end": sides("<sil> {h} <sil>"),
    "underscores for spaces": {"ref.txt": lines("{r}"), "hyp.txt": lines("{h}").replace(" ", "_")},
    "letters with spaces": {"ref.txt": lines("{r}"), "hyp.txt": "\n".join(" ".join(text) for text in HYPS)},
    "quoted entities": sides("&quot;{h}&quot;"),
    "a status named output": {"a.csv": lines("{r},{h},done", "sentence,whisper_small,output\n")},
    "a translation named prediction": {
        "a.csv": lines("{r},the ship left {n},{h}", "reference,prediction,transcript\n")
    },
    "DOS Arabic": {"ref.txt": lines("{r}").encode("cp720"), "hyp.txt": lines("{h}")},
    "visual order": {"ref.txt": "\n".join(text[::-1] for text in REFS), "hyp.txt": lines("{h}")},
    "a blank line above, and none at the end": {"ref.txt": lines("{r}"), "hyp.txt": "\n".join(["", *HYPS[:-1]])},
    "whisper.cpp's tokens as lines": {"ref.txt": WHOLE, "hyp.txt": "\n".join(piece for _, piece in TOKENS)},
    "rival transcripts": {
        "ref.txt": WHOLE,
        "hyp.json": dumped(
            {"alternatives": [{"confidence": 0.9, "text": " ".join(HYPS)}, {"confidence": 0.5, "text": WHOLE}]}
        ),
    },
    "a log of two models": {
        "a.txt": lines("REF: {r}\nHYP: {h}", "Model: small\n") + lines("REF: {r}\nHYP: {r}", "Model: large\n")
    },
    "a log with wrapped lines": {"a.txt": lines("REF: {r}\nHYP: {h}").replace(" الروايات", "\n     الروايات")},
    "a log with a rate after the text": {"a.txt": lines("REF: {r}\nHYP: {h} (WER 1{n}%)")},
    "a log with a wrapped figure": {"a.txt": LOG.replace("HYP: يحب أخي قراءة", "HYP: يحب أخي\nقراءة 3")},
    "a log with a wrapped quotation": {"a.txt": LOG.replace("HYP: يحب أخي قراءة", "HYP: يحب\nأخي: قراءة")},
    "a log with a second paragraph": {"a.txt": LOG.replace("HYP: يحب أخي ", "HYP: يحب أخي\n\n")},
    "a log that ends with one": {"a.txt": LOG.removesuffix(" هذا الأسبوع\n") + "\n\nهذا الأسبوع\n"},
    "a log that ends in other labels": {"a.txt": LOG + "Reference: قال نعم\nPrediction: قال لا\n"},
    "a log that ends in another case": {"a.txt": LOG + "Ref: yes\nHyp: no\n"},
    "a log with a message before a label": {"a.txt": LOG + "x.py:3: slow! REF: نعم\nx.py:3: slow! HYP: لا\n"},
    "a transcript below its timed lines": {"ref.txt": WHOLE, "hyp.txt": PRINTED + " ".join(HYPS)},
    "one pair above a list of them": {"a.json": dumped(RECORDS[0] | {"samples": RECORDS})},
    **{
        f"a last row of {total}": {"a.csv": lines("{r},{h},0.{n}", "reference,hypothesis,wer\n", f"{total}\n")}
        for total in TOTALS
    },
    **{
        f"a last id of {total}": {"a.csv": lines("u{n},{r},{h}", "id,reference,hypothesis\n", f"{total},53,52\n")}
        for total in ("TOTAL", "SUMMARY", "Average", "Total (12 files)", "WER,1.5,\nCER")
    },
    **{
        f"a log that wraps at {rest}": {"a.txt": LOG.replace("HYP: يحب أخي قراءة الروايات", f"HYP: يحب\n{rest}")}
        for rest in WRAPS
    },
    "an English log with a wrapped hypothesis": {"a.txt": ENGLISH.replace("old looks", "\nold looks")},
    "an English log with a wrapped reference": {"a.txt": ENGLISH.replace("at dawn\nHYP", "\nat dawn\nHYP")},
    "a log that ends in counts of words": {"a.txt": LOG + "\nWords\nREF: 53\nHYP: 52\n"},
    "a log that ends in its worst pairs": {"a.txt": f"{LOG}\nThe worst:\nREF: {REFS[9]}\nHYP: {HYPS[9]}\n"},
    "a log with its worst pairs between two sets": {
        "a.txt": f"{logged(range(6))}\nThe worst:\n{logged([1, 4, 0])}\nThe next set:\n{logged(range(6, 12))}"
    },
    "a log that starts with its worst pairs": {"a.txt": f"The worst:\n{logged([9, 1, 0])}\nAll:\n{LOG}"},
    **{
        f"{short} lacks line {row + 1}, and ends with a blank one": sides("{h}")
        | {short: "\n".join([*texts[:row], *texts[row + 1 :], "", "", ""])}
        for short, texts in (("ref.txt", REFS), ("hyp.txt", HYPS))
        for row in (8, 9, 10)
    },
    "a log of two models that it does not name": {"a.txt": LOG + lines("REF: {r}\nHYP: {r}")},
    "a log of a trial and then a run": {"a.txt": LOG[: LOG.index("REF: أغلق")] + LOG},
    "a log that was run again after a crash": {"a.txt": LOG[: LOG.index("REF: تأخرت")] + LOG},
    "a log of two runs in different orders": {
        "a.txt": LOG + "Loading the next model\n" + "".join(f"REF: {text}\nHYP: {text}\n" for text in sorted(REFS))
    },
    "a log whose worst pairs have no headings": {
        "a.txt": lines("Sample {n}\nREF: {r}\nHYP: {h}", foot="Worst:\n" + LOG[LOG.index("REF: سافرت") :])
    },
    "a log that starts with its settings": {"a.txt": "REF: data/test.tsv\nHYP: out/text\n" + LOG},
    "a log that starts with the names of its sides": {"a.txt": "REF: fleurs test\nHYP: whisper large\n" + LOG},
    "English that wraps below a timed line": {"ref.txt": WHOLE, "hyp.txt": PRINTED + "machine learning models\n"},
    "a message before a timed line": {"ref.txt": WHOLE, "hyp.txt": "Loading..." + PRINTED},
    "segments against times that start again": {
        "ref.stm": STM,
        "hyp.srt": srt([(n % 6 * 5, n % 6 * 5 + 4, text) for n, text in enumerate(HYPS)]),
    },
}


def counts(files):
    score = arabicwer.score(read(files, document=files.get("ref.txt") == WHOLE), policy="raw")
    return score.errors, score.reference_units


@pytest.mark.parametrize("name", READ)
def test_it_is_read(name):
    assert counts(READ[name]) == (RIGHT.errors, RIGHT.reference_units)


@pytest.mark.parametrize("row", [-4, -1])
@pytest.mark.parametrize(
    "files",
    [
        sides("{h}"),
        sides("u_{n} {h}", "u_{n} {r}"),
        {"a.csv": lines("{r},{h}", "ref,hyp\n")},
        {"ref.txt": WHOLE, "hyp.ass": dialogue(range(12), lambda n: (5 * n, ""))},
    ],
    ids=["lines", "kaldi", "csv", "ass"],
)
def test_a_terminals_colours_are_not_speech(files, row, monkeypatch):
    monkeypatch.setattr(sources, "CHUNK_BYTES", 61)
    *_, name = files
    written = files[name].splitlines()
    written[row] = f"\x1b[01;31m\x1b[K{written[row]}\x1b[m"
    assert counts(files | {name: "\n".join(written)}) == (RIGHT.errors, RIGHT.reference_units)


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_with_its_file_named(name):
    files = REFUSED[name]
    with pytest.raises(InputError, match="|".join(files)):
        counts(files)


@pytest.mark.parametrize("last", ["خطأ\tخطأ", "خطأ\t", "المجموع\tالمجموع", "2024\t2024", "3.5\t3.5", "OK\tok"])
def test_a_last_row_of_one_word_is_speech(last):
    assert len(read({"a.tsv": lines("{r}\t{h}", "ref\thyp\n", last)})) == len(REFS) + 1


def test_a_sentence_may_come_again_in_a_log():
    again = f"REF: {REFS[3]}\nHYP: {HYPS[3]}\nREF: {REFS[0]}\nHYP: {HYPS[0]}\n"
    assert len(read({"a.txt": LOG + again})) == len(REFS) + 2
    speakers = "".join(lines(f"File: {who}_{{n}}.wav\nREF: {{r}}\nHYP: {{h}}") for who in "ab")
    assert len(read({"a.txt": speakers})) == 2 * len(REFS)


def test_a_log_of_a_few_commands_repeats_them_anywhere():
    draw = random.Random(0)
    rows = [0, 0, *(draw.randrange(4) for _ in range(40)), 5]
    log = "".join(logged([row]) + "\n" * (n % 7 == 3) for n, row in enumerate(rows))
    assert len(read({"a.txt": log})) == len(rows)


@pytest.mark.parametrize(
    ("references", "hypotheses"),
    [(REFS, [*HYPS[:-1], ""]), (REFS, [*HYPS[:-2], " ".join(HYPS[-2:]), ""]), ([*REFS, ""], [*HYPS, HYPS[-1]])],
)
def test_the_last_line_of_one_side_may_be_silence(references, hypotheses):
    files = {"ref.txt": "\n".join([*references, ""]), "hyp.txt": "\n".join([*hypotheses, ""])}
    assert read(files).hypotheses == hypotheses


def test_verbatim_takes_a_logs_labelled_lines_alone():
    assert len(read({"a.txt": LOG.replace("REF: نزل", "تعذر فتح الملف\nREF: نزل")}, verbatim=True)) == len(REFS)


@pytest.mark.parametrize("prefix", ["", "2026-03-01 10:00:00,120 - eval - INFO - ", *PREFIXES.values()])
@pytest.mark.parametrize("start", ["- ", "| ", "[ضحك] ", "10:30:00 ", "(3) "])
def test_a_logs_transcript_may_start_like_a_loggers_prefix(prefix, start):
    log = lines(f"{prefix}REF: {{r}}\n{prefix}HYP: {{h}}").replace(": نزل", f": {start}نزل")
    assert read({"a.txt": log}).hypotheses == [*HYPS[:3], start + HYPS[3], *HYPS[4:]]


def test_an_utterance_may_be_named_summary():
    assert len(read({"a.csv": lines("u{n},{r},{h}", "id,ref,hyp\n", f"summary,{WHOLE},{WHOLE}")})) == len(REFS) + 1


@pytest.mark.parametrize(
    "late", [[(17, 18)], [(3, 4), (22, 23), (41, 42)], [(5 * n + 3.5, 5 * n + 5) for n in range(11)]]
)
def test_cues_that_overlap_others_may_stand_at_the_end(late):
    cues = [(5 * n, 5 * n + 4, text) for n, text in enumerate(HYPS)] + [(*times, "نعم") for times in late]
    spoken = " ".join(text for *_, text in sorted(cues))
    assert read({"ref.txt": WHOLE, "hyp.srt": srt(cues)}).hypotheses == [spoken]
