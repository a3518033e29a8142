"""The machine's trouble is never the student's."""

import shutil
import sys
import tempfile
import types

import pytest

from tests.classroom.conftest import RIGHT, read_rows
from tflite_edu.classroom.marking import file_choice
from tflite_edu.classroom.running import pool, sandbox, transcript, watch
from tflite_edu.cli.main import main

DOUBLE = RIGHT["double"]


def outcomes(class_):
    return {row["student"]: (row["status"], row["score"]) for row in read_rows(class_.out / "grades.csv")}


def test_time_is_processor_time(class_):
    class_.hand_in("waits", double=f"import time\nk = time.sleep(1) or 2\n{DOUBLE.replace('2', 'k')}")
    row = class_.grade("--time-limit", 0.5)["waits"]
    assert (row["score"], row["flags"]) == ("15", "")


@pytest.mark.slow
def test_many_jobs_at_once_lose_no_marks(class_):
    work = "start = time.process_time()\n    while time.process_time() < start + 0.2: pass"
    for number in range(16):
        class_.hand_in(
            f"s{number}", double=f"import time\ndef double(x):\n    {work}\n    return x * 2  # {number}"
        )
    assert set(class_.scores("--time-limit", 2, "--jobs", 16).values()) == {"15"}


@pytest.mark.slow
def test_code_that_waits_for_ever_is_stopped_and_named(class_, monkeypatch):
    monkeypatch.setattr(watch, "wall_seconds", lambda seconds: seconds * 4)
    class_.hand_in("sleeps", double="import time\ndef double(x):\n    time.sleep(999)")
    row = class_.grade("--time-limit", 0.25)["sleeps"]
    assert row["score"] == "14" and "double timed out after waiting" in row["flags"]


def test_a_timeout_is_tried_again(class_):
    marker = str(class_.folder / "has run")
    once = (
        f"if not os.path.exists({marker!r}):\n        open({marker!r}, 'w').close()\n        while True: pass"
    )
    class_.hand_in("once", double=f"import os\ndef double(x):\n    {once}\n    return x * 2")
    row = class_.grade("--sandbox", "off", "--time-limit", 0.5)["once"]
    assert (row["score"], row["flags"]) == ("15", "")


FAULTS = {
    "full": (shutil, "disk_usage", lambda path: types.SimpleNamespace(free=0), "is full"),
    "no folder": (tempfile, "tempdir", "/no such folder", "fault of the grading machine"),
    "no Python": (pool, "__package__", "absent", "No module named 'absent'"),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("options", [[], ["--no-fork"]], ids=["fork", "spawn"])
def test_a_fault_gives_no_score_and_is_not_remembered(class_, monkeypatch, capsys, fault, options):
    *change, reason = FAULTS[fault]
    class_.hand_in("a")
    class_.out.mkdir()
    class_.override("a,double,0.5,")
    with monkeypatch.context() as patch:
        patch.setattr(*change)
        assert main(class_.command("--sandbox", "off", *options)) == 1
    assert outcomes(class_) == {"a": ("error", "")}
    assert reason in capsys.readouterr().out
    assert class_.scores("--sandbox", "off") == {"a": "14.5"}


@pytest.mark.skipif(sys.platform == "win32", reason="there a process that sleeps counts as running")
def test_code_that_gets_no_processor_is_not_blamed(class_, monkeypatch):
    monkeypatch.setattr(watch, "_processor_seconds", lambda members: 0)
    monkeypatch.setattr(watch, "wall_seconds", lambda seconds: seconds)
    class_.hand_in("a", double="def double(x):\n    while True: pass")
    assert main(class_.command("--time-limit", 0.5)) == 1
    assert outcomes(class_) == {"a": ("error", "")}


def test_one_odd_file_does_not_stop_the_class(class_, monkeypatch):
    def choose(assignment, files, owner, real=file_choice.choose):
        return 1 / 0 if owner == "odd" else real(assignment, files, owner)

    monkeypatch.setattr(file_choice, "choose", choose)
    monkeypatch.setattr(transcript, "MOST_DROPPED", 1)
    class_.hand_in("odd")
    class_.hand_in("crashes.py", f"{DOUBLE}\nimport os\nos._exit(1)\nos._exit(2)\n")
    class_.hand_in("right")
    rows = class_.grade()
    assert outcomes(class_) == {"crashes": ("error", ""), "odd": ("error", ""), "right": ("graded", "15")}
    assert "ZeroDivisionError" in rows["odd"]["reason"] and "more than 1 of" in rows["crashes"]["reason"]


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap exists only on Linux")
def test_ubuntus_block_on_bubblewrap_is_explained(tmp_path, monkeypatch):
    (program := tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "AppArmor" in sandbox.find([]).obstacle
