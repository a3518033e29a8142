"""Scripts in the style of their time. Beside each is what real TensorFlow printed for it.

To record one, run `python NAME.py > NAME.txt` with 1.15.5, or with 2.21 for eager_training.py.
"""

import re
from pathlib import Path

import pytest

SCRIPTS = sorted((Path(__file__).parent / "tutorials").glob("*.py"))
NUMBER = re.compile(r"-?\d+\.\d*(?:e[+-]?\d+)?")


def words_and_numbers(text):
    return re.sub(r"\s", "", NUMBER.sub("#", text)), [float(number) for number in NUMBER.findall(text)]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_it_prints_what_tensorflow_printed(run, script):
    done = run(script)
    assert (done.returncode, done.stderr) == (0, "")
    words, numbers = words_and_numbers(script.with_suffix(".txt").read_text(encoding="utf-8"))
    assert words_and_numbers(done.stdout) == (words, pytest.approx(numbers, rel=1e-3, abs=1e-6))
