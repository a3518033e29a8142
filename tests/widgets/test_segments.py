import numpy as np
import pytest

from tests.widgets.reading import cells, draw, linked, text, value, values


@pytest.mark.parametrize("kind, ids", [("", [0, 0, 1, 2, 2]), ("unsorted_", [2, 0, -1, 1, 0])])
@pytest.mark.parametrize("how", ["sum", "prod", "mean", "max", "min"])
def test_a_result_combines_the_rows_with_its_id(how, kind, ids):
    picture = draw("segments", f"{kind}segment_{how}", ids, 3)
    data = np.reshape(values(picture, "data"), [5, 2])
    for (segment, column), cell in zip(np.ndindex(3, 2), cells(picture, "result"), strict=True):
        members = data[np.equal(ids, segment), column].tolist()
        assert linked(picture, cell) == [segment] * len(members) + members
        assert value(cell) == getattr(np, how)(members)


def test_empty_segments_and_dropped_rows_are_marked():
    picture = draw("segments", "unsorted_segment_prod", [-1, 1], 2)
    assert [cell.get_text() for cell in cells(picture, "ids")] == ["-1✕", "1"]
    assert [cell.get_text() for cell in cells(picture, "result")] == ["1∅", "1∅", "8", "6"]
    assert "1, which this op gives for the product of nothing" in text(picture, "says")


@pytest.mark.parametrize(
    "op, ids, phrase",
    [("segment_sum", [1, 0], "not increasing"), ("unsorted_segment_sum", [4], "out of range [0, 4)")],
)
def test_bad_ids_show_the_engines_error(op, ids, phrase):
    assert phrase in text(draw("segments", op, ids), "error")
