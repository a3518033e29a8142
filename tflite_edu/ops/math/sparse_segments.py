"""Reducing some of a tensor's rows by sorted segment. Despite their names, these take no sparse tensor."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, INDEX, Op
from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import FLOATS, REALS, DTypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, indexing, measuring, ranges
from tflite_edu.ops.math import segments


def _picked_shape(data: Dims, indices: Dims, ids: Dims) -> Dims:
    """A row for each id up to the largest, so their number is never known early. The other axes stay."""
    phrase = "segment_ids and indices should have same size."
    dims.merge(dims.with_rank(indices, 1, "indices"), ids, tr("Each picked row needs one id."), phrase)
    return segments.sorted_shape(data, ids)


def _picked(type: str, accepted: DTypes, power: float) -> Op:
    """Gather rows, sum them by sorted segment, and divide by the segment's size raised to `power`."""

    def kernel(xp: ArrayModule, data: Array, indices: Array, ids: Array) -> Array:
        indexing.row_numbers(xp, indices[:, None], data.shape)  # Checks them, even if the rows are empty.
        totals = segments.SEGMENT_SUM.kernel(
            xp, indexing.GATHER.kernel(xp, data, indices, 0, batch_dims=0), ids
        )
        if power:
            sizes = xp.maximum(segments.segment_sizes(xp, data, ids, len(totals)), 1)
            totals /= (sizes**power).astype(totals.dtype)
        return totals

    def gradient(g: Tensor, y: Tensor, data: Tensor, indices: Tensor, ids: Tensor) -> Tensor:
        rows = indexing.gather(g, ids)
        if power:
            rows /= indexing.gather(segments.segment_sum(creation.ones_like(rows), ids), ids) ** power
        return segments.summed_like(rows, indices, data)

    inputs = {"data": DATA, "indices": INDEX, "segment_ids": INDEX}
    return Op(type, kernel, inputs, accepted, _picked_shape, gradient=[gradient])


def _of_picked_rows(
    op: Op, data: TensorLike, indices: TensorLike, ids: TensorLike, count: TensorLike, name: Name
) -> Tensor:
    if count is None:
        return apply(op, data, indices, ids, name=name)
    rows = apply(op, data, indices, ids)
    # Each row is a segment of its own, so this only adds rows of zeros.
    return segments.unsorted_segment_sum(rows, ranges.range(measuring.shape(rows)[0]), count, name)


SPARSE_SUM = _picked("SparseSegmentSum", REALS, 0)


@export("sparse.segment_sum", v1=[])
def sparse_segment_sum(
    data: TensorLike,
    indices: TensorLike,
    segment_ids: TensorLike,
    num_segments: TensorLike = None,
    name: Name = None,
    sparse_gradient: bool = False,
) -> Tensor:
    """Pick rows by index, then sum them by sorted segment. No sparse tensor is involved.

    >>> print(tf.sparse.segment_sum([10.0, 20.0, 30.0], indices=[0, 2, 1], segment_ids=[0, 0, 1]))
    tf.Tensor([40. 20.], shape=(2,), dtype=float32)
    """
    unsupported("tf.sparse.segment_sum", sparse_gradient=sparse_gradient)
    return _of_picked_rows(SPARSE_SUM, data, indices, segment_ids, num_segments, name)


@export(v1=["sparse_segment_sum", "sparse.segment_sum"])
def sparse_segment_sum_v1(
    data: TensorLike,
    indices: TensorLike,
    segment_ids: TensorLike,
    name: Name = None,
    num_segments: TensorLike = None,
) -> Tensor:
    """1.x's `sparse_segment_sum`."""
    return sparse_segment_sum(data, indices, segment_ids, num_segments, name)


SPARSE_MEAN = _picked("SparseSegmentMean", FLOATS, 1)


@export("sparse.segment_mean", v1=[])
def sparse_segment_mean(
    data: TensorLike,
    indices: TensorLike,
    segment_ids: TensorLike,
    num_segments: TensorLike = None,
    name: Name = None,
    sparse_gradient: bool = False,
) -> Tensor:
    """Pick rows by index, then average them by sorted segment. Floats only.

    >>> print(tf.sparse.segment_mean([10.0, 20.0, 30.0], indices=[0, 2, 1], segment_ids=[0, 0, 1]))
    tf.Tensor([20. 20.], shape=(2,), dtype=float32)
    """
    unsupported("tf.sparse.segment_mean", sparse_gradient=sparse_gradient)
    return _of_picked_rows(SPARSE_MEAN, data, indices, segment_ids, num_segments, name)


@export(v1=["sparse_segment_mean", "sparse.segment_mean"])
def sparse_segment_mean_v1(
    data: TensorLike,
    indices: TensorLike,
    segment_ids: TensorLike,
    name: Name = None,
    num_segments: TensorLike = None,
) -> Tensor:
    """1.x's `sparse_segment_mean`."""
    return sparse_segment_mean(data, indices, segment_ids, num_segments, name)


SPARSE_SQRT_N = _picked("SparseSegmentSqrtN", FLOATS, 0.5)


@export("sparse.segment_sqrt_n", v1=[])
def sparse_segment_sqrt_n(
    data: TensorLike,
    indices: TensorLike,
    segment_ids: TensorLike,
    num_segments: TensorLike = None,
    name: Name = None,
    sparse_gradient: bool = False,
) -> Tensor:
    """Pick rows by index, sum them by sorted segment, and divide by the root of their number.

    >>> print(tf.sparse.segment_sqrt_n([10.0, 20.0, 30.0], indices=[0, 2, 1], segment_ids=[0, 0, 1]))
    tf.Tensor([28.284271 20.      ], shape=(2,), dtype=float32)
    """
    unsupported("tf.sparse.segment_sqrt_n", sparse_gradient=sparse_gradient)
    return _of_picked_rows(SPARSE_SQRT_N, data, indices, segment_ids, num_segments, name)


@export(v1=["sparse_segment_sqrt_n", "sparse.segment_sqrt_n"])
def sparse_segment_sqrt_n_v1(
    data: TensorLike,
    indices: TensorLike,
    segment_ids: TensorLike,
    name: Name = None,
    num_segments: TensorLike = None,
) -> Tensor:
    """1.x's `sparse_segment_sqrt_n`."""
    return sparse_segment_sqrt_n(data, indices, segment_ids, num_segments, name)
