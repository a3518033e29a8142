import numpy as np
import pytest

from tests.widgets.reading import cells, draw, linked, text, value
from tflite_edu.widgets.explorers.clipping import MATRIX, OFFSETS, RELEASES


@pytest.mark.parametrize("bounds", OFFSETS)
@pytest.mark.parametrize("release", RELEASES)
def test_only_1_8_refuses_to_broadcast(release, bounds):
    picture = draw("clipping", release=release, bounds=bounds, low=-2, high=3)
    broadcasts = bounds in ("row", "column")
    refusing = [chip.get_text().split()[1] for chip in picture.select(".tfx-chip:has(.tfx-no)")]
    assert refusing == (["1.8"] if broadcasts else [])
    if release == "1.8" and broadcasts:
        assert "InvalidArgumentError" in text(picture, "error")
        assert "same shape as input, or a scalar" in text(picture, "error")
        assert ".py" not in text(picture, "error") and "MATRIX" not in text(picture, "error")
        assert not cells(picture, "result") and not picture.select(".tfx-dot")
        return
    lower, upper = np.add(OFFSETS[bounds], -2), np.add(OFFSETS[bounds], 3)
    results = cells(picture, "result")
    assert [value(cell) for cell in results] == np.clip(MATRIX, lower, upper).ravel().tolist()
    assert [linked(picture, cell) for cell in results] == list(map(list, np.broadcast(MATRIX, lower, upper)))


def test_changed_elements_are_marked_and_counted():
    picture = draw("clipping", release="2.21", bounds="scalar", low=-5, high=8)
    marked = [cell.get_text() for cell in cells(picture, "result") if cell.select(".tfx-mark")]
    assert marked == ["-5▲", "8▼", "-5▲"]
    assert "moves 2 of the 12 elements up and 1 down." in text(picture, "verdict")


def test_each_elements_dot_lies_on_its_curve():
    picture = draw("clipping", release="1.9", bounds="full", low=-4, high=2)
    for cell in cells(picture, "result"):
        dot, _, curve = (picture.svg.find(attrs={"data-key": key}) for key in cell["data-links"].split())
        assert dot["d"][1:].split("m")[0].replace(" ", ",") in curve["points"].split()


def test_crossed_bounds_are_pointed_out():
    picture = draw("clipping", release="2.21", bounds="scalar", low=7, high=2)
    assert {value(cell) for cell in cells(picture, "result")} == {7}
    assert "lower bound is above the upper" in text(picture, "verdict")
