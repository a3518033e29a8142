import json
import re
import subprocess
import sys
from pathlib import Path

import ipywidgets
import numpy as np
import pytest
from bs4 import BeautifulSoup

import tflite_edu
from tests.widgets.reading import cells, linked, opened, text
from tflite_edu import widgets
from tflite_edu.extend import observe
from tflite_edu.widgets.explorers import EXPLORERS, respond
from tflite_edu.widgets.markup import tag


def test_drawing_needs_no_ipywidgets():
    script = """
import sys
import tflite_edu
from tflite_edu import widgets
from tflite_edu.extend import observe
assert "ipywidgets" not in sys.modules
sys.modules["anywidget"] = None  # As where it is not installed.
assert "tfx-verdict" in widgets.clipping()._repr_html_()
assert "ipywidgets" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("name", EXPLORERS)
def test_an_explorer_is_a_widget_that_also_has_a_still_form(name):
    widget = opened(name)
    assert isinstance(widget, ipywidgets.DOMWidget) and "<input" in widget.answer["html"]
    bundle, _ = widget._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    still = BeautifulSoup(bundle["text/html"], "html.parser").select_one("[data-explorer]")
    assert not still.select("input, button")
    assert respond(still["data-explorer"], json.loads(still["data-state"]), {})[1] == widget.answer["html"]


@pytest.mark.parametrize("release", ["0.12", "1.8", "2.21"])
@pytest.mark.parametrize("name", EXPLORERS)
def test_an_explorer_neither_sees_nor_touches_the_learners_state(name, release):
    expected = opened(name).answer
    with tflite_edu.release(release) as tf, tf.Graph().as_default() as graph:
        version = tf.__version__
        assert opened(name).answer == expected
        assert graph.get_operations() == []
        assert tf.constant(1).graph is graph and tf.__version__ == version


@pytest.mark.parametrize("name", EXPLORERS)
def test_each_example_is_accepted_and_draws_something_new(name):
    state = opened(name).state
    buttons = BeautifulSoup(respond(name, state, {})[1], "html.parser").select("[aria-label=Examples] button")
    assert len(buttons) >= len(EXPLORERS[name].examples)
    answers = [respond(name, state, json.loads(button["data-changes"]))[1] for button in buttons]
    assert len(set(answers)) == len(answers)
    assert not any(text(BeautifulSoup(html, "html.parser"), "problem") for html in answers)


def test_the_page_and_python_both_change_the_state():
    widget = widgets.clipping(release="1.7", bounds="row")
    widget.request = {"id": "first", "changes": {"release": "1.8"}}
    assert widget.answer["id"] == "first" and "InvalidArgumentError" in widget.answer["html"]
    widget.state = {"bounds": "full"}
    assert widget.state == {"release": "1.8", "bounds": "full", "low": -3, "high": 4}
    assert "InvalidArgumentError" not in widget.answer["html"]


@pytest.mark.parametrize(
    "shape", ["[2, 3]", "(2,3,)", " 2 3 ", "2x3", "（2，3）", (2, 3), np.array([2, 3])], ids=ascii
)
def test_a_shape_may_be_written_in_many_ways(shape):
    assert widgets.broadcasting(a=shape).state["a"] == [2, 3]


def test_a_tensors_own_shape_is_accepted():
    assert widgets.broadcasting(a=tflite_edu.zeros([2, 3]).shape).state["a"] == [2, 3]


@pytest.mark.parametrize(
    "name, arguments, reason",
    [
        ("broadcasting", {"a": [None, 2]}, "whole numbers"),
        ("broadcasting", {"a": [2.5]}, "whole numbers"),
        ("broadcasting", {"a": [True]}, "whole numbers"),
        ("broadcasting", {"a": 3}, "whole numbers"),
        ("broadcasting", {"b": [-1]}, "0 or more"),
        ("broadcasting", {"b": [1] * 7}, "at most 6 axes"),
        ("broadcasting", {"b": [0, 10**30]}, "at most 1,000,000,000 elements"),
        ("clipping", {"release": 1.8}, "choose one of '1.6'"),
        ("clipping", {"bounds": "rows"}, "choose one of 'scalar'"),
        ("clipping", {"low": 10}, "from -9 to 9"),
        ("clipping", {"high": float("nan")}, "from -9 to 9"),
        ("reductions", {"op": "sum"}, "choose one of 'reduce_sum'"),
        ("reductions", {"axis": 0.5}, "whole numbers"),
        ("reductions", {"axis": True}, "whole numbers"),
        ("reductions", {"keepdims": "yes"}, "True or False"),
        ("segments", {"ids": None}, "whole numbers"),
        ("segments", {"ids": [0] * 11}, "at most 10 numbers"),
        ("segments", {"ids": range(10**12)}, "at most 10 numbers"),
        ("broadcasting", {"a": range(10**12)}, "at most 6 axes"),
        ("segments", {"ids": [10**9]}, "from -9 to 9"),
        ("matmul", {"equation": 3}, "it is text"),
        ("matmul", {"b": None}, "only an equation with one operand"),
        ("reshaping", {"new_shape": [None, 2]}, "whole numbers"),
        ("convolution", {"size": 0}, "each 1 or more"),
        ("convolution", {"size": [1, 5, 5, 1]}, "at most 2 numbers"),
        ("convolution", {"kernel": 10**6}, "to 15"),
        ("convolution", {"padding": "same"}, "choose one of 'VALID'"),
        ("convolution", {"strides": 0}, "from 1 to 4"),
        ("gradient_tape", {"function": "chain"}, "choose one of 'a chain'"),
        ("gradient_tape", {"function": tflite_edu.constant(1.0)}, "choose one of 'a chain'"),
        ("gradient_tape", {"watch": True}, "no other arguments"),
        ("function_tracing", {"function": "loop"}, "choose one of 'print'"),
        ("function_tracing", {"function": abs, "calls": [1]}, "needs a tf.function"),
        ("function_tracing", {"calls": [1, 2]}, "a list of texts"),
        ("function_tracing", {"calls": ["1"] * 13}, "at most 12 calls"),
        ("function_tracing", {"options": "relaxed"}, "choose one of 'default'"),
    ],
)
def test_absurd_arguments_are_refused(name, arguments, reason):
    with pytest.raises(ValueError, match=reason):
        getattr(widgets, name)(**arguments)


def test_a_refused_change_keeps_the_picture_and_stays_text():
    state = {"a": [2], "b": [2]}
    after, html = respond("broadcasting", state, {"a": "<img src=x>"})
    picture = BeautifulSoup(html, "html.parser")
    assert after == state and "broadcast to [2]" in text(picture, "verdict")
    assert "<img src=x>" in text(picture, "problem") and not picture.img


def test_markup_escapes_text_and_attributes():
    html = tag("p.a", "<", [tag("b", 0), None], data_says='"', hidden=False)
    assert html == '<p class="tfx-a" data-says="&#34;">&lt;<b>0</b></p>'


def test_the_manuals_example_draws():
    manual = (Path(__file__).parents[2] / "docs" / "explorers.md").read_text(encoding="utf-8")
    namespace = {}
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[-1], namespace)
    picture = BeautifulSoup(namespace["EXPLORER"].live({"axis": 1}), "html.parser")
    assert [linked(picture, cell) for cell in cells(picture, "sums")] == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.filterwarnings("error")
def test_an_explorer_does_not_meet_the_notebooks_device_or_observers():
    with tflite_edu.device("/gpu:7"), observe() as events:
        inside = widgets.clipping(release="1.8")._repr_mimebundle_()[0]["text/html"]
    assert not events and inside == widgets.clipping(release="1.8")._repr_mimebundle_()[0]["text/html"]
