"""Any corpus, written in any layout, is read back as the same corpus."""

import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers.files import each, json_lines, pairs, read, srt

WORDS = "ذهب الولد إلى المدرسة، قال: نعم. لا؟ یہ گھر ہے 25 3.5 2020 10:30 1/2 Google e-mail <UNK> [ضحك] (آه) و".split()  # noqa: SIM905
QUOTED = ['"نعم"', '"', "قال,", "a;b", "it's"]


def corpora(words=WORDS, least=0):
    """References that start with a word of their own, hypotheses, and an order for the second file."""
    text = st.lists(st.sampled_from(words), min_size=least, max_size=6)
    rows = st.lists(st.tuples(text, text), min_size=2, max_size=6)
    starts = ["كتاب", "قلم", "باب", "شمس", "قمر", "نهر"]

    def build(rows):
        references = [" ".join([start, *row[0], "هنا"]) for start, row in zip(starts, rows, strict=False)]
        hypotheses = [
            " ".join([start, *row[1], "هناك"] if row[1] else []) for start, row in zip(starts, rows, strict=False)
        ]
        return st.tuples(st.just(references), st.just(hypotheses), st.permutations(range(len(rows))))

    return rows.flatmap(build)


def few(test):
    """A share of the profile's examples, as there are many layouts."""
    return settings(max_examples=max(settings().max_examples // 6, 10))(test)


def table(rows, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue()


def frame(texts, order):
    return pd.DataFrame({"id": [f"utt_{n}" for n in order], "text": [texts[n] for n in order]})


def cut(n, text):
    supervision = {"id": f"s{n}", "recording_id": "r", "start": 0, "duration": 3, "text": text, "speaker": "a"}
    return {"id": f"utt_{n}", "start": 4 * n, "duration": 3, "type": "MonoCut", "supervisions": [supervision]}


def workbook(data):
    data.to_excel(out := io.BytesIO(), index=False)
    return out.getvalue()


WITH_IDS = {
    "kaldi": lambda t, o: each("utt_{n} {text}", t, o),
    "kaldi.tsv": lambda t, o: each("utt_{n} {text}", t, o),
    "kaldi.gz": lambda t, o: each("utt_{n}\t{text}", t, o),
    "a.trn": lambda t, o: each("{text} (utt_{n})", t, o),
    "espnet": lambda t, o: each("{text}\t(utt_{n})", t, o),
    "bars.csv": lambda t, o: each("utt_{n}|{text}", t, o),
    "bars.txt": lambda t, o: each("wavs/utt_{n}.wav|{text}", t, o),
    "commas.txt": lambda t, o: table([f"utt_{n}", t[n]] for n in o),
    "a.csv": lambda t, o: frame(t, o).to_csv(),
    "a.csv.gz": lambda t, o: frame(t, o).to_csv(index=False, sep=";"),
    "a.json": lambda t, o: json.dumps({f"utt_{n}": t[n] for n in o}),
    "a.parquet": lambda t, o: frame(t, o).to_parquet(),
    "a.xlsx": lambda t, o: workbook(frame(t, o)),
    "audio.parquet": lambda t, o: pd.DataFrame(
        [{"audio": {"bytes": b"RIFF", "path": f"utt_{n}.wav"}, "sentence": t[n]} for n in o]
    ).to_parquet(),
    "audio.jsonl": lambda t, o: json_lines({"audio": {"path": f"/d/utt_{n}.flac"}, "text": t[n]} for n in o),
    "nemo.json": lambda t, o: json_lines({"audio_filepath": f"C:\\d\\utt_{n}.wav", "text": t[n]} for n in o),
    "cuts.jsonl.gz": lambda t, o: json_lines(cut(n, t[n]) for n in o),
    "supervisions.jsonl": lambda t, o: json_lines(cut(n, t[n])["supervisions"][0] | {"id": f"utt_{n}"} for n in o),
    "speechbrain.csv": lambda t, o: table(
        [["ID", "duration", "wav", "spk_id", "wrd"], *([f"utt_{n}", 3.0, f"$root/utt_{n}.wav", "s", t[n]] for n in o)]
    ),
    "speechbrain.json": lambda t, o: json.dumps({f"utt_{n}": {"length": 3.0, "words": t[n]} for n in o}),
    "fleurs.tsv": lambda t, o: each("1660\tutt_{n}.wav\t{text}\tنص\tن ص |\t96000\tMALE", t, o),
    "commonvoice.tsv": lambda t, o: "client_id\tpath\tsentence\tup_votes\n" + each("c\tutt_{n}.mp3\t{text}\t2", t, o),
    "numbered.csv": lambda t, o: table([["id", "file", "text"], *([k, f"utt_{n}.wav", t[n]] for k, n in enumerate(o))]),
    "unnamed.csv": lambda t, o: table([["take", "text"], *([f"utt_{n}", t[n]] for n in o)]),
    "folder": lambda t, o: {f"utt_{n}.txt": t[n] for n in o} | {"utt_0.wav": b"RIFF\0", "README.txt": "Hello"},
    "whispers": lambda t, o: {f"utt_{n}.wav.json": json.dumps({"text": t[n]}) for n in o},
    "words.ctm": lambda t, o: "".join(
        f"utt_{n} 1 {k}.00 0.50 {word} 0.9\n" for n in o for k, word in enumerate(t[n].split())
    ),
}


@pytest.mark.parametrize("name", WITH_IDS)
@few
@given(corpora(least=1), st.sampled_from(["kaldi", "nemo.json", "folder"]))
def test_sides_with_ids_in_any_order(name, corpus, other):
    references, hypotheses, order = corpus
    for first, second in ((name, other), (other, name), (name, name)):
        files = {f"ref-{first}": WITH_IDS[first](references, sorted(order))}
        files[f"hyp-{second}"] = WITH_IDS[second](hypotheses, order)
        assert pairs(files) == list(zip(references, hypotheses, strict=True))


PAIRS = {
    "a.tsv": lambda rows: "".join(f"{r}\t{h}\n" for r, h in rows),
    "ids.tsv": lambda rows: "".join(f"u{n}\t{r}\t{h}\n" for n, (r, h) in enumerate(rows)),
    "a.csv": lambda rows: table([("Ground truth", "Whisper prediction"), *rows]),
    "excel.tsv": lambda rows: table([("المرجع", "الناتج"), *rows], delimiter="\t"),
    "all.tsv": lambda rows: table([("ref", "hyp"), *rows], delimiter="\t", quoting=csv.QUOTE_ALL),
    "semicolons.csv": lambda rows: table([("sentence", "pred"), *rows], delimiter=";"),
    "index.csv": lambda rows: pd.DataFrame(rows, columns=["reference", "hypothesis"]).to_csv(),
    "a.jsonl.gz": lambda rows: json_lines({"audio_filepath": "a.wav", "text": r, "pred_text": h} for r, h in rows),
    "a.json": lambda rows: json.dumps({"references": [r for r, _ in rows], "predictions": [h for _, h in rows]}),
    "recogs.txt": lambda rows: "".join(
        f"u{n}:\tref={r.split()}\nu{n}:\thyp={h.split()}\nu{n}:\ttimestamp_hyp=[0.5]\n" for n, (r, h) in enumerate(rows)
    ),
}


@pytest.mark.parametrize("name", PAIRS)
@few
@given(st.data())
def test_files_of_pairs(name, data):
    references, hypotheses, _ = data.draw(corpora(WORDS + QUOTED, least=name == "a.csv"))
    rows = list(zip(references, hypotheses, strict=True))
    assert pairs({name: PAIRS[name](rows)}) == rows


def cues(texts):
    return [(4 * n, 4 * n + 4, text) for n, text in enumerate(texts)]


def rolling(texts):
    for n, text in enumerate(texts):
        yield 4 * n, 4 * n + 3.99, "\n".join([*texts[n - 1 : n], text] if n else [text])
        yield 4 * n + 3.99, 4 * n + 4, text


def highlighted(texts):
    lines = [(words, n) for words in map(str.split, texts) for n in range(len(words))]
    return [(k, k + 1, " ".join([*w[:n], f"<u>{w[n]}</u>", *w[n + 1 :]])) for k, (w, n) in enumerate(lines)]


def segments(texts, words=False):
    found = [{"id": a, "start": a, "end": b, "text": f" {text}"} for a, b, text in cues(texts)]
    timed = [
        {"words": [{"word": word, "start": s["start"], "end": s["end"]} for word in s["text"].split()]} for s in found
    ]
    return [segment | more for segment, more in zip(found, timed, strict=True)] if words else found


ASS = "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
RECORDINGS = {
    "a.srt": lambda t: srt(cues(t)),
    "speakers.srt": lambda t: srt(cues([f"[SPEAKER_0{n % 2}]: {text}" for n, text in enumerate(t)])),
    "rolling.srt": lambda t: srt(rolling(t)),
    "highlighted.srt": lambda t: srt(highlighted(t)),
    "a.vtt": lambda t: "WEBVTT\n\n" + each("cue-{n}\n00:{a:02}.000 --> 00:{b:02}.000\n<v Ali>{text}\n", t),
    "a.sbv": lambda t: each("0:00:{a:02}.000,0:00:{b:02}.000\n{text}\n", t),
    "a.ass": lambda t: ASS + each("Dialogue: 0,0:00:{a:02}.00,0:00:{b:02}.00,Default,,0,0,0,,{{\\i1}}{text}", t),
    "printed.txt": lambda t: each("[00:{a:02}.000 --> 00:{b:02}.000]  {text}", t),
    "faster-whisper.txt": lambda t: each("[{a}.00s -> {b}.00s] {text}", t),
    "whisper.tsv": lambda t: "start\tend\ttext\n" + each("{a}000\t{b}000\t{text}", t),
    "whisper.json": lambda t: json.dumps({"text": " ".join(t), "segments": segments(t)}),
    "whisperx.json": lambda t: json.dumps({"segments": segments(t, words=True), "word_segments": [{"word": "x"}]}),
    "pipeline.json": lambda t: json.dumps({"chunks": [{"timestamp": [a, b], "text": x} for a, b, x in cues(t)]}),
    "cpp.json": lambda t: json.dumps(
        {
            "transcription": [
                {"timestamps": {"from": f"00:00:{a},000", "to": f"00:00:{b},000"}, "text": x} for a, b, x in cues(t)
            ]
        }
    ),
    "a.stm": lambda t: each("rec 1 spk{n} {a}.00 {b}.00 <o,f0,male> {text}", t),
    "a.seglst.json": lambda t: json.dumps(
        [{"session_id": "rec", "speaker": "a", "start_time": a, "end_time": b, "words": x} for a, b, x in cues(t)]
    ),
}


@pytest.mark.parametrize("name", RECORDINGS)
@few
@given(corpora(least=1), st.booleans())
def test_a_recording_in_pieces(name, corpus, repeats):
    references, hypotheses, _ = corpus
    hypotheses += hypotheses[-1:] * repeats
    files = {"ref.txt": each("{text}", references), f"hyp-{name}": RECORDINGS[name](hypotheses)}
    assert pairs(files) == [(" ".join(references), " ".join(hypotheses))]
    segmented = read({"ref.stm": RECORDINGS["a.stm"](hypotheses), f"hyp-{name}": RECORDINGS[name](hypotheses)})
    if name != "highlighted.srt":  # whose times are its own
        assert segmented.hypotheses == segmented.references[0] == hypotheses
