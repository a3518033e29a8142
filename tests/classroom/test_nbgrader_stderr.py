"""nbgrader scores a test cell 0 for any output on standard error. An answer's output must not count."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.classroom.conftest import read_rows
from tests.needs import missing

ROOT = Path(__file__).parents[2]
EXPORT = ROOT / "tests/released/1d93870/class/hw1/instructor/nbgrader"
# For each exercise: what its cell does first, and what its function does first.
NOISE = {
    "relu6": ("", "tf.print(x)"),
    "safe_log": ("import logging; logging.warning('made a handler')", "logging.warning('careful')"),
    "clip_rows": ("from sys import stderr", "print('debug', file=stderr)"),
    "clip_by_hand": ("import os, time", "os.write(2, b'as C code does\\n'); time.sleep(0.05)"),
    "share_clipped": ("import warnings", "warnings.simplefilter('always'); warnings.warn('careful')"),
    "clip_points": ("", "tf.logging.warning('careful')"),
}


@pytest.mark.slow
def test_an_export_of_the_first_release_gives_noisy_answers_their_points(tmp_path):
    if subprocess.run([sys.executable, "-c", "import nbgrader"], capture_output=True).returncode:
        missing("nbgrader is not installed")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PATH": path}
    del environment["PYTEST_CURRENT_TEST"]  # With it, the kernel does not capture file descriptors.

    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        subprocess.run(command, check=True, cwd=tmp_path, env=environment)

    shutil.copytree(EXPORT, tmp_path / "source" / "hw1")
    nbgrader("generate_assignment", "hw1")
    notebook = json.loads((tmp_path / "release" / "hw1" / "hw1.ipynb").read_bytes())
    for cell, solved in zip(notebook["cells"], json.loads((EXPORT / "hw1.ipynb").read_bytes())["cells"]):
        if name := cell["metadata"].get("exercise", "").partition(".")[2]:
            lines = "".join(solved["source"]).splitlines()[1:-1]
            if name in NOISE:
                before, within = NOISE[name]
                lines = [before, lines[0], f"    {within}", *lines[1:]]
            if name == "clip_points":  # A wrong answer must still fail.
                lines.insert(3, "    return None")
            cell["source"] = "\n".join(lines)
    (folder := tmp_path / "submitted" / "a" / "hw1").mkdir(parents=True)
    (folder / "hw1.ipynb").write_text(json.dumps(notebook), "utf-8")
    nbgrader("autograde", "hw1")
    nbgrader("export")
    (row,) = read_rows(tmp_path / "grades.csv")
    assert (float(row["score"]), float(row["max_score"])) == (11.5, 14.5)
