"""Audio files, and reports that name them."""

import json
import wave

from arabicwer.cli import main
from tests.pages.driver import written

START = 20
PLAYED = """() => {
    const { paused, played } = document.querySelector("audio");
    return paused && played.length > 0 && [played.start(0), played.end(played.length - 1)];
}"""
"""The first and the last second that were heard, once the player has stopped."""


def silence(folder, name, seconds):
    with wave.open(str(written(folder, name, "")), "wb") as clip:
        clip.setparams((1, 2, 8000, 0, "NONE", ""))
        clip.writeframes(bytes(16_000 * seconds))


def report_on(folder, *paths, **times):
    """The report, in out/, of a manifest in data/."""
    rows = (json.dumps({"audio_filepath": path, "text": "نعم لا", "pred_text": "نعم", **times}) for path in paths)
    manifest, out = written(folder, "data/manifest.jsonl", "\n".join(rows)), written(folder, "out/report.html", "")
    assert main(["score", str(manifest), "--out", str(out)]) == 0
    return out


def segment_report(folder):
    """The report of a short utterance in the middle of a recording."""
    silence(folder, "data/long.wav", START + 10)
    return report_on(folder, "long.wav", offset=START, duration=0.3)
