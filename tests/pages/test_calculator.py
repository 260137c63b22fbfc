"""The calculator's answers, without a browser."""

import base64
import html
import json
import re

import pytest

from arabicwer.pages import calculator, form

ARABIC = form.EXAMPLES["arabic"]


def ask(values, action="score", language="en", **more):
    return json.loads(calculator.answer(json.dumps({"action": action, "language": language, "values": values, **more})))


def shown(values, **request):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", ask(values, **request)["html"].replace("<td", " <td"))).split())


def report(values):
    return json.loads(ask(values, "download", format="json")["file"]["text"])


def file(name, text):
    return {"name": name, "size": len(text.encode()), "data": base64.b64encode(text.encode()).decode()}


def test_the_spoken_row_and_a_chosen_policy_stay_out_of_the_swing():
    plain = report(ARABIC)
    rates = {policy["policy_id"].split("/")[1]: policy["words"]["wer"] for policy in plain["policies"]}
    assert rates["spoken-ar"] < rates["lenient"]
    assert f"Swing {100 * (rates['raw'] - rates['lenient']):.2f} points" in shown(ARABIC)
    assert report(ARABIC | {"policy": "spoken-ar", "extra_policies": ["mgb3"]})["swing"] == plain["swing"]


def test_a_comparison_obeys_the_chosen_policy():
    answer = ask(form.EXAMPLES["systems"] | {"policy": "raw"})["html"]
    assert re.findall(r'data-policy="([^"]*)" class="aw-chosen"', answer) == ["arabicwer-1/raw"]
    assert re.search(r"Every utterance <small><code[^>]*>arabicwer-1/raw<", answer)


@pytest.mark.parametrize(
    ("option", "reference", "hypothesis"),
    [
        ({"switches": ["tags"]}, "ذهب [موسيقى] الولد", "ذهب الولد"),
        ({"switches": ["fillers"]}, "ذهب اممم الولد", "ذهب الولد"),
        ({"switches": ["numbers"]}, "عندي خمسة كتب", "عندي 5 كتب"),
        ({"switches": ["spacing"]}, "جاء عبد الله", "جاء عبدالله"),
        ({"switches": ["transliteration"]}, "فتحت الصفحة في Facebook", "فتحت الصفحة في فيسبوك"),
        ({"alternatives": True}, "ذهب { الولد / الصبي }", "ذهب الصبي"),
        ({"exclude_tags": "<UNK>, [x]"}, "ذهب الولد\nجاء <UNK>", "ذهب الولد\nجاء أحمد"),
        ({"document": True}, "ذهب\nالولد هنا", "ذهب الولد\nهنا"),
    ],
)
def test_options(option, reference, hypothesis):
    values = {"references": reference, "hypotheses": hypothesis}
    assert "WER 0.00% and" in shown(values | option)
    assert "WER 0.00% and" not in shown(values)


def test_key_terms():
    assert "All terms 50.00% 100.00% 2 1 0" in shown(ARABIC | {"terms": "القطار\n\nالسيارة"})


def test_folders_pair_by_stem_and_metadata_makes_groups():
    references = [file("refs/a.txt", "نعم لا\nربما غدا"), file("refs/b.txt", "ذهب الولد")]
    hypotheses = [file("ours/b.txt", "ذهب"), file("ours/a.txt", "نعم لا ربما غدا")]
    values = {"source": "files", "reference_files": references, "hypothesis_files": hypotheses}
    text = shown(values | {"metadata": [file("about.csv", "id,city\na,Doha\nb,Fez")], "group_by": "city"})
    assert "WER 16.67% and" in text and "Fez 1 50.00%" in text and "Doha 1 0.00%" in text


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"references": "نعم\n" * 10_001, "hypotheses": "نعم\n" * 10_001}, "10,001 utterances, and this page's limit"),
        ({"references": "نعم " * 500_001, "hypotheses": "نعم"}, "more than 2,000,000 characters in all"),
        ({"source": "files", "reference_files": [file("a.txt", "نعم")] * 501}, "more than 500 files"),
        ({"source": "files", "hypothesis_files": [file("a.txt", "نعم")]}, "There is no file under “References"),
        ({"source": "files", "reference_files": [{"name": "a"}]}, "not one that this page sends"),
        ({"references": "نعم"}, "“Hypotheses, one per line” is empty"),
        ({}, "“References, one per line” is empty"),
    ],
)
def test_refusals(values, expected):
    assert expected in shown(values)
    assert ask(values)["refused"] and not re.search("[a-z]{4}", shown(values, language="ar"))


@pytest.mark.parametrize(
    "body", ["", "[]", "{", '{"action": "x", "language": "en", "values": {}}', b"\xff", "[" * 9999]
)
def test_malformed_requests_are_refused(body):
    assert "not one that this page sends" in json.loads(calculator.answer(body))["html"]


def test_a_policy_that_was_not_offered_is_not_loaded(tmp_path):
    (tmp_path / "mine.json").write_text("{")
    assert report(ARABIC | {"policy": str(tmp_path / "mine.json"), "extra_policies": ["../x"]}) == report(ARABIC)


@pytest.mark.parametrize(("kind", "start"), [("csv", "\N{BYTE ORDER MARK}"), ("markdown", "|"), ("latex", "\\")])
@pytest.mark.parametrize("example", ["arabic", "systems"])
def test_downloads(example, kind, start):
    text = ask(form.EXAMPLES[example], "download", format=kind)["file"]["text"]
    assert start in text and "lenient" in text


def test_normalise_refuses_a_table_of_pairs_in_the_pages_words():
    answer = ask({"text": "reference\thypothesis\nنعم\tلا"}, "normalise")
    assert answer["refused"] and "Paste that column alone" in answer["html"] and "--" not in answer["html"]


@pytest.mark.parametrize("text", ["", "\n", "نعم"])
def test_normalise_takes_a_box_with_little_in_it(text):
    assert "No rule changed this text" in shown({"text": text}, action="normalise")
