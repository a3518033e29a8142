"""Second derivatives in a graph."""

from typing import Any

from tflite_edu.core.autodiff.backprop import gradients
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dims, nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.library.mapping import map_fn
from tflite_edu.ops.array import joining, measuring, ranges, reshaping


@export("hessians", v1=[])
def hessians(
    ys: Structure,
    xs: Structure,
    gate_gradients: bool = False,
    aggregation_method: object = None,
    name: str = "hessians",
) -> list[Tensor]:
    """For each of `xs`, the second derivatives of the sum of `ys`, in a tensor of shape x.shape + x.shape.

    >>> curvature = tf.function(lambda x: tf.hessians(x[0] * x[0] * x[1], x)[0])
    >>> print(curvature(tf.constant([3.0, 5.0])))
    tf.Tensor(
    [[10.  6.]
     [ 6.  0.]], shape=(2, 2), dtype=float32)
    """
    firsts = gradients(ys, xs, None, name, gate_gradients, aggregation_method)
    with op_scope(name, "hessians", *nest.flatten(xs)):
        return [_hessian(convert_to_tensor(first), x) for first, x in zip(firsts, nest.flatten(xs))]


def _hessian(first: Tensor, x: Any) -> Tensor:
    """A loop with one backward walk for each element of the first derivative."""
    size, shape = measuring.size(x), measuring.shape(x)

    def row(index: Tensor) -> Tensor:
        seed = reshaping.reshape(ranges.one_hot(index, size, dtype=first.dtype), shape)
        return gradients(first, x, seed)[0]

    rows = map_fn(row, ranges.range(size), first.dtype)
    hessian = reshaping.reshape(rows, joining.concat([shape, shape], 0))
    hessian.set_shape(dims.joined(x._dims, x._dims))
    return hessian


@export(v1=["hessians"])
def hessians_v1(
    ys: Structure,
    xs: Structure,
    name: str = "hessians",
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: object = None,
) -> list[Tensor]:
    """1.x's `hessians`."""
    unsupported("tf.hessians", colocate_gradients_with_ops=colocate_gradients_with_ops)
    return hessians(ys, xs, gate_gradients, aggregation_method, name)
