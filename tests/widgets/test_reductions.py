import numpy as np
import pytest

from tests.widgets.reading import cells, draw, linked, text, value, values


@pytest.mark.parametrize("keepdims", [False, True])
@pytest.mark.parametrize("axis", [0, -1, [0, 2], [], None], ids=str)
@pytest.mark.parametrize("how", ["sum", "prod", "mean", "max", "min"])
def test_a_reduction_combines_the_cells_that_it_lights(how, axis, keepdims):
    picture = draw("reductions", f"reduce_{how}", [2, 2, 3], axis, keepdims)
    reduce, x = getattr(np, how), np.reshape(values(picture, "x"), [2, 2, 3])
    expected = reduce(x, tuple(axis) if isinstance(axis, list) else axis, keepdims=keepdims)
    assert f"into {list(expected.shape)}." in text(picture, "verdict")
    assert values(picture, "result") == pytest.approx(expected.ravel(), rel=1e-3)
    for cell in cells(picture, "result"):
        assert len(linked(picture, cell)) == x.size // expected.size
        assert reduce(linked(picture, cell)) == pytest.approx(value(cell), rel=1e-3)


@pytest.mark.parametrize(
    "exclusive, reverse, lit",
    [
        (False, False, [[3], [3, 1], [3, 1, 8]]),
        (True, False, [[], [3], [3, 1]]),
        (False, True, [[3, 1, 8], [1, 8], [8]]),
        (True, True, [[1, 8], [8], []]),
    ],
)
def test_a_scan_lights_what_it_has_passed(exclusive, reverse, lit):
    picture = draw("reductions", "cumprod", [3], None, keepdims=True, exclusive=exclusive, reverse=reverse)
    results = cells(picture, "result")
    assert [linked(picture, cell) if cell.has_attr("data-links") else [] for cell in results] == lit
    assert values(picture, "result") == [np.prod(each) for each in lit]
    assert [box["name"] for box in picture.select("[type=checkbox]")] == ["exclusive", "reverse"]


def test_argmax_gives_positions():
    assert text(draw("reductions", "argmax", [2, 3], 1), "says") == "result[0] = argmax(3, 1, 8) = 2"


@pytest.mark.parametrize("op, axis", [("reduce_sum", 2), ("cumsum", [0, 1]), ("argmax", -3)])
@pytest.mark.parametrize("shape", [[2, 3], [2000, 3000]], ids=str)
def test_a_bad_axis_shows_the_engines_error(shape, op, axis):
    picture = draw("reductions", op, shape, axis)
    assert "fails" in text(picture, "verdict") and "Error: " in text(picture, "error")


def test_a_large_shape_is_summarised():
    picture = draw("reductions", "reduce_mean", [32, 224, 224, 3], [1, 2])
    assert "into [32, 3]." in text(picture, "verdict") and not picture.select(".tfx-cell")
    assert [size.get_text() for size in picture.select(".tfx-result .tfx-size")] == [
        "32",
        "gone",
        "gone",
        "3",
    ]
