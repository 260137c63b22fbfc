"""Transcribe audio with Whisper, save the transcripts as a manifest, and print the error rates under each policy.

Your own data, as JSON Lines with `audio_filepath` and `text`:
    python docs/examples/whisper_table.py manifest.jsonl
FLEURS:
    python docs/examples/whisper_table.py google/fleurs --config ar_eg --text-column raw_transcription --limit 100
Then explain the errors, on a page that plays each clip:
    arabicwer explain whisper/manifest.jsonl -o whisper/errors.html
"""

import argparse
import json
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import datasets
import scipy.signal
import soundfile
import transformers

import arabicwer


def utterances(arguments: argparse.Namespace) -> Iterator[tuple[Path, str]]:
    """Each clip's file and text. A dataset's clips are saved beside the manifest."""
    manifest = Path(arguments.data)
    if manifest.is_file():
        for row in map(json.loads, manifest.read_bytes().splitlines()):
            yield manifest.parent / row["audio_filepath"], row[arguments.text_column]
        return
    dataset = datasets.load_dataset(arguments.data, arguments.config, split=arguments.split, streaming=True)
    for number, row in enumerate(dataset.cast_column("audio", datasets.Audio(decode=False))):
        path = Path(row["audio"]["path"] or "clip.wav")
        if row["audio"]["bytes"]:
            path = arguments.out / f"{number}-{path.name}"
            path.write_bytes(row["audio"]["bytes"])
        yield path, row[arguments.text_column]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", help="a manifest, or a dataset with an `audio` column")
    parser.add_argument("--config")
    parser.add_argument("--split", default="test")
    parser.add_argument("--text-column", default="text")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--model", default="openai/whisper-tiny")
    parser.add_argument("--language", default="arabic")
    parser.add_argument("--policy", action="append")
    parser.add_argument("--out", type=Path, default=Path("whisper"), help="a folder for the manifest")
    arguments = parser.parse_args()
    manifest = arguments.out / "manifest.jsonl"
    if manifest.resolve() == Path(arguments.data).resolve():
        parser.error("--out would replace the input; name another folder")
    arguments.out.mkdir(parents=True, exist_ok=True)

    recognise: Any = transformers.pipeline("automatic-speech-recognition", arguments.model)
    options = {"language": arguments.language, "task": "transcribe"}
    with manifest.open("w", encoding="utf-8") as file:
        for path, text in islice(utterances(arguments), arguments.limit):
            samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
            audio = scipy.signal.resample_poly(samples.mean(axis=1), 16_000, rate)
            output = recognise(audio, return_timestamps=len(audio) > 30 * 16_000, generate_kwargs=options)
            row = {"audio_filepath": os.path.relpath(path, arguments.out), "text": text, "pred_text": output["text"]}
            print(json.dumps(row, ensure_ascii=False), file=file, flush=True)
    print(arabicwer.sweep(arabicwer.read_corpus([manifest]), policies=arguments.policy, bootstrap=1000))


if __name__ == "__main__":
    main()
