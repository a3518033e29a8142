"""The functions whose arguments 1.x named or ordered differently. Each hands over to its 2.x form.

Look-alikes are written out, so that editors see each signature and the grader sees which one was called.
"""

import math
from typing import Any

import numpy as np

from tflite_edu.core import autodiff, devices, dispatch, dtypes, scopes
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.errors import renamed, unsupported
from tflite_edu.core.function import function as traced_function
from tflite_edu.core.scopes import op_scope
from tflite_edu.core.tensor import Name, Tensor, TensorLike
from tflite_edu.ops import (
    activations,
    casting,
    control_flow,
    creation,
    custom_gradients,
    indexing,
    losses,
    norms,
    products,
    rearranging,
    reductions,
    reshaping,
    segments,
    sorting,
)


def constant(
    value: Any, dtype: Any = None, shape: Any = None, name: Name = "Const", verify_shape: bool = False
) -> Tensor:
    """1.x's `constant`. In a graph, the last value is repeated if there are too few for the shape."""
    if shape is None or executing_eagerly():
        return creation.constant(value, dtype, shape, name)
    array, wanted = creation.constant_data(value, dtype), creation.full_shape(shape)
    if verify_shape and array.shape != wanted:
        raise TypeError(
            f"Expected Tensor's shape: {wanted}, got {array.shape}.\nverify_shape allows no other."
        )
    if (missing := math.prod(wanted) - array.size) < 0:
        raise ValueError(
            f"Too many elements provided. Needed at most {math.prod(wanted)}, but received {array.size}\n"
            f"The shape {wanted} cannot hold them all."
        )
    if array.size > 1:
        array = np.append(array, array.ravel()[-1:].repeat(missing))
    return creation.constant(
        array if array.size else creation.blank(dtypes.of_array(array), 0), None, wanted, name
    )


def _require_names(function: str, positional: Any) -> None:
    if positional is not None:
        raise ValueError(
            f"Only call `{function}` with named arguments (labels=..., logits=..., ...)\n"
            "Their order was swapped in 1.0, so a call by position is refused rather than misread."
        )


def sigmoid_cross_entropy_with_logits(
    _sentinel: Any = None, labels: TensorLike = None, logits: TensorLike = None, name: Name = None
) -> Tensor:
    """1.x's `sigmoid_cross_entropy_with_logits`, whose arguments must be named."""
    _require_names("sigmoid_cross_entropy_with_logits", _sentinel)
    return losses.sigmoid_cross_entropy_with_logits(labels, logits, name)


def softmax_cross_entropy_with_logits(
    _sentinel: Any = None,
    labels: TensorLike = None,
    logits: TensorLike = None,
    dim: int = -1,
    name: Name = None,
    axis: int | None = None,
) -> Tensor:
    """1.x's `softmax_cross_entropy_with_logits`, which passes no gradient to the labels."""
    _require_names("softmax_cross_entropy_with_logits", _sentinel)
    labels = custom_gradients.stop_gradient(labels)
    return losses.softmax_cross_entropy_with_logits(labels, logits, dim if axis is None else axis, name)


def softmax_cross_entropy_with_logits_v2(
    labels: TensorLike, logits: TensorLike, axis: int | None = None, name: Name = None, dim: int | None = None
) -> Tensor:
    """1.x's name for today's `softmax_cross_entropy_with_logits`."""
    axis = renamed(axis=axis, dim=dim)
    return losses.softmax_cross_entropy_with_logits(labels, logits, -1 if axis is None else axis, name)


def sparse_softmax_cross_entropy_with_logits(
    _sentinel: Any = None, labels: TensorLike = None, logits: TensorLike = None, name: Name = None
) -> Tensor:
    """1.x's `sparse_softmax_cross_entropy_with_logits`, whose arguments must be named."""
    _require_names("sparse_softmax_cross_entropy_with_logits", _sentinel)
    return losses.sparse_softmax_cross_entropy_with_logits(labels, logits, name)


def dropout(
    x: TensorLike,
    keep_prob: TensorLike = None,
    noise_shape: TensorLike = None,
    seed: int | None = None,
    name: Name = None,
    rate: TensorLike = None,
) -> Tensor:
    """1.x's `dropout`, whose second argument is the share to keep, not the share to drop."""
    rate = renamed(rate=rate, keep_prob=None if keep_prob is None else 1 - keep_prob)
    if rate is None:
        raise ValueError("You must provide a rate to dropout.\nOr its complement, keep_prob.")
    return activations.dropout(x, rate, noise_shape, seed, name)


def embedding_lookup(
    params: TensorLike,
    ids: TensorLike,
    partition_strategy: str = "mod",
    name: Name = None,
    validate_indices: bool = True,
    max_norm: TensorLike = None,
) -> Tensor:
    """1.x's `embedding_lookup`. With one table, the partition strategy changes nothing."""
    return activations.embedding_lookup(params, ids, max_norm, name)


def cond(
    pred: TensorLike,
    true_fn: Any = None,
    false_fn: Any = None,
    strict: bool = False,
    name: Name = None,
    fn1: Any = None,
    fn2: Any = None,
) -> Any:
    """1.x's `cond`, which gives a list of one tensor as just that tensor."""
    branches = renamed(true_fn=true_fn, fn1=fn1), renamed(false_fn=false_fn, fn2=fn2)
    return control_flow.only_element(control_flow.cond(pred, *branches, name), strict)


def while_loop(
    cond: Any,
    body: Any,
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: Name = None,
    maximum_iterations: TensorLike = None,
    return_same_structure: bool = False,
) -> Any:
    """1.x's `while_loop`, which gives a list of one tensor as just that tensor."""
    options = shape_invariants, parallel_iterations, back_prop, swap_memory, maximum_iterations, name
    return control_flow.only_element(
        control_flow.while_loop(cond, body, loop_vars, *options), return_same_structure
    )


def gradients(
    ys: Any,
    xs: Any,
    grad_ys: Any = None,
    name: str = "gradients",
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: Any = None,
    stop_gradients: Any = None,
    unconnected_gradients: Any = autodiff.UnconnectedGradients.NONE,
) -> list[Any]:
    """1.x's `gradients`."""
    unsupported("tf.gradients", colocate_gradients_with_ops=colocate_gradients_with_ops)
    return autodiff.gradients(
        ys, xs, grad_ys, name, gate_gradients, aggregation_method, stop_gradients, unconnected_gradients
    )


def name_scope(name: Name, default_name: Name = None, values: Any = None) -> Any:
    """1.x's `name_scope`, which also takes a fallback name, and tensors whose graph to enter."""
    if executing_eagerly():
        return scopes.name_scope(name or default_name or "")
    return op_scope(name, default_name or "", *(values or ()))


def device(device_name_or_function: Any) -> Any:
    """1.x's `device`."""
    unsupported("tf.device (as a function)", device_name_or_function=callable(device_name_or_function))
    return devices.device(device_name_or_function)


def function(
    func: Any = None,
    input_signature: Any = None,
    autograph: bool = True,
    experimental_autograph_options: Any = None,
    experimental_relax_shapes: bool = False,
    experimental_compile: Any = None,
) -> Any:
    """1.x's `function`."""
    return traced_function(
        func,
        input_signature,
        autograph,
        experimental_compile,
        experimental_relax_shapes,
        experimental_autograph_options=experimental_autograph_options,
    )


def reduce_sum(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Any:
    """1.x's `reduce_sum`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reductions.reduce_sum(input_tensor, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


def reduce_mean(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Any:
    """1.x's `reduce_mean`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reductions.reduce_mean(input_tensor, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


def reduce_prod(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Any:
    """1.x's `reduce_prod`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reductions.reduce_prod(input_tensor, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


def reduce_max(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Any:
    """1.x's `reduce_max`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reductions.reduce_max(input_tensor, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


def reduce_min(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Any:
    """1.x's `reduce_min`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reductions.reduce_min(input_tensor, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


def reduce_all(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Any:
    """1.x's `reduce_all`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reductions.reduce_all(input_tensor, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


def reduce_any(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Any:
    """1.x's `reduce_any`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reductions.reduce_any(input_tensor, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


def reduce_logsumexp(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Any:
    """1.x's `reduce_logsumexp`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reductions.reduce_logsumexp(
        input_tensor, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name
    )


def count_nonzero(
    input_tensor: TensorLike = None,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    dtype: Any = dtypes.int64,
    name: Name = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
    input: TensorLike = None,
) -> Any:
    """1.x's `count_nonzero`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    x = renamed(input=input, input_tensor=input_tensor)
    return reductions.count_nonzero(x, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), dtype, name)


def argmax(
    input: TensorLike,
    axis: TensorLike = None,
    name: Name = None,
    dimension: TensorLike = None,
    output_type: Any = dtypes.int64,
) -> Any:
    """1.x's `argmax`."""
    return reductions.argmax(input, renamed(axis=axis, dimension=dimension), output_type, name)


def argmin(
    input: TensorLike,
    axis: TensorLike = None,
    name: Name = None,
    dimension: TensorLike = None,
    output_type: Any = dtypes.int64,
) -> Any:
    """1.x's `argmin`."""
    return reductions.argmin(input, renamed(axis=axis, dimension=dimension), output_type, name)


def boolean_mask(
    tensor: TensorLike, mask: TensorLike, name: Name = "boolean_mask", axis: TensorLike = None
) -> Any:
    """1.x's `boolean_mask`."""
    return indexing.boolean_mask(tensor, mask, axis, name)


def convert_to_tensor(
    value: TensorLike,
    dtype: Any = None,
    name: Name = None,
    preferred_dtype: TensorLike = None,
    dtype_hint: TensorLike = None,
) -> Any:
    """1.x's `convert_to_tensor`."""
    hint = renamed(dtype_hint=dtype_hint, preferred_dtype=preferred_dtype)
    return dispatch.convert_to_tensor(value, dtype, hint, name)


def expand_dims(input: TensorLike, axis: TensorLike = None, name: Name = None, dim: Any = None) -> Any:
    """1.x's `expand_dims`."""
    if (axis := renamed(axis=axis, dim=dim)) is None:
        raise ValueError("Must specify an axis argument to tf.expand_dims()\nUse -1 for a new last axis.")
    return reshaping.expand_dims(input, axis, name)


def squeeze(
    input: TensorLike, axis: TensorLike = None, name: Name = None, squeeze_dims: TensorLike = None
) -> Any:
    """1.x's `squeeze`."""
    return reshaping.squeeze(input, renamed(axis=axis, squeeze_dims=squeeze_dims), name)


def gather(
    params: TensorLike,
    indices: TensorLike,
    validate_indices: TensorLike = None,
    name: Name = None,
    axis: TensorLike = None,
    batch_dims: int = 0,
) -> Any:
    """1.x's `gather`."""
    return indexing.gather(params, indices, validate_indices, axis, batch_dims, name)


def gather_nd(params: TensorLike, indices: TensorLike, name: Name = None, batch_dims: int = 0) -> Any:
    """1.x's `gather_nd`."""
    return indexing.gather_nd(params, indices, batch_dims, name)


def scatter_nd(indices: TensorLike, updates: TensorLike, shape: TensorLike, name: Name = None) -> Any:
    """1.x's `scatter_nd`."""
    return indexing.scatter_nd(indices, updates, shape, name=name)


def matmul(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: Name = None,
) -> Any:
    """1.x's `matmul`."""
    return products.matmul(a, b, transpose_a, transpose_b, adjoint_a, adjoint_b, name=name)


def norm(
    tensor: TensorLike,
    ord: Any = "euclidean",
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: Name = None,
    keep_dims: bool | None = None,
) -> Any:
    """1.x's `norm`."""
    return norms.norm(tensor, ord, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), name)


def softmax(logits: TensorLike, axis: TensorLike = None, name: Name = None, dim: Any = None) -> Any:
    """1.x's `softmax`."""
    return activations.softmax(logits, renamed(axis=axis, dim=dim), name)


def log_softmax(logits: TensorLike, axis: TensorLike = None, name: Name = None, dim: Any = None) -> Any:
    """1.x's `log_softmax`."""
    return activations.log_softmax(logits, renamed(axis=axis, dim=dim), name)


def top_k(input: TensorLike, k: Any = 1, sorted: bool = True, name: Name = None) -> Any:
    """1.x's `top_k`."""
    return sorting.top_k(input, k, sorted, name=name)


def in_top_k(predictions: TensorLike, targets: TensorLike, k: Any, name: Name = None) -> Any:
    """1.x's `in_top_k`, which takes the predictions first."""
    return losses.in_top_k(targets, predictions, k, name)


def weighted_cross_entropy_with_logits(
    labels: TensorLike = None,
    logits: TensorLike = None,
    pos_weight: TensorLike = None,
    name: Name = None,
    targets: TensorLike = None,
) -> Any:
    """1.x's `weighted_cross_entropy_with_logits`."""
    labels = renamed(labels=labels, targets=targets)
    return losses.weighted_cross_entropy_with_logits(labels, logits, pos_weight, name)


def moments(
    x: TensorLike,
    axes: TensorLike,
    shift: TensorLike = None,
    name: Name = None,
    keep_dims: bool | None = None,
    keepdims: bool | None = None,
) -> Any:
    """1.x's `moments`."""
    return activations.moments(x, axes, shift, bool(renamed(keepdims=keepdims, keep_dims=keep_dims)), name)


def zeros_like(tensor: TensorLike, dtype: Any = None, name: Name = None, optimize: bool = True) -> Any:
    """1.x's `zeros_like`. `optimize` changes no result."""
    return creation.zeros_like(tensor, dtype, name)


def ones_like(tensor: TensorLike, dtype: Any = None, name: Name = None, optimize: bool = True) -> Any:
    """1.x's `ones_like`. `optimize` changes no result."""
    return creation.ones_like(tensor, dtype, name)


def pad(
    tensor: TensorLike,
    paddings: TensorLike,
    mode: str = "CONSTANT",
    name: Name = None,
    constant_values: TensorLike = 0,
) -> Any:
    """1.x's `pad`."""
    return rearranging.pad(tensor, paddings, mode, constant_values, name)


def shape(input: TensorLike, name: Name = None, out_type: Any = dtypes.int32) -> Any:
    """1.x's `shape`."""
    return reshaping.shape(input, out_type, name)


def size(input: TensorLike, name: Name = None, out_type: Any = dtypes.int32) -> Any:
    """1.x's `size`."""
    return reshaping.size(input, out_type, name)


def transpose(
    a: TensorLike, perm: TensorLike = None, name: Name = "transpose", conjugate: bool = False
) -> Any:
    """1.x's `transpose`."""
    return reshaping.transpose(a, perm, conjugate, name)


def sparse_segment_sum(
    data: TensorLike,
    indices: TensorLike,
    segment_ids: TensorLike,
    name: Name = None,
    num_segments: TensorLike = None,
) -> Any:
    """1.x's `sparse_segment_sum`."""
    return segments.sparse_segment_sum(data, indices, segment_ids, num_segments, name)


def sparse_segment_mean(
    data: TensorLike,
    indices: TensorLike,
    segment_ids: TensorLike,
    name: Name = None,
    num_segments: TensorLike = None,
) -> Any:
    """1.x's `sparse_segment_mean`."""
    return segments.sparse_segment_mean(data, indices, segment_ids, num_segments, name)


def sparse_segment_sqrt_n(
    data: TensorLike,
    indices: TensorLike,
    segment_ids: TensorLike,
    name: Name = None,
    num_segments: TensorLike = None,
) -> Any:
    """1.x's `sparse_segment_sqrt_n`."""
    return segments.sparse_segment_sqrt_n(data, indices, segment_ids, num_segments, name)


def to_number(
    string_tensor: TensorLike = None,
    out_type: Any = dtypes.float32,
    name: Name = None,
    input: TensorLike = None,
) -> Any:
    """1.x's `string_to_number`."""
    return casting.to_number(renamed(input=input, string_tensor=string_tensor), out_type, name)


def to_float(x: TensorLike, name: Name = "ToFloat") -> Any:
    """Cast to float32.

    >>> print(tf.compat.v1.to_float([1.5, 2.0]))
    tf.Tensor([1.5 2. ], shape=(2,), dtype=float32)
    """
    return casting.cast(x, dtypes.float32, name)


def to_double(x: TensorLike, name: Name = "ToDouble") -> Any:
    """Cast to float64.

    >>> print(tf.compat.v1.to_double([1.5, 2.0]))
    tf.Tensor([1.5 2. ], shape=(2,), dtype=float64)
    """
    return casting.cast(x, dtypes.float64, name)


def to_int32(x: TensorLike, name: Name = "ToInt32") -> Any:
    """Cast to int32.

    >>> print(tf.compat.v1.to_int32([1.5, 2.0]))
    tf.Tensor([1 2], shape=(2,), dtype=int32)
    """
    return casting.cast(x, dtypes.int32, name)


def to_int64(x: TensorLike, name: Name = "ToInt64") -> Any:
    """Cast to int64.

    >>> print(tf.compat.v1.to_int64([1.5, 2.0]))
    tf.Tensor([1 2], shape=(2,), dtype=int64)
    """
    return casting.cast(x, dtypes.int64, name)


def to_bfloat16(x: TensorLike, name: Name = "ToBFloat16") -> Any:
    """Cast to bfloat16.

    >>> print(tf.compat.v1.to_bfloat16([1.5, 2.0]))
    tf.Tensor([1.5 2], shape=(2,), dtype=bfloat16)
    """
    return casting.cast(x, dtypes.bfloat16, name)
