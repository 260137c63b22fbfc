"""The command line as a process: pipes, signals, terminals, locales and full disks."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.conftest import ROOT, run

COMMAND = (sys.executable, "-m", "arabicwer")
SAMPLE = ROOT / "docs/examples/sample.tsv"
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices")


def test_standard_input():
    piped = run(*COMMAND, "score", "-", input=SAMPLE.read_text("utf-8")).stdout
    assert piped.replace("standard input", str(SAMPLE)) == run(*COMMAND, "score", SAMPLE).stdout


def test_normalize_answers_each_line_as_it_comes():
    with subprocess.Popen([*COMMAND, "normalize"], encoding="utf-8", **PIPES) as process:
        for line, expected in (("Hello!", "hello"), ("أهلًا", "اهلا")):
            print(line, file=process.stdin, flush=True)
            assert process.stdout.readline() == expected + "\n"


def test_a_pipe_is_refused_once_an_earlier_answer_proves_wrong():
    with subprocess.Popen([*COMMAND, "normalize"], encoding="utf-8", **PIPES) as process:
        print("مدرسة إلى", file=process.stdin, flush=True)
        assert process.stdout.readline() == "مدرسه الي\n"
        assert "Earlier lines were written under" in process.communicate("یہ بھائی کا گھر ہے\n" * 50)[1]
    assert process.returncode == 2


@pytest.mark.parametrize(
    "environment", [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}]
)
def test_narrow_console_encodings(environment):
    assert run(*COMMAND, "normalize", "أهلًا", env=environment).stdout == "اهلا\n"
    assert run(*COMMAND, "normalize", input="أهلًا", env=environment).stdout == "اهلا\n"
    assert "WER 0.00%" in run(*COMMAND, "diff", "أهلًا", "اهلا", env=environment).stdout
    assert "العربي" in run(*COMMAND, "score", SAMPLE, "--format", "html", env=environment).stdout


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in (["score", SAMPLE, "--format", "json"], ["policies", "list"], ["normalize", "نعم"]):
        done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE, check=False)
        assert (done.returncode, done.stderr) == (0, b"")
    os.close(writer)


def test_a_full_disk(tmp_path):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "score", SAMPLE], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, "arabicwer: error: standard output: No space left on device\n")
    (old := tmp_path / "old.json").write_text("kept")
    limited = run("sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *COMMAND, "score", SAMPLE, "--out", old, status=2)
    assert "old.json: It cannot be written" in limited.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_old_output_and_nothing_else(tmp_path, number):
    (old := tmp_path / "old.txt").write_text("kept")
    restore = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    with subprocess.Popen([*COMMAND, "normalize", "-o", old], preexec_fn=restore, **PIPES) as process:  # noqa: PLW1509
        process.stdin.write(b"a\n")
        process.stdin.flush()
        while not any(path.stat().st_size for path in tmp_path.glob(".*.tmp")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (128 + number, b"")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_output_keeps_its_link_and_its_mode(tmp_path):
    (target := tmp_path / "target").touch(0o600)
    (link := tmp_path / "link").symlink_to(target)
    run(*COMMAND, "normalize", "A", "-o", link)
    assert link.is_symlink() and (target.read_text(), target.stat().st_mode & 0o777) == ("a\n", 0o600)


def test_slow_work_shows_progress_on_a_terminal():
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen([*COMMAND, "normalize"], **PIPES | {"stderr": terminal}) as process:
        for pause in (1.2, 0):
            process.stdin.write(b"a\n")
            process.stdin.flush()
            process.stdout.readline()
            time.sleep(pause)
    os.close(terminal)
    assert b"normalising" in os.read(screen, 4096)
    os.close(screen)


def test_ctrl_c_does_not_wait_for_long_pairs(tmp_path):
    command = sys.executable, "-m", "tests.host.interrupting", "command", "8", tmp_path
    assert run(*command, cwd=ROOT, status=130, timeout=30).stderr == ""
    assert [path.name for path in tmp_path.iterdir()] == ["pairs.tsv"]


def test_a_library_does_not_warn_of_what_we_do_not_read(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["reference", "hypothesis"])
    book.active.append(["نعم", "لا", 1e10])
    book.active["C2"].number_format = "yyyy-mm-dd"
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(UserWarning, match="marked as a date"):
        openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert run(*COMMAND, "score", tmp_path / "a.xlsx").stderr == ""
