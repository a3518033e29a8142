"""Pasted text, two releases, limits, and what a run leaves behind."""

import builtins
import itertools
import json
import sys

import numpy as np
import pytest

import tflite_edu as tf
from tests.playground.reading import lines, run, shown, words
from tflite_edu import playground
from tflite_edu.playground import line_watcher, report, running, serving
from tflite_edu.playground.examples import EXAMPLES
from tflite_edu.playground.notebook import PlaygroundWidget
from tflite_edu.playground.process import PlaygroundProcess
from tflite_edu.playground.settings import PlaygroundSettings


@pytest.mark.parametrize(
    ("code", "release"),
    [
        ("x = tf.ones(2)", "2.21"),
        ("x = tf.placeholder(tf.float32)", "1.15"),
        ("import tensorflow as flow\nflow.Session()", "1.15"),
        ("import tflite_edu as tf\ntf.Session()", "1.15"),
        ("import tensorflow.compat.v1 as tf\ntf.disable_v2_behavior()\ntf.placeholder(tf.int32)", "2.21"),
        ("tf.mul(2, 3)", "0.12"),
    ],
)
def test_the_release_is_guessed_and_the_report_says_so(code, release):
    assert f"In {release} the code runs to the end. Release {release} is a guess" in shown(code)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# a\r\nx = tf.ones(2)\r\n",
        "    # a\n    x = tf.ones(2)",
        "```python\nx = tf.ones(2)\n```",
        "%matplotlib inline\nx\xa0= tf.ones(2)\n!pip install tensorflow",
        ">>> # a\n>>> x = tf.ones(\n... 2)\narray([1., 1.])",
        "if __name__ == '__main__':\n    x = tf.ones(2)\n    raise SystemExit",
    ],
)
def test_text_as_people_paste_it_runs_and_keeps_its_line_numbers(text):
    assert lines(text) == {2: ["x float32 [2]"]}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x = 1\ny = (", "stops at line 2 with SyntaxError"),
        ("x = '\0'", "null bytes"),
        ("def f(): return f()\nf()", "RecursionError"),
        ("input()", "input() cannot ask anything"),
        ("raise SystemExit(3)", "SystemExit : 3"),
    ],
)
def test_code_that_cannot_run_is_explained(code, expected):
    assert expected in shown(code)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_runs(name):
    assert running.run(EXAMPLES[name]).runs[0].failure is None


def test_two_releases_are_compared_line_by_line():
    text = shown("x = tf.ones([2])\nsame = tf.cast(x == 1, tf.int32)\ny = x * 2", "1.15", "2.21")
    assert "Shapes or dtypes differ on line 2." in text


def test_a_release_that_fails_does_not_hide_the_other():
    text = words(report.draw(running.run(EXAMPLES["1.7 and 1.8"]))["html"])
    assert "In 1.7 the code runs to the end" in text
    assert "In 1.8 it stops at line 8 with InvalidArgumentError, in an op that line 5 made" in text
    assert "Minimum, Maximum" in text and "ClipByValue" in text


def test_a_run_leaves_python_as_it_was():
    def present():
        names = sorted(name for name in sys.modules if name.split(".")[0] in ("tensorflow", "keras"))
        hooks = [sys.gettrace(), sys.stdout, builtins.input, *sys.meta_path]
        return names, hooks, np.get_printoptions(), "float" in vars(np), tf.executing_eagerly()

    before = present()
    run("import tensorflow as tf\ntf.InteractiveSession()\nnp.set_printoptions(precision=1)\n1 / 0", "1.15")
    assert present() == before


def test_the_readers_text_stays_text():
    code = (
        "x = {'<img src=a>': tf.ones(1)}  # <script>\nprint('<input>\\ud800')\nraise ValueError('<a href=b>')"
    )
    html = report.draw(run(code))["html"]
    assert not any(each in html for each in ("<img", "<script", "<input", "<a "))
    assert all(each in html for each in ("&lt;img", "&lt;script", "&lt;input", "&lt;a "))
    assert html.encode()


def test_a_long_loop_keeps_no_tensor_and_makes_a_short_report():
    code = """\
import weakref
alive = weakref.WeakSet()
for step in range(600):
    x = tf.zeros([step]) + 1
    with tf.Graph().as_default() as graph:
        y = tf.zeros([step]) + 1
    alive.add(graph)
    print("step", step, "." * 100)
import gc; gc.collect()
print("graphs", len(alive))
"""
    experiment = run(code)
    printed = str(experiment.runs[0].printed)
    assert int(printed.split()[-1]) < 10
    assert printed.startswith("step 0 ") and "step 599 " in printed and "are not shown" in printed
    assert len(report.draw(experiment)["html"]) < 60_000


def test_a_displayed_picture_is_kept_apart_and_redrawn_in_place():
    code = """\
class Picture(str):
    def _repr_html_(self):
        return self
for n in range(30):
    display(Picture(f"<i>{n}</i>"), display_id="curve")
Picture("<u>last</u>")
"""
    assert report.draw(run(code))["pictures"] == ["<i>29</i>", "<u>last</u>"]


def test_reports_are_sent_while_the_code_runs(monkeypatch):
    monkeypatch.setattr(line_watcher.time, "monotonic", itertools.count(step=0.05).__next__)
    sent = []
    serving.answer(json.dumps({"code": "x = tf.ones(3)\nfor n in range(50):\n    pass"}), sent.append)
    first, last = (words(json.loads(each)["html"]) for each in (sent[0], sent[-1]))
    assert "had not finished" in first and "x float32 [3]" in first
    assert "runs to the end" in last


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["x" * 50_001], "50,001 characters"),
        (["\n" * 1001], "1,001 lines"),
        (["x", "3.0"], "Release cannot be '3.0'"),
        (["x", "2.21", 1.15], "Compare with cannot be 1.15"),
        ([print], "as a string"),
    ],
)
def test_bad_arguments_are_refused(arguments, reason):
    with pytest.raises(ValueError, match=reason):
        playground.show(*arguments)


def test_the_still_form_has_the_report_and_no_controls(monkeypatch):
    monkeypatch.setenv("TFLITE_EDU_STILL", "1")
    html = playground.show("import os\nos.write(1, b'noise\\n')\nx = tf.ones(3)")._repr_html_()
    assert "x float32 [3]" in words(html)
    assert "<button" not in html and "<select" not in html


def test_an_endless_loop_can_be_stopped_and_keeps_its_lines():
    process = PlaygroundProcess(PlaygroundSettings("x = tf.ones(3)\nwhile True:\n    pass"))
    for drawn in process.reports():
        if "x float32 [3]" in words(drawn["html"]):
            process.stop()
    assert "had not finished" in drawn["html"]


def test_the_widget_runs_what_the_browser_sends():
    widget = PlaygroundWidget(PlaygroundSettings("import os; os._exit(3)"))
    widget._thread.join()
    assert "Python ended suddenly" in widget.result["html"]
    settings = {"code": "x = tf.range(4)", "release": "1.15", "compare_with": "nothing"}
    widget._handle_custom_msg({"action": "run", "settings": settings}, [])
    widget._thread.join()
    assert (widget.result["status"], widget.result["settings"]) == ("done", settings)
    assert "x int32 static [4]" in words(widget.result["html"])
    widget.close()
