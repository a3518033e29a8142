"""`RaggedTensor.from_row_splits` and its like: each reads one description of the rows, and checks it."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library import ragged
from tflite_edu.library.ragged.checks import checked, known, scoped
from tflite_edu.library.ragged.partition import Count, RowPartition, as_indices, largest
from tflite_edu.locale import tr
from tflite_edu.ops.array.joining import concat
from tflite_edu.ops.math.arithmetic import maximum
from tflite_edu.ops.math.logic import equal


def _read(values: Any, numbers: TensorLike, what: str, rank: int = 1) -> tuple[Any, Tensor, Count]:
    """The values, the numbers that describe the rows, and how many values there are."""
    values = ragged.structure.as_value(values)
    numbers = as_indices(numbers, what, ragged.structure.splits_dtype(values), rank)
    if values.shape.rank == 0:
        raise ValueError(
            "Shape () must have rank at least 1\n" + tr("`values` must be a list, to be cut into rows.")
        )
    if not isinstance(values, Tensor) and values.row_splits.dtype is not numbers.dtype:
        raise ValueError(
            f"`{what}` must have same dtype as the row_splits of `values`.\n"
            + tr("They are {} and {}. Use tf.cast.", numbers.dtype.name, values.row_splits.dtype.name)
        )
    return values, numbers, ragged.structure.row_count(values, numbers.dtype)


def _phrase(what: str) -> str:
    return f"Arguments to from_{what} do not form a valid RaggedTensor"


def _built(values: Any, rows: RowPartition, count: Count, what: str, validate: bool) -> Any:
    if validate:
        fits = equal(rows.splits[0], 0) & equal(rows.splits[-1], count)
        there_are = tr("all {} values", count) if isinstance(count, int) else tr("all the values")
        rows = rows.requiring(
            fits, _phrase(what), tr("The rows must start at 0, and together hold {}.", there_are)
        )
        why = tr(
            "A row would have a negative length. Positions must not decrease, and lengths not be negative."
        )
        rows = rows.requiring(rows.lengths() >= 0, _phrase(what), why)
    return ragged.structure.in_rows(values, rows)


def _from_nested(factory: Any, values: Any, what: str, *nested: Sequence[Any], validate: bool) -> Any:
    if any(isinstance(each, Tensor) for each in nested):
        raise TypeError(
            f"Argument `{what}` must be a list of Tensors.\n" + tr("Give one for each ragged axis.")
        )
    values = ragged.structure.as_value(values)
    for arguments in reversed(list(zip(*nested))):
        values = factory(values, *arguments, validate=validate)
    return values


class RaggedFactories:
    @classmethod
    @scoped
    def from_row_splits(
        cls, values: Any, row_splits: TensorLike, name: Name = None, validate: bool = True
    ) -> Any:
        """Row i is `values[row_splits[i] : row_splits[i + 1]]`."""
        values, splits, count = _read(values, row_splits, "row_splits")
        if splits._dims == (0,):
            raise ValueError("row_splits tensor may not be empty.\n" + tr("With no rows, it is [0]."))
        return _built(values, RowPartition(splits), count, "row_splits", validate)

    @classmethod
    @scoped
    def from_row_lengths(
        cls, values: Any, row_lengths: TensorLike, name: Name = None, validate: bool = True
    ) -> Any:
        """Row i takes the next `row_lengths[i]` values."""
        values, lengths, count = _read(values, row_lengths, "row_lengths")
        return _built(values, RowPartition.from_lengths(lengths), count, "row_lengths", validate)

    @classmethod
    @scoped
    def from_row_starts(
        cls, values: Any, row_starts: TensorLike, name: Name = None, validate: bool = True
    ) -> Any:
        """Row i begins at `values[row_starts[i]]`."""
        values, starts, count = _read(values, row_starts, "row_starts")
        return _built(values, RowPartition(concat([starts, [count]], 0)), count, "row_starts", validate)

    @classmethod
    @scoped
    def from_row_limits(
        cls, values: Any, row_limits: TensorLike, name: Name = None, validate: bool = True
    ) -> Any:
        """Row i ends just before `values[row_limits[i]]`."""
        values, limits, count = _read(values, row_limits, "row_limits")
        return _built(values, RowPartition(concat([[0], limits], 0)), count, "row_limits", validate)

    @classmethod
    @scoped
    def from_value_rowids(
        cls,
        values: Any,
        value_rowids: TensorLike,
        nrows: TensorLike = None,
        name: Name = None,
        validate: bool = True,
    ) -> Any:
        """`values[i]` is in row `value_rowids[i]`. `nrows` can add empty rows at the end."""
        values, ids, count = _read(values, value_rowids, "value_rowids")
        values.shape[:1].assert_is_compatible_with(ids.shape)
        if nrows is not None:
            nrows = as_indices(nrows, "nrows", ids.dtype, rank=0)
            given, last = known(nrows), known(largest(ids, -1))
            if isinstance(given, int) and isinstance(last, int) and given <= last:
                raise ValueError(
                    f"Expected nrows >= value_rowids[-1] + 1; got nrows={given}, "
                    f"value_rowids[-1]={last}\n" + tr("Rows count from 0, and each value's row must exist.")
                )
        if validate:
            in_order = ids >= concat([[0], ids], 0)[:-1]
            ids = checked(
                ids, in_order, _phrase("value_rowids"), tr("The ids must be sorted, and not negative.")
            )
        return _built(values, RowPartition.from_ids(ids, nrows), count, "value_rowids", validate)

    @classmethod
    @scoped
    def from_uniform_row_length(
        cls,
        values: Any,
        uniform_row_length: TensorLike,
        nrows: TensorLike = None,
        validate: bool = True,
        name: Name = None,
    ) -> Any:
        """Every row takes as many values, so the new axis is not ragged."""
        values, length, count = _read(values, uniform_row_length, "uniform_row_length", rank=0)
        nrows = convert_to_tensor(count // maximum(length, 1) if nrows is None else nrows, length.dtype)
        sizes = known(length), known(nrows), count
        if all(isinstance(size, int) for size in sizes) and (sizes[0] * sizes[1] != count or min(sizes) < 0):
            raise ValueError(
                "uniform_row_length={} times nrows={} must equal nvals={}\n".format(*sizes)
                + tr("Every value must be in a row, and every row must be full.")
            )
        rows = RowPartition.evenly(nrows, length, length.dtype)
        return _built(values, rows, count, "uniform_row_length", validate)

    @classmethod
    @scoped
    def from_nested_row_splits(
        cls, flat_values: Any, nested_row_splits: Sequence[Any], name: Name = None, validate: bool = True
    ) -> Any:
        """`from_row_splits` for several axes, the outermost first."""
        what = "nested_row_splits"
        return _from_nested(cls.from_row_splits, flat_values, what, nested_row_splits, validate=validate)

    @classmethod
    @scoped
    def from_nested_row_lengths(
        cls, flat_values: Any, nested_row_lengths: Sequence[Any], name: Name = None, validate: bool = True
    ) -> Any:
        """`from_row_lengths` for several axes, the outermost first."""
        what = "nested_row_lengths"
        return _from_nested(cls.from_row_lengths, flat_values, what, nested_row_lengths, validate=validate)

    @classmethod
    @scoped
    def from_nested_value_rowids(
        cls,
        flat_values: Any,
        nested_value_rowids: Sequence[Any],
        nested_nrows: Sequence[Any] | None = None,
        name: Name = None,
        validate: bool = True,
    ) -> Any:
        """`from_value_rowids` for several axes, the outermost first."""
        counts = [None] * len(nested_value_rowids) if nested_nrows is None else nested_nrows
        if len(counts) != len(nested_value_rowids):
            raise ValueError(
                "Argument `nested_nrows` must have the same length as argument "
                "`nested_value_rowids`.\n" + tr("Give one of each for every ragged axis.")
            )
        nested = nested_value_rowids, counts
        return _from_nested(
            cls.from_value_rowids, flat_values, "nested_value_rowids", *nested, validate=validate
        )

    @classmethod
    @scoped
    def from_tensor(
        cls,
        tensor: TensorLike,
        lengths: Any = None,
        padding: TensorLike = None,
        ragged_rank: int = 1,
        name: Name = None,
        row_splits_dtype: Any = dtypes.int64,
    ) -> Any:
        """The rows of a plain tensor, cut to `lengths`, or without the `padding` at their ends."""
        dtype = dtypes.base(row_splits_dtype)
        return ragged.conversions.from_tensor(convert_to_tensor(tensor), lengths, padding, ragged_rank, dtype)

    @classmethod
    @scoped
    def from_sparse(cls, st_input: Any, name: Name = None, row_splits_dtype: Any = dtypes.int64) -> Any:
        """The rows of a sparse matrix, whose values must stand at the left with no gaps."""
        return ragged.conversions.from_sparse(st_input, dtypes.base(row_splits_dtype))
