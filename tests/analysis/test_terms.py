import json

import numpy as np
import pytest

import arabicwer
from arabicwer.cli import main


@pytest.mark.parametrize(
    ("reference", "hypothesis", "term", "counts"),
    [
        ("زرت القاهرة أمس", "زرت القاهره", "القَاهِرَة", (1, 1, 0)),
        ("سافر للقاهرة وبالقاهرة أقام", "سافر والقاهرة وبغداد أقام", "القاهرة", (2, 1, 0)),
        ("جاء أحمد", "جاء محمد", "محمد", (0, 0, 1)),
        ("محمد جاء إلى بيت جاره", "أحمد جاء إلى بيت محمد", "محمد", (1, 0, 1)),
        ("قرار الأمم المتحدة", "قرار للأمم المتحدة", "الأمم المتحدة", (1, 1, 0)),
        ("قرار الأمم المتحدة", "قرار الأمم غير المتحدة", "الأمم المتحدة", (1, 0, 0)),
        ("زار جامعتها", "زار جامعة", "جامعة", (1, 1, 0)),
        ("لبن وابن", "لبن وابن", "بن", (0, 0, 0)),
        ("مصر مصر مصر", "مصر", "مصر", (3, 1, 0)),
        (["زار الأمم", "المتحدة"], ["زار الأمم", "المتحدة"], "الأمم المتحدة", (0, 0, 0)),
    ],
)
def test_said_found_and_invented(reference, hypothesis, term, counts):
    assert arabicwer.key_terms(reference, hypothesis, [term])[term][1:] == counts


def test_what_the_policy_forgives_is_found():
    texts = ["جاء عبد الله", "جاء عبدالله"], ["جاء عبدالله", "جاء عبد الله"], ["عبد الله"]
    assert arabicwer.key_terms(*texts).total[1:] == (1, 0, 1)
    assert arabicwer.key_terms(*texts, "spoken-ar").total[1:] == (1, 1, 0)


@pytest.mark.parametrize(
    ("terms", "message"), [([], "empty"), (["،"], "nothing is left"), ([5], r"terms\[0\]"), (["أ" * 1001], "limit")]
)
def test_bad_terms(terms, message):
    with pytest.raises(arabicwer.InputError, match=message):
        arabicwer.key_terms("أ", "أ", terms)


@pytest.mark.parametrize("command", ["score", "explain"])
def test_from_a_file(command, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tsv").write_text("زرت القاهرة وبغداد\tزرت القاهره ودمشق\n", "utf-8")
    (tmp_path / "terms.txt").write_text("القاهرة\r\n\r\nبغداد\r\nدمشق\r\nعمان", "utf-16")
    assert main([command, "a.tsv", "--terms", "terms.txt", "--format", "json"]) == 0
    record = json.loads(capsys.readouterr().out)["key_terms"]
    assert (record["recall"], record["precision"], len(record["terms"])) == (0.5, 0.5, 4)
    assert main([command, "a.tsv", "--terms", "terms.txt"]) == 0
    assert "(all terms)" in capsys.readouterr().out


def test_urdu_has_no_arabic_clitics():
    """بہار is spring, and not ب and ہار."""
    terms = arabicwer.key_terms("یہ بہار ہے اور وہ ہار ہے", "یہ ہار ہے اور وہ بہار ہے", ["ہار"], "urdu-eval")
    assert terms["ہار"][1:] == (1, 0, 1)


def test_a_term_from_numpy_is_no_formula():
    assert ",'=SUM(1+1)," in arabicwer.key_terms("نعم", "نعم", list(np.array(["=SUM(1+1)"]))).to_csv()
