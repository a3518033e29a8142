"""What an author is told about a faulty exercise, and how a set is placed in a chapter."""

import json
import subprocess
import sys

import jupytext
import numpy as np
import pytest

from tflite_edu.grading import catalog, chapters, plain, verify
from tflite_edu.grading.format import ExerciseError

GOOD = '''"""Négatif 负"""
import numpy as np
from tflite_edu.grading import Write, mistake

class Negate(Write):
    """Negate

    Return minus `x`.
    """
    hints = ["Subtract."]

    def inputs(rng):
        yield {"x": rng.normal(size=3)}

    def starter(x):
        return ...  # your turn  # noqa: F841

    def solution(x):
        return -x

    @mistake("The sign is unchanged.")
    def same(x):
        return x * 1
'''


def load(tmp_path, text, encoding="utf-8", newline="\n"):
    path = tmp_path / "mine.py"
    path.write_text(text, encoding, newline=newline)
    return catalog.load_set(str(path))


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_an_instructors_own_file(tmp_path, encoding, newline):
    group = load(tmp_path, GOOD, encoding, newline)
    (exercise,) = group.exercises
    assert (group.title, exercise.id, exercise.points) == ("Négatif 负", "mine.negate", 1)
    assert exercise.starter_text == "def negate(x):\n    return ...  # your turn"
    assert verify.problems(exercise) == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("hints =", "dificulty = 'hard'\n    hints =", "did you mean difficulty"),
        ("hints =", "difficulty = 'tough'\n    hints =", "difficulty must be"),
        ("hints =", "release = 1.15\n    hints =", "release"),
        ("hints =", "release = '1.3'\n    hints =", "release"),
        ("hints =", "forbid = 'negative'\n    hints =", "list of names"),
        ('["Subtract."]', '"Subtract."', "list of hints"),
        ("    Return minus `x`.\n", "", "then the prompt"),
        ("def starter(x)", "def starter(y)", "same parameters"),
        ('    @mistake("The sign is unchanged.")\n', "", "lack @mistake"),
        ('@mistake("The sign is unchanged.")', "@mistake", "line 21"),
        ("class Negate(Write):", "class Negate(Write)", "SyntaxError"),
    ],
)
def test_a_malformed_exercise_is_refused_with_the_cause(tmp_path, old, new, words):
    with pytest.raises(ExerciseError, match=words):
        load(tmp_path, GOOD.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("return ...", "return 0 - x", "the starter passes"),
        ("return x * 1", "return x * -1", "the mistake same passes"),
        ("return x * 1", "return helper(x)", "NameError"),
        ("return -x", "return helper(x)", "its solution raises NameError"),
        ("return -x", "return tf.random.normal([3])", "the solution fails"),
        ("rng.normal", "np.random.normal", "from rng alone"),
        ('{"x":', '{"y":', "inputs gives no x"),
        (
            "x * 1",
            'x * 1\n    @mistake("Other.")\n    def twin(x):\n        return 1 * x',
            "twin does not get its own",
        ),
    ],
)
def test_verifying_finds_an_unsound_exercise(tmp_path, old, new, words):
    (exercise,) = load(tmp_path, GOOD.replace(old, new)).exercises
    assert words in " ".join(verify.problems(exercise))


def test_mistakes_that_accept_refuses_in_the_same_words_are_told_apart(tmp_path):
    more = """
    @mistake("Doubled.")
    def doubled(x):
        return x * 2

    @mistake("Random.")
    def random(x):
        return tf.random.normal([3], dtype=x.dtype)

    def accept(result, x):
        return None if np.allclose(result, -x) else "No."
"""
    (exercise,) = load(tmp_path, GOOD + more).exercises
    assert verify.problems(exercise) == []


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(ExerciseError, match="did you mean 'clipping.relu6'"):
        catalog.find("relu6")
    with pytest.raises(ExerciseError, match="did you mean 'clipping'"):
        chapters.expand("<!-- exercises: cliping -->")


def test_a_marker_becomes_cells_that_run_and_save_nothing(workspace):
    text = chapters.expand("# Title\n\n## Exercises\n\n<!-- exercises: clipping -->\n\n## Recap\n")
    cells = jupytext.reads(text, fmt="md:myst").cells
    answers = [cell.metadata.exercise for cell in cells if cell.metadata.get("tags") == ["answer"]]
    assert answers == [exercise.id for exercise in catalog.select(["clipping"])]
    assert "\n### Between 0 and 6\n" in text
    assert cells[-1].source == "## Recap"
    assert "tf.maximum(tf.minimum" not in text

    namespace = {}
    for cell in cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
    assert not (workspace / "progress.json").exists()


def test_a_marker_in_a_code_block_is_left_alone():
    text = "````markdown\n```\n<!-- exercises: clipping -->\n```\n````\n"
    assert chapters.expand(text) == text


@pytest.mark.parametrize(
    "values",
    [
        np.float32([np.nan, -np.inf, 0.1]),
        np.uint64([2**64 - 1]),
        np.complex64([[1 + 2j]]),
        np.array([b"\xff\x00", "汉".encode()], object),
        np.zeros((0, 3), bool),
        np.float16(0.1),
    ],
)
def test_arrays_survive_json(values):
    back = plain.decode(json.loads(json.dumps(plain.encode(values)))).values
    np.testing.assert_array_equal(back, values, strict=True)


def test_checking_imports_nothing_that_a_browser_lacks():
    code = (
        "import sys; from tflite_edu.grading import check\n"
        "check('clipping.relu6', lambda x: x)._repr_html_()\n"
        "absent = 'IPython ipywidgets scipy ml_dtypes yaml chardet filelock jinja2 nbformat psutil tqdm'\n"
        "print(sorted(set(absent.split()) & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
