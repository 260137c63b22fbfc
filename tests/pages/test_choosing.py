"""What choosing and dropping files does to the form."""

from playwright.sync_api import expect

from tests.pages.driver import written


def lists(calculator, field, *names):
    expect(calculator[f"#{field} li bdi"]).to_have_text(list(names))


def test_a_corrected_file_takes_the_place_of_its_earlier_copy(space, tmp_path):
    space.choose("hypothesis_files", written(tmp_path, "hyp.txt", "نعم لا ربما غدا"))
    space.choose("reference_files", written(tmp_path, "ref.txt", "نعم لا ربما غدا"))
    space.score("WER 0.00%")
    space.choose("reference_files", written(tmp_path, "ref.txt", "نعم لا ربما اليوم"))
    space.score("WER 25.00%")
    space.root.get_by_role("button", name="Keep both").click()
    lists(space, "reference_files", "ref.txt", "ref (2).txt")
    space.score("MR-WER 0.00%")


def test_two_folders_of_one_name_are_two_systems_and_a_corrected_one_is_not(space, tmp_path):
    for folder, texts in {
        "refs": ("نعم لا", "ربما غدا"),
        "runA/out": ("نعم لا", "ربما"),
        "runB/out": ("نعم", "غدا"),
    }.items():
        for name, text in zip(("a.txt", "b.txt"), texts, strict=True):
            written(tmp_path / folder, name, text)
    space.choose("reference_files", tmp_path / "refs")
    space.choose("hypothesis_files", tmp_path / "runA/out")
    lists(space, "hypothesis_files", "out/")
    space.choose("hypothesis_files", tmp_path / "runB/out")
    lists(space, "hypothesis_files", "out/", "out (2)/")
    space.score("25.00%", "50.00%")
    written(tmp_path, "runA/out/b.txt", "ربما غدا")
    space.choose("hypothesis_files", tmp_path / "runA/out")
    expect(space["#hypothesis_files"]).to_contain_text("took the place")
    space.score()
    expect(space.result.locator(".aw-card b")).to_have_text(["0.00%", "50.00%†"])


def test_dropped_files_and_folders_go_to_their_side(space, tmp_path):
    written(tmp_path, "refs/a.txt", "نعم لا ربما غدا")
    written(tmp_path, "out/a.txt", "نعم لا ربما")
    space.drop("#hypotheses", tmp_path / "out")
    lists(space, "hypothesis_files", "out/")
    space.drop("h1", tmp_path / "refs")
    lists(space, "reference_files", "refs/")
    space.score("WER 25.00%")


def test_a_file_dropped_on_another_box_fills_it(space, tmp_path):
    space.paste("نعم لا ربما غدا", "نعم لا ربما")
    box = space.option("second_hypotheses")
    space.drop("#second_hypotheses", written(tmp_path, "old.txt", "نعم لا", "cp1256"))
    expect(space["#more"]).to_contain_text("Only one file of UTF-8 text")
    space.drop("#second_hypotheses", written(tmp_path, "theirs.txt", "نعم لا"))
    expect(box).to_have_value("نعم لا")
    space.score("Systems compared", "25.00%", "50.00%")
