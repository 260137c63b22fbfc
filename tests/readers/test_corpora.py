"""Folders, several systems and references, metadata, and what a corpus says about its reading."""

import json

import pytest

from arabicwer import limits
from arabicwer.errors import InputError, LimitError
from arabicwer.readers import folders, read_corpus
from tests.readers.files import HYPOTHESES, REFERENCES, ROWS, each, json_lines, pairs, read, srt

KALDI, HEARD = each("news_{n}_0.5 {text}"), each("news_{n}_0.5 {text}", HYPOTHESES, [2, 0, 1])
PLAIN = {"ref.txt": KALDI, "hyp.txt": HEARD}


def both(rows=ROWS, ids=True):
    return json_lines({"ref": r, "hyp": h} | ({"id": n} if ids else {}) for n, (r, h) in enumerate(rows))


def whisper(stem, texts):
    cues = [(n, n + 1, text) for n, text in enumerate(texts)]
    return {
        f"{stem}.txt": each("{text}", texts),
        f"{stem}.srt": srt(cues),
        f"{stem}.vtt": "WEBVTT\n\n" + srt(cues).replace(",", "."),
        f"{stem}.tsv": "start\tend\ttext\n" + each("{n}000\t{m}000\t{text}", texts),
        f"{stem}.json": json.dumps(
            {"text": " ".join(texts), "segments": [{"start": a, "end": b, "text": t} for a, b, t in cues]}
        ),
    }


def test_each_file_of_a_folder_is_a_document():
    references = {"r10.txt": each("{text}"), "r2.txt": "نعم", "r2.wav": b"RIFF", ".hidden.txt": "x"}
    corpus = read({"ref": references, "hyp": whisper("r10", HYPOTHESES) | whisper("r2", [])})
    assert (corpus.ids, corpus.hypotheses) == (["r2", "r10"], ["", " ".join(HYPOTHESES)])
    assert corpus.metadata == {"recording": ["r2", "r10"], "audio": ["ref/r2.wav", None]}
    assert "transcripts per folder: 2; other files passed over: 2" in str(corpus.provenance.files[0])
    with pytest.raises(InputError, match=r"hyp: It lacks 1 of the ids in ref: 'r2'"):
        read({"ref": references, "hyp": whisper("r10", HYPOTHESES)})


def test_files_of_one_recording_must_agree():
    files = {"ref": {"a.txt": "نعم"}, "hyp": whisper("a", ["لا"]) | {"a.txt": "نعم"}}
    with pytest.raises(InputError, match="their words differ"):
        read(files)
    assert pairs(files, hyp_format="srt") == [("نعم", "لا")]


def test_folders_on_disk(tmp_path):
    for path, text in {"s1/a.txt": "أ", "s2/a.txt": "ب", "out/s1/a.txt": "ا", "out/s2/a.ar.vtt": "WEBVTT"}.items():
        (tmp_path / path).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / path).write_text(text, "utf-8")
    (tmp_path / "s1/loop").symlink_to(tmp_path)
    corpus = read_corpus([tmp_path], [tmp_path / "out"])
    assert (corpus.ids, corpus.references[0], corpus.hypotheses) == (["s1/a", "s2/a"], ["أ", "ب"], ["ا", ""])


def test_shards_with_the_references_ids_are_one_file():
    shards = {f"hyp.{n}.txt": line for n, line in enumerate(HEARD.splitlines())}
    assert pairs({"ref.txt": KALDI, "hyp": shards}) == ROWS


@pytest.mark.parametrize("template", ["{text}", "utt_{n} {text}"])
def test_a_folder_for_each_system_with_a_file_for_each_test_set(template):
    references = {"cv.txt": each(template), "news.txt": each(template, REFERENCES[:2])}
    big = {"cv.txt": each(template, HYPOTHESES), "news.txt": each(template, HYPOTHESES[:2])}
    small = {"news.txt": references["news.txt"]}
    tree = {f"{system}/{name}": text for system, own in (("big", big), ("small", small)) for name, text in own.items()}
    for files in ({"hyp": tree}, {"hyp/big": big, "hyp/small": small}):
        corpus = read({"ref": references} | files)
        assert corpus.systems == {"big": HYPOTHESES + HYPOTHESES[:2], "small": [None] * 3 + REFERENCES[:2]}
        assert corpus.metadata["group"] == ["cv"] * 3 + ["news"] * 2
        assert str(corpus.locate(4)) == "ref/news.txt, line 2"
    with pytest.raises(InputError, match=r"ref: It lacks the test set 'extra'"):
        read({"ref": references, "hyp": tree | {"big/extra.txt": big["cv.txt"]}})
    with pytest.raises(InputError, match=r"hyp/big/cv.txt"):
        read({"ref": references, "hyp": tree | {"big/cv.txt": big["news.txt"]}})


def test_a_tree_of_recordings_is_documents():
    tree = {f"{system}/r{n}.txt": text for system in "ab" for n, text in enumerate(HYPOTHESES)}
    corpus = read({"ref": {f"r{n}.txt": text.replace(" ", "\n") for n, text in enumerate(REFERENCES)}, "hyp": tree})
    assert (corpus.references[0], corpus.systems) == (REFERENCES, {"a": HYPOTHESES, "b": HYPOTHESES})


@pytest.mark.parametrize("ids", [True, False])
def test_folders_of_files_that_hold_both_sides(ids):
    other = both([("نعم", "لا"), ("نعم", "نعم")], ids)
    corpus = read({"runs": {"a/cv.jsonl": both(ids=ids), "a/news.jsonl": other, "b/news.jsonl": other}})
    assert corpus.systems == {"a": [*HYPOTHESES, "لا", "نعم"], "b": [None] * 3 + ["لا", "نعم"]}
    assert corpus.metadata["group"] == ["cv"] * 3 + ["news"] * 2
    sets = read({"runs": {"cv.jsonl": both(ids=ids), "news.jsonl": other}})
    assert (sets.hypotheses, sets.metadata["group"]) == (corpus.systems["a"], corpus.metadata["group"])
    assert read({"runs": dict.fromkeys(["a.jsonl", "b.jsonl"], both(ids=ids))}).systems == dict.fromkeys(
        "ab", HYPOTHESES
    )
    with pytest.raises(InputError, match="mix systems and test sets"):
        read({"runs": {"a_cv.jsonl": both(), "b_cv.jsonl": both(), "a_news.jsonl": other, "b_news.jsonl": other}})


def test_long_format():
    rows = [
        (m, s, n, r, h) for m, s in (("x/a", "cv"), ("b", "news"), ("x/a", "news")) for n, (r, h) in enumerate(ROWS)
    ]
    lines = ["model,set,id,ref,hyp\n", *(",".join(map(str, row)) + "\n" for row in rows)]
    options = {"system_column": "model", "group_by": "set"}
    corpus = read({"a.csv": "".join(lines)}, **options)
    assert corpus.systems == {"x/a": HYPOTHESES * 2, "b": [None] * 3 + HYPOTHESES}
    with pytest.raises(InputError, match=r"a.csv \(x/a\): It lacks 1 .*'news/2'"):
        read({"a.csv": "".join(lines[:-1])}, **options)
    with pytest.raises(
        InputError, match=r"line 10: The reference is 'لا', but for the same clip at a.csv, line 7 it is 'فتح"
    ):
        read({"a.csv": "".join(lines[:-1]) + "x/a,news,2,لا,لا\n"}, **options)
    with pytest.raises(InputError, match=r"twice.*group_by"):
        read({"a.csv": "".join(lines)}, system_column="model")
    apart = (
        "id,model,text\n" + each("news_{n}_0.5,a,{text}", HYPOTHESES) + each("news_{n}_0.5,b,{text}", order=[2, 1, 0])
    )
    assert read({"ref": KALDI, "hyp.csv": apart}, system_column="model").systems == {"a": HYPOTHESES, "b": REFERENCES}


def test_a_reference_that_is_blank_or_missing_is_not_silence():
    table = {"a.csv": "id,r1,r2,hyp\n1,أ,,أ\n2,,ب,ب\n3, ,,ج\n4,د,ذ,د\n"}
    assert read(table, ref_column=["r1", "r2"]).references == (["أ", "ب", "", "د"], [None, None, None, "ذ"])
    files = {"r1": "u1 أ\nu2 ب\n", "r2": "u3 ج\nu2 ت\n", "hyp": "u1 أ\nu2 ب\nu3 ج\n"}
    assert read(files, unmatched="empty").references == (["أ", "ب", "ج"], [None, "ت", None])


def test_a_further_system_without_ids_follows_a_file_of_pairs():
    files = {"a.jsonl": both(), "hyp.jsonl": both(), "hyp.txt": each("{text}")}
    assert list(read(files).systems.values()) == [HYPOTHESES, REFERENCES]


@pytest.mark.parametrize(
    ("tables", "options", "expected"),
    [
        ({"utt2spk": each("news_{n}_0.5 s{n}", order=[2, 1, 0])}, {}, {"speaker": ["s0", "s1", "s2"]}),
        ({"utt2lang": each("news_{n}_0.5 l{n}")}, {"group_by": "lang"}, {"group": ["l0", "l1", "l2"]}),
        (
            {"dialect.txt": each("news_{n}_0.5 Gulf {n}")},
            {"group_by": "dialect"},
            {"group": ["Gulf 0", "Gulf 1", "Gulf 2"]},
        ),
        (
            {"m.csv": "path,genre,show\n" + each("d/news_{n}_0.5.wav,g,p{n}") + "d/extra.wav,h,p\n"},
            {"group_by": "genre", "cluster_by": "show"},
            {"group": ["g"] * 3, "cluster": ["p0", "p1", "p2"], "audio": [f"d/news_{n}_0.5.wav" for n in range(3)]},
        ),
        (
            {"utt2spk": each("news_{n}_0.5 s"), "spk2gender": "t m\ns f\n"},
            {"group_by": "gender", "cluster_by": "none"},
            {"group": ["f"] * 3, "cluster": [None] * 3, "speaker": ["s"] * 3},
        ),
        (
            {"segments": each("news_{n}_0.5 rec {a} {b}")},
            {},
            {"recording": ["rec"] * 3, "start": [0, 4, 8], "end": [3, 7, 11]},
        ),
        (
            {},
            {"group_by": "id:1", "cluster_by": "id:1..-2"},
            {"group": ["news"] * 3, "cluster": ["news_0", "news_1", "news_2"]},
        ),
    ],
)
def test_metadata(tables, options, expected):
    assert read(PLAIN | tables, metadata=list(tables), **options).metadata == expected


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("news_0_0.5 a\n", {}, "utt2spk: It lacks 2 of the ids"),
        ("x a\n", {}, "names none of the utterances"),
        (each("news_{n}_0.5 a") + "news_1_0.5 b\n", {}, "line 4: Duplicate id"),
        (each("news_{n}_0.5 a"), {"group_by": "age"}, "'age', but the columns are .*'speaker'"),
        (each("news_{n}_0.5 a"), {"cluster_by": "id:4"}, "too few parts: 3"),
    ],
)
def test_faults_in_metadata(table, options, message):
    with pytest.raises(InputError, match=message):
        read(PLAIN | {"utt2spk": table}, metadata=["utt2spk"], **options)


def test_columns_name_speakers_recordings_times_and_audio():
    records = [
        {"audio_filepath": "a.wav", "duration": 2, "text": "أ", "pred_text": "ب", "speaker": 7} for _ in range(300)
    ]
    manifest = [
        record | ({"offset": n} if n > 250 else {"audio_filepath": f"{n}.wav"}) for n, record in enumerate(records)
    ]
    corpus = read({"a.json": json_lines(manifest)})
    assert {name: column[-1] for name, column in corpus.metadata.items()} == {
        "speaker": "7", "recording": "a.wav", "start": 299, "end": 301, "audio": "a.wav",
    }  # fmt: skip
    assert corpus.ids[250:252] == ["250.wav", "a.wav@251"]


def test_a_corpus_says_how_it_was_read():
    files = {
        "ref.csv": "path,sentence,age\n" + each("utt_{n}.wav,{text},30"),
        "hyp.txt": each("utt_{n} {text}", HYPOTHESES[:2]),
    }
    provenance = read(files, unmatched="drop").provenance
    assert list(map(str, (*provenance.files, provenance.pairing))) == [
        "Read ref.csv as csv, columns 'path', 'sentence'.",
        "Read hyp.txt as kaldi.",
        "Paired by 'path'.",
    ]
    assert provenance.dropped == 1


def test_limits_on_folders_and_systems(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FOLDER_ENTRIES", 2)
    for name in "abc":
        (tmp_path / f"{name}.wav").touch()
    with pytest.raises(LimitError, match="over 2 files"):
        read_corpus([tmp_path])
    table = "model,ref,hyp\n" + "".join(f"m{n},أ,ب\n" for n in range(limits.MAX_SYSTEMS + 1))
    with pytest.raises(LimitError, match="over 200 systems"):
        read({"a.csv": table}, system_column="model")
