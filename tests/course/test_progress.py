"""One kernel at a time updates a workspace's progress."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tflite_edu.course import progress
from tflite_edu.course.progress import ProgressFile
from tflite_edu.grading import hint

HOLDER = """
import sys
from tflite_edu.course import progress
with progress.current().editing("held.exercise"):
    print("holding", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def holder(workspace):
    """Another kernel, stopped in the middle of an update."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER], cwd=workspace, **pipes) as process:
        assert process.stdout.readline().strip() == b"holding"
        yield process


def test_after_a_killed_kernel_the_writers_that_waited_go_in_one_at_a_time(workspace, holder):
    inside, crowds = [], []

    def attempt():
        with ProgressFile(workspace).editing("retired.exercise") as entry:
            inside.append(entry)
            time.sleep(0.05)
            crowds.append(len(inside))
            entry.attempts += 1
            inside.pop()

    with ThreadPoolExecutor(3) as pool:
        waiting = [pool.submit(attempt) for _ in range(9)]
        time.sleep(0.3)
        assert crowds == []
        holder.kill()
        for each in waiting:
            each.result()
    assert crowds == [1] * 9
    hint("clipping.relu6")  # It keeps the entry of an exercise that the course no longer has.
    assert ProgressFile(workspace).read()["retired.exercise"].attempts == 9


def test_a_kernel_that_is_only_slow_keeps_its_lock_and_the_learner_is_told(workspace, holder, monkeypatch):
    monkeypatch.setattr(progress, "_LOCK_SECONDS", 0.1)
    shown = repr(hint("clipping.relu6"))
    assert "Hint 1 of" in shown and "not saved" in shown and "progress.lock" in shown
    holder.communicate()
    assert list(ProgressFile(workspace).read()) == ["held.exercise"]
