"""Geometry on a grid of samples. Positions are (column, row), and may fall between samples."""

import numpy as np

_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])  # Once round a square.


def zero_crossings(values: np.ndarray) -> np.ndarray:
    """Short lines along which the values pass 0, of shape (count, 2, 2). The method is "marching squares"."""
    corners = np.stack([values[:-1, :-1], values[:-1, 1:], values[1:, 1:], values[1:, :-1]], -1)
    following = np.roll(corners, -1, -1)
    crosses = ((corners > 0) != (following > 0)) & np.isfinite(corners).all(-1, keepdims=True)
    # A square has two or four such sides, so neighbours in this list belong together.
    rows, columns, sides = np.nonzero(crosses)
    shares = corners[crosses] / (corners[crosses] - following[crosses])
    start, end = _CORNERS[sides], _CORNERS[(sides + 1) % 4]
    return (np.stack([columns, rows], -1) + start + shares[:, None] * (end - start)).reshape(-1, 2, 2)


def runs(mask: np.ndarray) -> np.ndarray:
    """For each unbroken run of True along a row: its row, its first column and its length."""
    changes = np.diff(np.pad(mask, [(0, 0), (1, 1)]).astype(np.int8))
    starts, ends = np.argwhere(changes == 1), np.argwhere(changes == -1)
    return np.column_stack([starts, ends[:, 1] - starts[:, 1]])


def deepest(mask: np.ndarray) -> tuple[int, int]:
    """The column and row of a True that is as far as can be from every False and from the edge."""
    while True:
        padded = np.pad(mask, 1)
        inner = mask & padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
        if not inner.any():
            row, column = np.argwhere(mask)[mask.sum() // 2]
            return int(column), int(row)
        mask = inner
