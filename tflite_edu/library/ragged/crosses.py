"""Feature crosses: for each row, every way to choose one item from each input."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.tensor import Name, Tensor
from tflite_edu.library.ragged.checks import checked, scoped
from tflite_edu.library.ragged.partition import RowPartition, spans
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.structure import as_ragged, as_value, in_rows
from tflite_edu.locale import tr
from tflite_edu.ops.array import ranges
from tflite_edu.ops.array.indexing import gather
from tflite_edu.ops.array.rearranging import repeat
from tflite_edu.ops.array.strings import as_string
from tflite_edu.ops.math.logic import equal
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor
from tflite_edu.ops.strings.hash_functions import DEFAULT_SEED
from tflite_edu.ops.strings.hashing import HASH_TOGETHER
from tflite_edu.ops.strings.joining import join


def _features(value: Any) -> RaggedTensor:
    if isinstance(value, SparseTensor):
        value = RaggedTensor.from_value_rowids(value.values, value.indices[:, 0], value.dense_shape[0])
    x = as_value(value)
    x.shape.assert_has_rank(2)
    if x.dtype is not dtypes.string and not x.dtype.is_integer:
        raise ValueError(
            f"Unexpected dtype for inputs: {x.dtype.name}\n" + tr("Only strings and integers can be crossed.")
        )
    return as_ragged(x, dtypes.int64)


def _combinations(inputs: Sequence[Any]) -> tuple[list[Tensor], RowPartition]:
    """For each input a vector of its item in every combination, and the rows that these fall in."""
    if not isinstance(inputs, list | tuple) or not inputs:
        raise TypeError("Inputs must be a list\n" + tr("Give at least one tensor, in a list."))
    features = [_features(x).with_row_splits_dtype(dtypes.int64) for x in inputs]
    count = features[0].nrows()
    ids = ranges.range(count)
    columns: list[Tensor] = []
    for x in features:
        why = tr("They are crossed row by row.")
        ids = checked(
            ids, equal(x.nrows(), count), "inputs must all have the same batch dimension size.", why
        )
        lengths = gather(x.row_lengths(), ids)
        chosen = gather(x.values, spans(gather(x.row_starts(), ids), lengths))
        columns, ids = [*(repeat(column, lengths) for column in columns), chosen], repeat(ids, lengths)
    return columns, RowPartition.from_ids(ids, count)


@export("ragged.cross", v1=[])
@scoped
def cross(inputs: Sequence[Any], name: Name = None) -> RaggedTensor:
    """For each row, every combination of one item from each input, joined by `_X_`.

    >>> print(tf.ragged.cross([tf.ragged.constant([["a", "b"], []]), [["x"], ["y"]]]))
    <tf.RaggedTensor [[b'a_X_x', b'b_X_x'], []]>
    """
    columns, rows = _combinations(inputs)
    return in_rows(join([as_string(column) for column in columns], "_X_"), rows)


@export("ragged.cross_hashed", v1=[])
@scoped
def cross_hashed(
    inputs: Sequence[Any], num_buckets: int = 0, hash_key: int | None = None, name: Name = None
) -> RaggedTensor:
    """Like `cross`, but each combination becomes a number, which is below `num_buckets` if that is given.

    >>> print(tf.ragged.cross_hashed([tf.ragged.constant([["a", "b"], []]), [["x"], ["y"]]], 100))
    <tf.RaggedTensor [[92, 4], []]>
    """
    columns, rows = _combinations(inputs)
    key = DEFAULT_SEED if hash_key is None else hash_key
    return in_rows(apply(HASH_TOGETHER, *columns, num_buckets=num_buckets or 0, hash_key=key), rows)
