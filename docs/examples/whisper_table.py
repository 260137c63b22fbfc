"""Transcribe audio with Whisper, and print the error rates under each policy.

Your own data, as JSON Lines with `audio_filepath` and `text`:
    python docs/examples/whisper_table.py manifest.jsonl
FLEURS:
    python docs/examples/whisper_table.py google/fleurs --config ar_eg --text-column raw_transcription --limit 100
"""

import argparse
import io
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import datasets
import scipy.signal
import soundfile
import transformers

import arabicwer


def utterances(arguments: argparse.Namespace) -> Iterator[tuple[Path | io.BytesIO, str]]:
    manifest = Path(arguments.data)
    if manifest.is_file():
        for row in map(json.loads, manifest.read_bytes().splitlines()):
            yield manifest.parent / row["audio_filepath"], row[arguments.text_column]
        return
    dataset = datasets.load_dataset(arguments.data, arguments.config, split=arguments.split, streaming=True)
    for row in dataset.cast_column("audio", datasets.Audio(decode=False)):
        audio = row["audio"]
        yield io.BytesIO(audio["bytes"]) if audio["bytes"] else Path(audio["path"]), row[arguments.text_column]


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
    arguments = parser.parse_args()

    recognise: Any = transformers.pipeline("automatic-speech-recognition", arguments.model)
    options = {"language": arguments.language, "task": "transcribe"}
    references, hypotheses = [], []
    for file, text in islice(utterances(arguments), arguments.limit):
        samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
        audio = scipy.signal.resample_poly(samples.mean(axis=1), 16_000, rate)
        references.append(text)
        hypotheses.append(recognise(audio, return_timestamps=len(audio) > 30 * 16_000, generate_kwargs=options)["text"])
    print(arabicwer.sweep(references, hypotheses, arguments.policy, bootstrap=1000))


if __name__ == "__main__":
    main()
