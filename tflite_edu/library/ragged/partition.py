"""How a list of values is cut into rows. These all describe [[a, b], [], [c]]:

    row_splits [0, 2, 2, 3]    row_lengths [2, 0, 1]    value_rowids [0, 0, 2]

Only the splits are stored.
"""

import reprlib
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Size
from tflite_edu.core.values.dtypes import INDICES, DType
from tflite_edu.core.values.tensor import Tensor, TensorLike
from tflite_edu.library.ragged.checks import checked, known
from tflite_edu.locale import tr
from tflite_edu.ops.array import ranges
from tflite_edu.ops.array.creation import ones_like
from tflite_edu.ops.array.joining import concat
from tflite_edu.ops.array.measuring import shape
from tflite_edu.ops.array.rearranging import repeat
from tflite_edu.ops.math.arithmetic import minimum
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.logic import equal
from tflite_edu.ops.math.reductions import reduce_all, reduce_max, reduce_sum
from tflite_edu.ops.math.scans import cumsum
from tflite_edu.ops.math.segments import unsorted_segment_sum

Count = Any  # A Python int if it is known while the graph is built, or else a scalar tensor.


def size_of(x: Tensor, axis: int, dtype: DType) -> Count:
    static = None if x._dims is None else x._dims[axis]
    return shape(x, dtype)[axis] if static is None else static


def as_indices(value: TensorLike, what: str, hint: DType = dtypes.int64, rank: int = 1) -> Tensor:
    tensor = convert_to_tensor(value, dtype_hint=None if hasattr(value, "dtype") else hint, name=what)
    if tensor.dtype not in INDICES:
        raise ValueError(
            f"{what} must have dtype int32 or int64\n" + tr("It is {}. Use tf.cast.", tensor.dtype.name)
        )
    if tensor.shape.rank not in (rank, None):
        wanted = tr("a list of numbers") if rank else tr("one number")
        raise ValueError(
            f"Shape {tensor.shape} must have rank {rank}\n" + tr("`{}` must be {}.", what, wanted)
        )
    tensor.set_shape([None] * rank)
    return tensor


def spans(starts: Tensor, lengths: Tensor, step: TensorLike = 1) -> Tensor:
    """`lengths[i]` numbers that count on from `starts[i]`, for each i, all in one vector."""
    return repeat(starts, lengths) + RowPartition.from_lengths(lengths).columns() * step


def largest(numbers: Tensor, at_least: int = 0) -> Tensor:
    return reduce_max(concat([numbers, [at_least]], 0))


@dataclass(frozen=True, eq=False)
class RowPartition:
    splits: Tensor
    uniform: Count = None  # The length of every row, if the axis is not ragged.

    @staticmethod
    def from_lengths(lengths: Tensor, uniform: Count = None) -> "RowPartition":
        return RowPartition(concat([[0], cumsum(lengths)], 0), uniform)

    @staticmethod
    def from_ids(ids: Tensor, count: Count = None) -> "RowPartition":
        count = largest(ids, -1) + 1 if count is None else count
        return RowPartition.from_lengths(unsorted_segment_sum(ones_like(ids), ids, count))

    @staticmethod
    def evenly(count: Count, length: Count, dtype: DType) -> "RowPartition":
        return RowPartition(ranges.range(count + 1, dtype=dtype) * length, known(length))

    @property
    def dtype(self) -> DType:
        return self.splits.dtype

    @property
    def static_count(self) -> Size:
        size = self.splits._dims[0] if self.splits._dims else None
        return None if size is None else size - 1

    @property
    def static_length(self) -> Size:
        return self.uniform if isinstance(self.uniform, int) else None

    def count(self) -> Count:
        return size_of(self.splits, 0, self.dtype) - 1

    def starts(self) -> Tensor:
        return self.splits[:-1]

    def lengths(self) -> Tensor:
        return self.splits[1:] - self.splits[:-1]

    def longest(self) -> Count:
        return largest(self.lengths()) if self.uniform is None else self.uniform

    def ids(self) -> Tensor:
        """For each value, the row that it is in."""
        return repeat(ranges.range(self.count(), dtype=self.dtype), self.lengths())

    def columns(self) -> Tensor:
        """For each value, its place in its row."""
        lengths = self.lengths()
        return ranges.range(reduce_sum(lengths)) - repeat(self.starts(), lengths)

    def with_dtype(self, dtype: DType) -> "RowPartition":
        uniform = cast(self.uniform, dtype) if isinstance(self.uniform, Tensor) else self.uniform
        return RowPartition(cast(self.splits, dtype), uniform)

    def requiring(self, condition: TensorLike, phrase: str, why: str) -> "RowPartition":
        return RowPartition(checked(self.splits, condition, phrase, why), self.uniform)

    def merged(self, other: "RowPartition", why: str) -> "RowPartition":
        """One partition for two that have to be equal."""
        if other.splits is self.splits:
            return self
        check_same_dtype(self.dtype, other.dtype)
        mine, theirs = (convert_to_tensor(each.count(), self.dtype) for each in (self, other))
        shared = minimum(mine, theirs) + 1
        same = equal(mine, theirs) & reduce_all(equal(self.splits[:shared], other.splits[:shared]))
        if known(same) is False:
            why = tr("{} The rows have the lengths {} and {}.", why, self._described(), other._described())
        splits = other.splits if self.static_count is None else self.splits
        uniform = other.uniform if self.static_length is None and other.uniform is not None else self.uniform
        return RowPartition(splits, uniform).requiring(same, "Condition x == y did not hold.", why)

    def _described(self) -> str:
        splits = known(self.splits)
        is_known = isinstance(splits, list)
        return reprlib.repr([limit - start for start, limit in pairwise(splits)]) if is_known else "?"


def check_same_dtype(*found: DType) -> None:
    if len(set(found)) > 1:
        raise ValueError(
            "Input RaggedTensors have mismatched row_splits dtypes; use "
            "RaggedTensor.with_row_splits_dtype() to convert them to compatible dtypes.\n"
            + tr("One counts its rows in int32, and another in int64.")
        )
