import math

import numpy as np
import pytest

from tests.widgets.reading import cells, draw, linked, text, value, values


@pytest.mark.parametrize(
    "a, b, arguments, equation",
    [
        ([2, 3], [3, 2], {}, "ij,jk->ik"),
        ([3, 2], [4, 3], {"transpose_a": True, "transpose_b": True}, "ji,kj->ik"),
        ([2, 1, 2, 3], [2, 3, 1], {}, "...ij,...jk->...ik"),
        *(([3], [3], {"equation": each}, each) for each in ["i,i->", "i,j->ji", "j,i", "i,i->i"]),
        *(([2, 2], None, {"equation": each}, each) for each in ["ii", "ii->i", "ij->ji", "...j->..."]),
    ],
    ids=str,
)
def test_each_result_is_the_sum_of_the_products_written_for_it(a, b, arguments, equation):
    picture = draw("matmul", a, b, **arguments)
    operands = [np.reshape(values(picture, name), shape) for name, shape in zip("ab", (a, b)) if shape]
    expected = np.einsum(equation, *operands)
    assert f"into {list(expected.shape)}." in text(picture, "verdict")
    assert values(picture, "result") == expected.ravel().tolist()
    for cell in cells(picture, "result"):
        products = [
            list(map(int, term.split("×"))) for term in cell["data-says"].split(" = ")[1].split(" + ")
        ]
        assert sum(map(math.prod, products)) == value(cell)
        assert sorted(linked(picture, cell)) == sorted(np.ravel(products))


def test_a_clash_is_shown_on_its_axis():
    picture = draw("matmul", [2, 3], [4, 5])
    assert [size.get_text() for size in picture.select(".tfx-clash")] == ["3≠ 4", "4≠ 3"]
    assert "Matrix size-incompatible" in text(picture, "error")


@pytest.mark.parametrize("equation", ["ij,", "ij,jk,kl", "ij,jk->z", "ijk,jk", "<b>", "i-"])
def test_a_half_typed_equation_shows_the_engines_error(equation):
    picture = draw("matmul", equation=equation)
    assert equation in text(picture, "verdict") and "Error: " in text(picture, "error")


def test_large_shapes_are_summarised():
    picture = draw("matmul", [64, 512, 768], [768, 3072])
    assert "into [64, 512, 3072]." in text(picture, "verdict") and not picture.select(".tfx-cell")
