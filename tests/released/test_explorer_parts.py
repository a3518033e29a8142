"""What the docs of 1d93870 offer to the author of an explorer is still there."""

import importlib

import numpy as np
import pytest

from tflite_edu.widgets.grids import Cell, grid
from tflite_edu.widgets.markup import tag

DOCUMENTED = {
    "controls": "Choice Menu Switch Slider Field NumbersField AxisField ShapeField",
    "explorer": "Explorer",
    "explorers": "respond",
    "formulas": "formula",
    "grids": "Cell grid",
    "markup": "tag",
    "parts": "verdict error_box readout legend axis_table side_by_side",
    "plots": "Axes",
    "trials": "attempt",
}


@pytest.mark.parametrize("module", DOCUMENTED)
def test_the_names_are_in_their_modules(module):
    found = vars(importlib.import_module(f"tflite_edu.widgets.{module}"))
    assert [name for name in DOCUMENTED[module].split() if not callable(found.get(name))] == []


def test_a_tag_is_a_string_that_can_hold_text_and_a_grid():
    look = Cell(key="k", copy=True, mark="!", says="<", links=["a", "b"], lit=True)
    html = tag("div.mine", "<", grid("x", np.array([7]), lambda index: look, tone="first", note="n"))
    assert isinstance(html, str) and html.startswith(
        '<div class="tfx-mine">&lt;<div class="tfx-tensor tfx-first"'
    )
    assert (
        'class="tfx-cell tfx-copy tfx-lit" role="cell" data-key="k" data-says="&lt;" data-links="a b">7'
        in html
    )
