import itertools

import numpy as np
import pytest

from tests.widgets.reading import cells, draw, linked, text, value, values


def table(picture):
    rows = picture.select(".tfx-alignment .tfx-row")[1:]
    return {row.span.get_text(): [int(size.b.get_text()) for size in row.select(".tfx-size")] for row in rows}


def test_same_pads_more_after_than_before():
    picture = draw("convolution", 6, 3, 2, "SAME")
    assert (table(picture)["zeros before"], table(picture)["zeros after"]) == ([0, 0], [1, 1])
    is_zero = np.reshape(["tfx-copy" in cell["class"] for cell in cells(picture, "input")], [7, 7])
    assert is_zero[6].all() and is_zero[:, 6].all() and not is_zero[:6, :6].any()
    assert "The extra one goes after" in text(picture, "steps")


def test_pixels_in_no_window_are_marked():
    picture = draw("convolution", [6, 5], 3, 2)
    marked = np.reshape(["✕" in cell.get_text() for cell in cells(picture, "input")], [6, 5])
    assert marked[5].all() and not marked[:5].any()
    assert "rows: (6 − 3) // 2 + 1 = 2" in text(picture, "steps")


def test_a_large_image_has_only_its_sizes():
    picture = draw("convolution", 9999, 15, 2, "SAME", 3)
    assert table(picture)["output"] == [5000, 5000] and not picture.select(".tfx-cell")


@pytest.mark.tensorflow
@pytest.mark.parametrize("padding", ["VALID", "SAME"])
def test_sizes_padding_windows_and_refusals_are_tensorflows(tensorflow, padding):
    sizes, kernels = [(1, 2), (5, 4)], [(2, 3), (4, 1)]
    for size, kernel, stride, dilation in itertools.product(sizes, kernels, [1, 2, 3], [1, 2]):
        picture = draw("convolution", size, kernel, stride, padding, dilation)

        def convolve(image, filters, stride=stride, dilation=dilation):
            image = np.float32(image)[None, :, :, None]
            return tensorflow.nn.conv2d(image, np.float32(filters), stride, padding, dilations=dilation)[0]

        try:
            shape = convolve(np.ones(size), np.ones([*kernel, 1, 1])).shape[:2]
        except tensorflow.errors.InvalidArgumentError:
            assert "InvalidArgumentError" in text(picture, "error")
            continue
        assert table(picture)["output"] == shape.as_list()
        if not shape.num_elements():
            continue
        pixels = [value(cell) for cell in cells(picture, "input") if "tfx-copy" not in cell["class"]]
        image, weights = np.reshape(pixels, size), np.reshape(values(picture, "kernel"), [*kernel, 1, 1])
        assert values(picture, "output") == np.ravel(convolve(image, weights)).tolist()
        windows = convolve(image, np.eye(weights.size).reshape([*kernel, 1, -1])).numpy()
        lit = [linked(picture, cell) for cell in cells(picture, "output")]
        assert lit == windows.reshape(-1, weights.size).tolist()
