"""An answer is judged in the state that its check saw, and a mark that needed a guess is flagged."""

import pytest

from tests.classroom.conftest import RIGHT, cell

DOUBLE, WRONG, BY_K = RIGHT["double"], "def double(x):\n    return x", "def double(x):\n    return x * k"
CHECK = 'check("double")'
CORRECT = {"output_type": "execute_result", "data": {"text/plain": ["Correct. Your answer gives\n"]}}


def notebook(sources, counts=None, outputs=None):
    counts = range(1, len(sources) + 1) if counts is None else counts
    return {
        "cells": [
            cell(source) | {"execution_count": count, "outputs": (outputs or {}).get(at, [])}
            for at, (source, count) in enumerate(zip(sources, counts))
        ]
    }


def graded(class_, cases, *options):
    """Each case is a notebook, its score, and words of its flag."""
    for name, (contents, _, _) in cases.items():
        class_.hand_in(name, contents)
    rows = class_.grade(*options)
    assert {name: row["score"] for name, row in rows.items()} == {
        name: case[1] for name, case in cases.items()
    }
    for name, (_, _, flag) in cases.items():
        assert flag in rows[name]["flags"] and bool(flag) == bool(rows[name]["flags"]), (
            name,
            rows[name]["flags"],
        )


def test_what_is_clear_is_not_flagged(class_):
    graded(
        class_,
        {
            "alias": (notebook(["t = {}", "u = t\nu[0] = 2", "k = t[0]", BY_K, CHECK]), "1", ""),
            "reused": (notebook(["k = 2", BY_K, CHECK, "k = 3"]), "1", ""),
            "replaced": (notebook([DOUBLE, WRONG, CHECK]), "0", ""),
            "loop": (notebook([DOUBLE, "for name in ['double']:\n    assert check(name)", WRONG]), "1", ""),
            "error-first": (notebook([f"1 / 0\n{DOUBLE}", CHECK]), "0", ""),
            "saw-the-error": (
                notebook([f"oops\n{DOUBLE}", CHECK], None, {0: [{"ename": "NameError"}]}),
                "0",
                "",
            ),
            "await": (notebook(["import asyncio\nk = await asyncio.sleep(0, 2)", BY_K, CHECK]), "1", ""),
            "future": (notebook(["from __future__ import annotations", "k: Unknown = 2", BY_K]), "1", ""),
            "module": (notebook(["%%writefile mine.py\nk = 2", "from mine import k", BY_K, CHECK]), "1", ""),
            "run": (notebook(["%%writefile mine.py\nk = 2", "%run mine.py", BY_K, CHECK]), "1", ""),
            "prompts": (notebook([">>> def double(x):\n...     return x * 2", CHECK]), "1", ""),
            "results": (notebook(["3", "_ - 1", "None", "k = Out[1] + _2 - _ - 1", BY_K, CHECK]), "1", ""),
            "env": (notebook(["%env K=2", "import os\nk = int(os.environ['K'])", BY_K, CHECK]), "1", ""),
            "huge": (notebook([DOUBLE, f"y = 0x{'f' * 9000}"]), "1", ""),
            "forks": (notebook(["import os; os.fork()", DOUBLE, CHECK]), "1", ""),
        },
    )


def test_autograph_can_read_an_answer_wherever_it_was_written(class_):
    branches = "@tf.function\ndef k():\n    if tf.constant(1) + 1 > 0:\n        return 2\n    return 0"
    answer = "def double(x):\n    return x * int(k())"
    module = f"%%writefile mine.py\nimport tensorflow as tf\n{branches}"
    graded(
        class_,
        {
            "cell": (notebook(["import tensorflow as tf", f"k = 1\n{branches}", answer, CHECK]), "1", ""),
            "timed": (notebook(["import tensorflow as tf", f"%%time\n{branches}", answer, CHECK]), "1", ""),
            "module": (notebook([module, "from mine import k", answer, CHECK]), "1", ""),
            "run": (notebook([module, "%run mine.py", answer, CHECK]), "1", ""),
        },
    )


def test_an_answer_can_import_keras_and_train(class_):
    trains = (
        "model = keras.Sequential([keras.Input((1,)), layers.Dense(1, use_bias=False)])\n"
        "model.compile(keras.optimizers.SGD(0.5), 'mse')\n"
        "model.fit(np.ones((4, 1)), np.full((4, 1), 2), epochs=2)\n"
        "k = round(model.predict(np.ones((1, 1))).item())"
    )
    alone = "import keras\nfrom keras import layers"
    inside = "from tensorflow import keras\nfrom tensorflow.keras import layers"
    graded(
        class_,
        {
            "alone": (notebook([alone, trains, BY_K, CHECK]), "1", ""),
            "inside": (notebook([inside, trains, BY_K, CHECK]), "1", ""),
        },
    )


def test_a_timed_cell_that_colab_exported_as_a_comment(class_):
    timed = "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n# k = 2\n# \n"
    class_.hand_in("colab.py", f"{timed}# def double(x):\n#     return x * k\n\n# k = 3\n")
    assert class_.scores() == {"colab": "1"}


def test_the_better_reading_counts_and_is_flagged(class_):
    graded(
        class_,
        {
            "draft": (notebook([DOUBLE, WRONG, CHECK], [1, None, 2]), "1", "but not when run from the top"),
            "run-again": (notebook(["k = 2", BY_K, CHECK], [4, 2, 3]), "1", "right when run from the top"),
            "mended": (notebook([WRONG, CHECK, DOUBLE]), "1", "after the last cell, but not at its check"),
            "two-checks": (notebook([DOUBLE, CHECK, WRONG, CHECK]), "1", "at one of its checks"),
            "no-check": (notebook(["k = 2", BY_K, "k = 3"]), "1", "just after its own cell"),
            "package": (notebook([f"import absent\n{DOUBLE}", CHECK]), "1", "go on after a statement fails"),
            "restarted": (
                notebook([DOUBLE, WRONG, CHECK], [3, 3, 4], {2: [CORRECT]}),
                "1",
                "leaving out cell 2",
            ),
            "deleted": (notebook([BY_K, CHECK], None, {1: [CORRECT]}), "0", "its saved check says Correct"),
            "no-counts": (notebook([DOUBLE, WRONG, CHECK], [None] * 3), "0", "defined in cells 1, 2"),
        },
    )


@pytest.mark.slow
def test_a_bad_statement_costs_only_what_depends_on_it(class_):
    bad = {
        "hangs": ("while True: pass", "timed out after 0.5 seconds"),
        "crashes": ("import os; os.abort()", "crashed Python"),
        "exits": ("exit()", "told Python to exit"),
        "asks": ("name = input()", "waited for `input()`"),
        "grows": ("held = []\nwhile True: held.append(bytes(2**26))", "MB of memory"),
        "holds": (
            "held = []\ntry:\n    while 1: held.append(bytes(2**24))\nexcept MemoryError: pass",
            "MB of memory",
        ),
    }
    cases = {name: (notebook(["k = 2", text, BY_K, CHECK]), "1", flag) for name, (text, flag) in bad.items()}
    cases["in-its-cell"] = (
        notebook([f"input()\n{DOUBLE}\nwhile True: pass", CHECK]),
        "1",
        "(cell 1) timed out",
    )
    cases["spoils"] = notebook(["k = 2", "k = 3\nimport os; os._exit(1)", BY_K, CHECK]), "1", "were stopped"
    cases["needed"] = notebook(["k = int(input())", BY_K, CHECK]), "0", "`k = int(input())` (cell 1)"
    graded(class_, cases, "--time-limit", 0.5)
    assert "k = int(input()) (cell 1)" in class_.feedback("needed")


def test_two_sets_of_predictions_do_not_beat_one(class_):
    wrong, check = "guess = {'turned': [9], 'whole': 'bool'}", 'check("guess")'
    graded(
        class_,
        {
            "hedged": (notebook([wrong, check, RIGHT["guess"]]), "0", "would get another mark"),
            "finished": (
                notebook(["guess = {'turned': [3, 2]}", check, "guess['whole'] = 'int32'"]),
                "8",
                "as it is after",
            ),
        },
    )


def test_a_cell_cannot_carry_the_secret_inputs_into_feedback(class_):
    spy = "seen = []\ndef double(x):\n    seen.append(x.numpy().tolist())\n    return x * 2"
    class_.hand_in("spy", notebook([spy, CHECK, "guess = {'turned': str(seen), 'whole': str(seen)}"]))
    assert class_.scores() == {"spy": "1"}
    assert "[]" in class_.feedback("spy") and "[[" not in class_.feedback("spy")
