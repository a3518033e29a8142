"""benchmarks/gpu.py, as far as it can be tried without a GPU."""

import os
import re
import subprocess
import sys

import pytest

from tests.gpu.test_recorded import CASES


def check(root, folder, *arguments):
    command = [sys.executable, root / "benchmarks" / "gpu.py", "--size", "64", "--processes", "2", *arguments]
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": "-1", "PYTEST_ADDOPTS": ""}
    return subprocess.run(command, cwd=folder, env=hidden, capture_output=True, text=True)


@pytest.mark.slow
def test_the_rehearsal_times_ops_and_models_and_replays_every_case(root, tmp_path):
    done = check(root, tmp_path, "--double")
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.findall(r"^(\w+) .* 10%", done.stdout, re.M) == ["add", "clip", "matmul", "reduce", "segment"]
    assert re.search(r"^convolutional step.*\n(.*\n)*build and fit +[\d.]+ ", done.stdout, re.M)
    assert len(CASES) < sum(map(int, re.findall(r"(\d+) passed", done.stdout))) < 2 * len(CASES)


def test_running_out_of_time_is_a_failure(root, tmp_path):
    done = check(root, tmp_path, "--double", "--minutes", "0")
    assert done.returncode == 1 and "ran out of time" in done.stdout


def test_no_gpu_is_a_failure(root, tmp_path):
    done = check(root, tmp_path)
    assert done.returncode == 2 and "There is no GPU to check" in done.stderr
