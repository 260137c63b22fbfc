"""A process that gets Ctrl-C while RapidFuzz works on very long pairs: `api PAIRS`, or `command PAIRS FOLDER`.

It ends with status 130, but with 1 if the interruption had to wait for RapidFuzz.
"""

import atexit
import os
import random
import signal
import sys
import threading
from pathlib import Path

import arabicwer
from arabicwer import cli
from arabicwer.align import plain

LONG = 400_000


def long_text(seed):
    return "".join(random.Random(seed).choices("ابتثجحخدرسعلمن  ", k=LONG))


def interrupt_rapidfuzz():
    cpdist, only_once = plain.cpdist, threading.Lock()

    def watched(references, *arguments, **options):
        if sum(map(len, references)) < LONG // 2:
            return cpdist(references, *arguments, **options)
        if only_once.acquire(blocking=False):
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        running.append(None)
        try:
            return cpdist(references, *arguments, **options)
        finally:
            running.pop()

    def check_still_running():
        if not running:
            os._exit(1)

    running = []
    plain.cpdist = watched
    signal.signal(signal.SIGINT, signal.default_int_handler)
    atexit.register(check_still_running)


def main(interface, pairs, folder=None):
    interrupt_rapidfuzz()
    reference, hypothesis = long_text(0), long_text(1)
    if interface == "command":
        path = Path(folder) / "pairs.tsv"
        path.write_text("reference\thypothesis\n" + f"{reference}\t{hypothesis}\n" * int(pairs), "utf-8")
        sys.argv[1:] = ["score", str(path), "--policy", "lenient", "--out", str(path.with_suffix(".txt"))]
        cli.run()
    try:
        arabicwer.cer([reference] * int(pairs), [hypothesis] * int(pairs), "lenient")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main(*sys.argv[1:])
