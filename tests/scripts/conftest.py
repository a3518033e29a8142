import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def python(tmp_path):
    """Runs Python in a new process, in an empty folder."""

    def run(*arguments, path=(), **options):
        environment = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(map(str, [*path, ROOT])),
            "PYTHONUTF8": "1",
        }
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", **options
        )

    return run


@pytest.fixture
def run(python):
    return lambda *arguments, **options: python("-m", "tflite_edu.cli", "run", *arguments, **options)
