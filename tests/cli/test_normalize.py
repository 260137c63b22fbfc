"""The normalize command keeps a file's structure, and no command writes over its input."""

import json

import pytest

from arabicwer.cli import main
from tests.conftest import ROOT

ASS = "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,{}\n"
FILES = {
    "a.stm": (
        ";; Note!\nRec_1 A Ali 0.00 2.50 <O,F0> أهلًا، { إلى / ، } (آه) مدرسة- نعم.\n"
        "Rec_1 A gap 2.50 3.00 IGNORE_TIME_SEGMENT_IN_SCORING\n",
        ";; Note!\nRec_1 A Ali 0.00 2.50 <O,F0> اهلا { الي / @ } (اه) مدرسه- نعم\n"
        "Rec_1 A gap 2.50 3.00 IGNORE_TIME_SEGMENT_IN_SCORING\n",
    ),
    "a.ctm": (
        "R 1 0.00 0.50 أهلًا 0.9\nR 1 0.50 0.10 ، 0.8\nR 1 1.00 0.50 A-B 0.7\n",
        "R 1 0.00 0.50 اهلا 0.9\nR 1 1 0.25 a 0.7\nR 1 1.25 0.25 b 0.7\n",
    ),
    "a.trn": ("أهلًا (U_1)\n(U_2)\n", "اهلا (U_1)\n(U_2)\n"),
    "text": ("Utt_1 أهلًا!\nUtt_2\n", "Utt_1 اهلا\nUtt_2\n"),
    "kaldi": ("U_1 رحت { برضة / برضو } هنا.\nU_2 - نعم\n", "U_1 رحت { برضه / برضو } هنا\nU_2 نعم\n"),
    "alternatives.txt": ("رحت { برضة / ، } هنا.\n(نعم)\n", "رحت { برضه / @ } هنا\nنعم\n"),
    "a.srt": (
        "1\n00:00:01,000 --> 00:00:02,000\n[SPEAKER_00]: <u>أهلًا</u> بك!\n...\n2020.\n\n",
        "1\n00:00:01,000 --> 00:00:02,000\n[SPEAKER_00]: <u>اهلا</u> بك\n2020\n\n",
    ),
    "a.vtt": (
        "WEBVTT\n\nNOTE Hi!\n\nCue-1\n00:01.000 --> 00:02.000 align:start\n<v Ali>أهلًا\n",
        "WEBVTT\n\nNOTE Hi!\n\nCue-1\n00:01.000 --> 00:02.000 align:start\n<v Ali>اهلا\n",
    ),
    "coloured.txt": ("[00:01.000 --> 00:02.000] \x1b[38;5;71mأهلًا\x1b[0m بك\n", "[00:01.000 --> 00:02.000] اهلا بك\n"),
    "printed.txt": ("[00:01.000 --> 00:02.000] أهلًا!\n", "[00:01.000 --> 00:02.000] اهلا\n"),
}


def normalized(path, text, *flags):
    path.write_text(text, "utf-8")
    assert main(["normalize", "-i", str(path), "-o", str(path), *flags]) == 0
    return path.read_text("utf-8")


@pytest.mark.parametrize("name", FILES)
def test_only_the_speech_changes(tmp_path, name):
    assert normalized(tmp_path / name, FILES[name][0], "-p", "lenient") == FILES[name][1]


def test_ass_and_seglst(tmp_path):
    assert ",,{\\i1}اهلا\\Nبك\n" in normalized(tmp_path / "a.ass", ASS.format("{\\i1}أهلًا\\Nبك!"))
    segment = {"session_id": "S_1", "speaker": "Ali", "start_time": 0.5, "end_time": 2, "words": "أهلًا"}
    assert json.loads(normalized(tmp_path / "a.json", json.dumps([segment], indent=1))) == [segment | {"words": "اهلا"}]


def test_normalised_stm_gives_cpwer_through_meeteval(tmp_path):
    import meeteval

    paths = [tmp_path / "ref.stm", tmp_path / "hyp.stm"]
    written = [ROOT / "docs/examples" / f"meeting-{path.name}" for path in paths]
    for path, source in zip(paths, written, strict=True):
        assert main(["normalize", "-i", str(source), "-o", str(path)]) == 0
    before, after = (meeteval.wer.cpwer(*map(str, files))["meeting"] for files in (written, paths))
    assert (before.errors, after.errors, after.length) == (4, 1, 7)


def test_the_policy_fits_the_whole_file(tmp_path):
    urdu = "یہ بھائی کا گھر ہے\n"
    assert normalized(tmp_path / "a.txt", "\n" * 300_000 + urdu).endswith(urdu)


@pytest.mark.parametrize("name", ["a.tsv", "a.xlsx", "a.srt", "a.json", "a.html"])
def test_an_extension_that_promises_another_format_is_refused(tmp_path, name):
    assert main(["normalize", "نعم", "-o", str(tmp_path / name)]) == 2
    assert not list(tmp_path.iterdir())


def test_no_command_writes_over_its_input(tmp_path, monkeypatch, capsys):
    steps = [{"rule": "mine", "type": "lexicon", "file": "words.txt"}]
    files = {
        "r/a.txt": "نعم",
        "h/a.txt": "لا",
        "utt2spk": "a s",
        "terms.txt": "نعم",
        "words.txt": "variant\tcanonical\nلا\tنعم",
        "p.json": json.dumps({"spec": "arabicwer-steps-1", "policy_id": "lab/mine", "steps": steps}),
    }
    monkeypatch.chdir(tmp_path)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    score = ["score", "--ref", "r", "--hyp", "h", "--metadata", "utt2spk", "--terms", "terms.txt", "-p", "p.json"]
    assert main([*score, "-o", "new.txt"]) == main([*score, "-o", "new.txt"]) == 0
    for command, name in [*((score, name) for name in files), (["diff", "r/a.txt", "h/a.txt"], "h/a.txt")]:
        assert main([*command, "-o", name]) == 2
        assert "It is an input" in capsys.readouterr().err
        assert (tmp_path / name).read_text("utf-8") == files[name]


def test_special_tokens_are_scored_only_under_policies_that_remove_them(tmp_path, capsys):
    (path := tmp_path / "a.tsv").write_text("ref\thyp\nنعم\t<|ar|> نعم<|endoftext|>\n", "utf-8")
    assert main(["score", str(path)]) == main(["score", str(path), "-p", "spoken-ar", "-p", "raw"]) == 2
    for flags in (["-p", "spoken-ar"], ["-p", "lenient", "--set", "tags=true"]):
        assert main(["score", str(path), *flags]) == 0
        assert " 0.00%" in capsys.readouterr().out


TABLES = {
    "a.tsv": ('ID\tText\tNote\nU_1\tأهلًا، "بك"\tA, b!\n', "ID\tText\tNote\nU_1\tاهلا بك\tA, b!\n"),
    "a.csv": (
        'Run 1!\nID;Text;Note\nU_1;"أهلًا;\nبك";"A;b"\n\nU_2;;C\n',
        'Run 1!\nID;Text;Note\nU_1;اهلا بك;"A;b"\n\nU_2;;C\n',
    ),
    "a.txt": ("ID,Text\nU_1,أهلًا!\n", "ID,Text\nU_1,اهلا\n"),
    "a.jsonl": ('{"ID": "U_1", "Text": "أهلًا!"}\n', '{"ID": "U_1", "Text": "اهلا"}\n'),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("named", [[], ["--column", "Text"]])
def test_a_table_keeps_all_but_its_text(tmp_path, name, named):
    path, (before, after) = tmp_path / name, TABLES[name]
    path.write_text(before, "utf-8")
    assert main(["normalize", "-i", str(path), "-o", str(path), *named]) == 0
    assert path.read_text("utf-8") == after


def test_of_several_columns_of_text_some_must_be_named(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text("ID,Ref,Hyp\nU_1,A!,B!\n")
    assert main(["normalize", "-i", str(path)]) == 2 and "--column" in capsys.readouterr().err
    assert main(["normalize", "-i", str(path), "--column", "ref", "--column", "3"]) == 0
    assert capsys.readouterr().out == "ID,Ref,Hyp\nU_1,a,b\n"


def test_compare_takes_a_file_with_both_sides_for_each_system(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tsv").write_text("ref\thyp\nx y\tx z\n")
    (tmp_path / "b.tsv").write_text("ref\thyp\nx w\tx y\n")
    assert main(["compare", "a.tsv", "b.tsv"]) == 2
    assert "give it as --ref and each file as --hyp" in capsys.readouterr().err
    assert main(["compare", "--ref", "a.tsv", "--hyp", "a.tsv", "--hyp", "b.tsv"]) == 0


@pytest.mark.parametrize("id_", ["", "utt_{}\t"])
def test_pairs_in_a_text_file_do_not_lose_their_tabs(tmp_path, id_):
    file, pairs = tmp_path / "pairs.txt", "".join(f"{id_.format(n)}ذهب الولد.\tذهب ولد\n" for n in range(3))
    file.write_text(pairs, "utf-8")
    assert main(["normalize", "-i", str(file), "-o", str(file)]) == 2 and file.read_text("utf-8") == pairs
