"""The two families of ops that treat every element alike: those of one input, and those of two."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu.core.autodiff.indexed_slices import IndexedSlices
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.primitives.op import DATA, NO_GRADIENT, Op, Rule
from tflite_edu.core.values import dims
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import INEXACT, DType, DTypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.common.gradient_tools import holomorphic, sum_like

_ALIKE: dict[str, Any] = {"checks_itself": True, "elementwise": True}


def _kernel(kernel: str | Rule, inputs: int) -> Rule:
    """A string names the function of NumPy and CuPy that does the job."""
    if not isinstance(kernel, str):
        return kernel
    function = getattr(np, kernel)
    if inputs == 1:
        return lambda xp, x: function(x) if xp is np else getattr(xp, kernel)(x)
    return lambda xp, x, y: function(x, y) if xp is np else getattr(xp, kernel)(x, y)


def unary(
    type: str,
    kernel: str | Rule,
    dtypes: DTypes,
    gradient: Rule | None = None,
    result: DType | None = None,
    **fields: Any,
) -> Op:
    """An op of one input. `gradient(g, y, x)` gets the upstream gradient, the result and the input."""
    rules = NO_GRADIENT if gradient is None else [holomorphic(gradient)]
    return Op(type, _kernel(kernel, 1), dtypes=dtypes, result=result, gradient=rules, **_ALIKE, **fields)


def binary(
    type: str,
    kernel: str | Rule,
    dtypes: DTypes,
    gradients: Sequence[Rule | None] | None = NO_GRADIENT,
    result: DType | None = None,
    **fields: Any,
) -> Op:
    """An op of two inputs, which broadcast. Each of the two `gradients` is `rule(g, z, x, y)`."""
    rules = gradients and [rule and _unbroadcast(holomorphic(rule), i) for i, rule in enumerate(gradients)]
    inputs = {"x": DATA, "y": DATA}
    return Op(type, _kernel(kernel, 2), inputs, dtypes, dims.broadcast, result, rules, **_ALIKE, **fields)


def _unbroadcast(rule: Rule, index: int) -> Rule:
    return lambda g, z, *inputs: sum_like(rule(g, z, *inputs), inputs[index])


# As in TensorFlow, the gradients of sqrt, rsqrt and reciprocal are 0 wherever the upstream gradient is,
# even if the slope there is infinite or NaN. Those of log and of division have no such rule.
SCALE_UNLESS_ZERO: Op = binary(
    "MulNoNan",
    lambda xp, g, slope: xp.where(g == 0, 0, g * slope),
    INEXACT,
    [lambda g, z, x, slope: scaled(g, slope), lambda g, z, x, slope: scaled(x, g)],
)


def scaled(g: Tensor, slope: Tensor) -> Tensor:
    return apply(SCALE_UNLESS_ZERO, g, slope)


def apply_to_values(op: Op, x: TensorLike, name: Name) -> Any:
    """Apply an op that keeps zeros zero, and so suits a sparse tensor as well."""
    if isinstance(x, CompositeTensor) and not isinstance(x, IndexedSlices):  # Its rows may repeat.
        return x.with_values(apply(op, x.values, name=name))
    return apply(op, x, name=name)
