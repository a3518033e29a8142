"""Prove that an author's file of exercises needs no other file, since an assignment copies only that one."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_TRIAL = "tflite_edu.grading.standalone_trial"


def problems(name: str) -> list[str]:
    """Why the set would not work on another machine. `name` is what `catalog.select` takes.

    Faults of other kinds, such as a syntax error, are left to `catalog` and `verify`.
    """
    if not (name.endswith(".py") and Path(name).is_file()):
        return []
    # A process of its own has imported nothing yet, and an audit hook cannot be removed.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    with tempfile.TemporaryDirectory(prefix="tflite-edu-trial-", ignore_cleanup_errors=True) as scratch:
        report = Path(scratch, "report.json")
        command = [sys.executable, "-B", "-P", "-m", _TRIAL, name, str(report)]
        trial = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        if report.is_file():
            return list(json.loads(report.read_bytes()))
    last_line = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return [f"Python ended with status {trial.returncode} while it tried this file. {last_line}".strip()]
