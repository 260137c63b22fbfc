"""An utterance plays its own audio, between its own times, or the page says why it cannot."""

import pytest
from playwright.sync_api import expect

from tests.pages.driver import Explorer, written
from tests.pages.recordings import PLAYED, START, report_on, segment_report, silence


def played(explorer, row):
    explorer.rows.nth(row).get_by_role("button", name="Play").click()
    return explorer.rows.nth(row)


def test_audio_plays_from_beside_the_input_or_from_a_chosen_folder_and_from_no_site(context, tmp_path, host):
    for name, seconds in (("data/clips/a #1.wav", 1), ("moved/one/b.wav", 1), ("moved/two/b.wav", 3)):
        silence(tmp_path, name, seconds)
    explorer = Explorer(context, report_on(tmp_path, "clips/a #1.wav", "/gone/two/b.wav", f"{host.url}/c.wav"))
    expect(explorer.rows).to_have_count(3)
    assert explorer.requests == [explorer.url]
    expect(played(explorer, 0).locator("audio")).to_have_js_property("duration", 1)
    expect(played(explorer, 2)).to_contain_text("is on another machine")
    played(explorer, 1).locator("input").set_input_files(tmp_path / "moved")
    expect(explorer.rows.nth(1).locator("audio")).to_have_js_property("duration", 3)
    assert not [url for url in explorer.requests if url.startswith("http")]


@pytest.mark.parametrize("folder", ["moved", "moved/spk2"])
def test_another_speakers_file_of_the_same_name_is_not_played(context, tmp_path, folder):
    silence(tmp_path, "moved/spk2/001.wav", 2)
    explorer = Explorer(context, report_on(tmp_path, "spk1/001.wav", "spk2/001.wav"))
    played(explorer, 0).locator("input").set_input_files(tmp_path / folder)
    expect(explorer.rows.first).to_contain_text("spk1/001.wav is not in this folder")
    expect(played(explorer, 1).locator("audio")).to_have_js_property("duration", 2)


def test_each_failure_has_its_own_reason(context, tmp_path):
    written(tmp_path, "data/a.sph", "NIST_1A")
    written(tmp_path, "moved/b.wav", "no audio")
    silence(tmp_path, "data/c.wav", 1)
    explorer = Explorer(context, report_on(tmp_path, "a.sph", "b.wav", "c.wav", offset=5, duration=1))
    expect(played(explorer, 0)).to_contain_text("Browsers do not play the format of a.sph")
    expect(played(explorer, 2)).to_contain_text("c.wav ends before this utterance starts")
    expect(played(explorer, 1)).to_contain_text("b.wav is not where the input says")
    explorer.rows.nth(1).locator("input").set_input_files(tmp_path / "moved")
    expect(explorer.rows.nth(1)).to_contain_text("b.wav was found, but this browser cannot play it")


@pytest.mark.parametrize("is_served", [False, True], ids=["from disk", "served without ranges"])
def test_a_segment_keeps_to_its_times(context, tmp_path, host, is_served):
    report, host.files = segment_report(tmp_path), tmp_path
    explorer = Explorer(context, f"{host.url}/files/out/report.html" if is_served else report)
    expect(played(explorer, 0).locator("audio")).to_be_visible()
    for again in ("audio.play()", "audio.currentTime = 0; audio.play()", ""):
        first, last = explorer.page.wait_for_function(PLAYED).json_value()
        assert first == pytest.approx(START, abs=0.1) and last < START + 5
        explorer.page.locator("audio").evaluate(f"audio => {{ {again} }}")
