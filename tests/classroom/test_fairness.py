"""Accidents cost nothing, and a broken answer costs only itself."""

import json
import sys

import pytest

from tests.classroom.conftest import RIGHT, cell, read_rows
from tflite_edu.classroom.running import watch

DOUBLE = RIGHT["double"]
SCRIPT = "import tensorflow as tf\n\n" + "\n\n".join(RIGHT.values()) + "\n"
BROKEN = {
    "syntax": ("def double(x)\n    return x * 2", "syntax error"),
    "loop": ("def double(x):\n    while True: print('again')", "endless loop"),
    "loop-in-cell": ("while True: pass", "endless loop"),
    "input": ("def double(x):\n    return x * int(input())", "input()"),
    "input-in-cell": ("two = int(input())\ndef double(x):\n    return x * two", "input()"),
    "exit": (f"exit()\n{DOUBLE}", "exit()"),
    "crash": ("import os\ndef double(x):\n    os.abort()", "crashed"),
    "raises": (f"1 / 0\n{DOUBLE}", "ZeroDivisionError"),
    "recursion": ("def double(x):\n    return double(x)", "RecursionError"),
    "memory": ("def double(x):\n    return b'x' * 2**31", "MB of memory"),
    "output": ("def double(x):\n    return 'x' * 2**26", "too much output"),
    "renamed": ("def twice(x):\n    return x * 2", "never defined"),
}
HARMLESS = {
    "prints": "print('hi')\ndef double(x):\n    print('x' * 10**6); tf.print(x)\n    return x * 2",
    "warns": "import warnings\ndef double(x):\n    warnings.warn('hm')\n    return x * 2",
    "magics": f"%matplotlib inline\n!pip a \\\n b\nfiles = !ls\ntf.abs?\n{DOUBLE}\n%time double(1)",
    "cell-magic": f"%%time\n{DOUBLE}",
    "modulo": "def double(x):\n    two = (5\n% 3)\n    !echo\n    return x * two",
    "tensorflow": "import tensorflow as t\nfrom tensorflow import add\ndouble = lambda x: add(x, t.abs(x))",
    "lost-import": f"import not_installed_here\n{DOUBLE}",
    "plots": f"import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()\n{DOUBLE}",
    "tries-itself": f"{DOUBLE}\nprint(double(unknown))\nassert double(1) == 3",
    "decorated": f"@tf.function\n{DOUBLE}",
    "indented": "  def double(x):\n      return x * 2",
    "pasted": "def double(x):\n\xa0\xa0\xa0\xa0return x * 2  # 两倍",
    "semicolons": "é = 'é'; two = 2; double = lambda x: x * two",
}


@pytest.mark.parametrize("seconds", [pytest.param(0.5, marks=pytest.mark.slow), 60])
def test_a_broken_answer_costs_that_exercise_alone(class_, seconds):
    broken = {name: case for name, case in BROKEN.items() if ("loop" in name) == (seconds < 1)}
    for name, (text, _) in broken.items():
        class_.hand_in(name, double=text)
    assert class_.scores("--time-limit", seconds) == dict.fromkeys(broken, "14")
    for name, (_, explanation) in broken.items():
        assert explanation in class_.feedback(name), name


def test_prints_warnings_and_magics_cost_nothing(class_):
    for name, text in HARMLESS.items():
        class_.hand_in(name, double=text)
    assert class_.scores() == dict.fromkeys(HARMLESS, "15")


@pytest.mark.slow
def test_helpers_work_wherever_they_are(class_):
    uses_table = "def double(x):\n    return x * table['two']"
    cases = {
        "before": (["def helper(x):\n    return x * 2"], "def double(x):\n    return helper(x)", []),
        "after": ([], "def double(x, by=TWO):\n    return x * by", ["ONE = 1", "TWO = ONE + 1"]),
        "changed": (["table = {}", "for _ in [1]:\n    table['two'] = 2"], uses_table, []),
        "filled": (["table = {}\ndef fill():\n    table.update(two=2)\nfill()"], uses_table, []),
        "global": (["def load():\n    global table\n    table = {'two': 2}", "load()"], uses_table, []),
        "reused": ([], "k = 2\ndef double(x):\n    return x * k", ["k = 3"]),
        "wrapped": ([], DOUBLE, ["double = tf.function(double)"]),
        "scratch": (["while True: pass", "exit()", "oops(", "%%bash\nls"], DOUBLE, ["x = input()"]),
    }
    for name, (before, answer, after) in cases.items():
        notebook = class_.notebook(double=answer)
        notebook["cells"] = [*map(cell, before), *notebook["cells"], *map(cell, after)]
        class_.hand_in(name, notebook)
    class_.hand_in("builds-on", magnitude="def magnitude(x):\n    return tf.maximum(x, x - double(x))")
    assert class_.scores() == dict.fromkeys([*cases, "builds-on"], "15")


def test_ordinary_accidents_are_graded_normally(class_):
    right = class_.notebook()
    cells, text = right["cells"], json.dumps(right, indent=1)
    untouched = json.loads((class_.assignment / "student" / "hw1.ipynb").read_bytes())["cells"]
    files = {
        "bom.ipynb": text.encode("utf-8-sig"),
        "utf16.ipynb": text.encode("utf-16"),
        "crlf.ipynb": text.replace("\n", "\r\n").replace("\\n", "\\r\\n"),
        "hw1 (1).ipynb": text,
        "saved.ipynb.txt": text,
        "张三.ipynb": text,
        "duplicated.ipynb": right | {"cells": cells + cells},
        "starters-last.ipynb": right | {"cells": cells + untouched},
        "reordered.ipynb": right | {"cells": cells[::-1]},
        "retyped.ipynb": right | {"cells": [each | {"cell_type": "markdown"} for each in cells]},
        "all-code.ipynb": right | {"cells": [each | {"cell_type": "code"} for each in cells]},
        "stripped.ipynb": {"cells": [cell(each["source"], each["cell_type"]) for each in cells]},
        "script.py": SCRIPT,
        "gbk.py": f"# 我的作业\n{SCRIPT}".replace("\n", "\r\n").encode("gbk"),
        "exported.py": f"get_ipython().run_cell_magic('time', '', {SCRIPT!r})\nget_ipython().system('ls')\n",
    }
    for name, contents in files.items():
        class_.hand_in(name, contents)
    assert class_.scores() == {name.partition(".")[0]: "15" for name in files}


def test_a_syntax_error_in_a_script_costs_one_exercise(class_):
    class_.hand_in("colon.py", SCRIPT.replace("def row_sums(x):", "def row_sums(x)"))
    class_.hand_in("bracket.py", SCRIPT.replace("x * 2", "(x * 2"))
    class_.hand_in(
        "margin.py", SCRIPT.replace("def double", '"""\nNotes\nhere\n"""\n@tf.function\ndef double')
    )
    assert class_.scores() == {"colon": "13", "bracket": "14", "margin": "15"}


def test_untouched_is_zero_and_unreadable_is_empty(class_):
    handout = (class_.assignment / "student" / "hw1.ipynb").read_bytes()
    class_.hand_in("untouched", handout)
    class_.hand_in("half-right", guess="guess = {'turned': [2, 3], 'whole': 'int32'}")
    unreadable = {
        "cut.ipynb": (handout[:900], "cut short"),
        "empty.ipynb": (b"", "empty"),
        "essay.pdf": (b"%PDF-1.4", "neither a notebook"),
        "page.ipynb": (b"<!doctype html>", "web page"),
        "other.py": (b"print('another course')", "none of this assignment's answers"),
    }
    for name, (contents, _) in unreadable.items():
        class_.hand_in(name, contents)
    rows = class_.grade()
    assert (rows["untouched"]["status"], rows["untouched"]["score"]) == ("graded", "0")
    assert rows["half-right"]["private.guess"] == "4"
    for name, (_, reason) in unreadable.items():
        row = rows[name.partition(".")[0]]
        assert (row["status"], row["score"], row["private.double"]) == ("error", "", "")
        assert reason in row["reason"]
    assert list(read_rows(class_.out / "grades.csv")[0])[:4] == ["student", "status", "score", "max_score"]


def test_a_damaged_resubmission_falls_back_to_the_earlier_one_and_says_so(class_):
    class_.hand_in("a_1_10_hw1.ipynb", double="")
    class_.hand_in("a_1_11_hw1-1.ipynb")
    class_.hand_in("a_1_12_hw1-2.ipynb", "{")
    row = class_.grade()["a"]
    assert (row["score"], row["file"]) == ("15", "a_1_11_hw1-1.ipynb")
    assert "hw1-2.ipynb has no readable work" in row["flags"]


def test_random_answers_get_the_same_feedback_each_time(class_):
    draws = "tf.random.uniform([3], 0, 999, tf.int32) + int(np.random.default_rng().integers(999))"
    class_.hand_in("dice", double=f"def double(x):\n    return {draws}")
    class_.grade()
    first = class_.feedback("dice")
    class_.grade("--fresh")
    assert "Yours" in first and class_.feedback("dice") == first


@pytest.mark.parametrize("sandbox", ["off", pytest.param("auto", marks=pytest.mark.slow)])
@pytest.mark.slow
def test_without_fork(class_, sandbox):
    class_.hand_in("mixed", double=BROKEN["loop"][0], row_sums=f"import os; os._exit(0)\n{RIGHT['row_sums']}")
    assert class_.scores("--no-fork", "--sandbox", sandbox, "--time-limit", 0.5) == {"mixed": "12"}


def test_memory_is_watched_where_the_kernel_cannot_limit_it(class_, monkeypatch):
    if sys.platform == "linux":
        monkeypatch.setattr(watch, "sys", type("Mac", (), {**vars(sys), "platform": "darwin"}))
    monkeypatch.setattr(watch, "_megabytes", lambda members, real=watch._megabytes: real(members) * 10)
    class_.hand_in("hoards", double="import time\ndef double(x):\n    held = b'x' * 2**28; time.sleep(30)")
    row = class_.grade("--no-fork", "--memory-limit", 2048)["hoards"]
    assert (row["score"], row["flags"]) == ("14", "double needed more than 2048 MB of memory")
