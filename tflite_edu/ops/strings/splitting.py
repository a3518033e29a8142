"""Ops that make any number of pieces of each string.

A kernel gives plain arrays, so these give all the pieces in one vector, and the count for each string.
library/ragged/text.py makes ragged tensors of them.
"""

import struct
from collections.abc import Iterator, Sequence
from typing import Any

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.primitives.op import DATA, INDEX, NO_GRADIENT, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import STRING
from tflite_edu.ops.strings.kernels import flat_rows, rows_of


def _split_shapes(x: Dims, separator: Dims, **_attrs: object) -> list[Dims]:
    dims.with_rank(separator, 0, "sep", "sep must be a scalar")
    return [(None,), dims.with_rank(x, 1, "input", f"input must be a vector, got shape: {dims.show(x)}")]


def _pieces_and_counts(_dtype: object, **_attrs: object) -> list[dtypes.DType]:
    return [dtypes.string, dtypes.int64]


def _splitter(type: str, split: Any) -> Op:
    def kernel(xp: ArrayModule, x: Array, separator: Array, **attrs: Any) -> list[Array]:
        return flat_rows([split(text, separator.item(), **attrs) for text in x])

    return Op(
        type, kernel, {"input": DATA, "sep": DATA}, STRING, _split_shapes, _pieces_and_counts, NO_GRADIENT
    )


def _split(text: bytes, separator: bytes, maxsplit: int) -> list[bytes]:
    """As Python's `split`, but TensorFlow keeps what is left after `maxsplit`, even if it is blank."""
    pieces = text.split(separator or None, maxsplit)
    if not separator and len(pieces) == maxsplit > 0:
        return [*pieces, b""]
    return pieces if maxsplit else [text]


def _split_at_any(text: bytes, separators: bytes, skip_empty: bool) -> list[bytes]:
    """1.x's way: each byte of `separators` is one. With none, every byte is a piece."""
    if not (separators and text):
        return list(struct.unpack(f"{len(text)}c", text))
    first = separators[:1]
    pieces = text.translate(bytes.maketrans(separators, first * len(separators))).split(first)
    return [piece for piece in pieces if piece or not skip_empty]


SPLIT = _splitter("StringSplitV2", _split)
SPLIT_AT_ANY = _splitter("StringSplit", _split_at_any)


def _ngrams(
    xp: ArrayModule,
    words: Array,
    counts: Array,
    separator: bytes,
    widths: Sequence[int],
    pads: Sequence[bytes],
    pad_width: int | None,
    keep_short: bool,
) -> list[Array]:
    def padded(row: list[bytes], count: int) -> list[bytes]:
        return [pads[0]] * count + row + [pads[1]] * count if pads else row

    def windows(row: list[bytes]) -> Iterator[list[bytes]]:
        for width in widths:
            line = padded(row, min(pad_width or width, width - 1))
            yield from (line[start : start + width] for start in range(len(line) - width + 1))

    rows = []
    for row in rows_of(words, counts):
        found = list(windows(row)) or ([padded(row, pad_width or 0)] if keep_short and row else [])
        rows.append([separator.join(window) for window in found] if words.size else [])
    return flat_rows(rows)


NGRAMS = Op(
    "StringNGrams",
    _ngrams,
    {"data": DATA, "counts": INDEX},
    STRING,
    lambda words, counts, **_: [(None,), counts],
    _pieces_and_counts,
    NO_GRADIENT,
)
