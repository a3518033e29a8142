"""Changing a tensor's dtype."""

from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal, UnimplementedError
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import INDICES, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import N_, tr
from tflite_edu.ops.common.methods import is_large


def _cast(xp: ArrayModule, x: Array, DstT: DType) -> Array:
    if x.dtype == object or DstT is dtypes.string:
        raise Refusal(
            f"Cast {dtypes.of_array(x)._cpp_name} to {DstT._cpp_name} is not supported",
            tr("tf.strings.to_number reads numbers from text, and tf.as_string writes them."),
            error=UnimplementedError,
        )
    if x.dtype.kind == "c" and not DstT.is_complex:
        x = x.real
    if x.dtype.kind == "f" and DstT.is_integer:
        return _float_to_integer(xp, x, DstT)
    return x.astype(DstT._numpy)


def _float_to_integer(xp: ArrayModule, x: Array, dtype: DType) -> Array:
    """C leaves a float that does not fit undefined. This is what x86 does, made the same on every device."""
    through = dtypes.int32 if dtype.size < 4 or dtype is dtypes.int32 else dtypes.int64
    fits = xp.abs(x) < -float(through.min)
    fitting = x if is_large(xp, x) and fits.all() else xp.where(fits, x, float(through.min))
    whole = xp.asarray(fitting.astype(through._numpy), dtype._numpy)
    if dtype is dtypes.uint64:
        return xp.where(x >= 2.0**63, xp.where(x < 2.0**64, x, 0).astype(np.uint64), whole)
    return whole


def _foresee_cast(node: Operation, known: list[Any]) -> Any:
    return known[0] if node._dtype in INDICES and node._result in INDICES else None


CAST = Op(
    "Cast",
    _cast,
    result=lambda dtype, DstT: DstT,
    gradient=[lambda g, y, x, DstT: cast(g, x.dtype)],
    foresee=_foresee_cast,
    checks_itself=True,
)


@export("cast", "dtypes.cast")
def cast(x: TensorLike, dtype: DTypeLike, name: Name = None) -> Any:
    """Convert to another dtype. Floats lose their fraction, and integers that do not fit wrap round.

    >>> print(tf.cast([1.9, -1.9], tf.int32))
    tf.Tensor([ 1 -1], shape=(2,), dtype=int32)
    """
    dtype = dtypes.base(dtype)
    if isinstance(x, CompositeTensor):
        return x.with_values(cast(x.values, dtype, name))
    with op_scope(name, "Cast", x) as name:
        x = convert_to_tensor(x, name="x")
        return x if x.dtype is dtype else apply(CAST, x, name=name, DstT=dtype)


@export(v1=["to_float"], instead=N_("In 2.x, use tf.cast."), shape=dims.unchanged)
def to_float(x: TensorLike, name: Name = "ToFloat") -> Tensor:
    """Cast to float32.

    >>> print(tf.compat.v1.to_float([1.5, 2.0]))
    tf.Tensor([1.5 2. ], shape=(2,), dtype=float32)
    """
    return cast(x, dtypes.float32, name)


@export(v1=["to_double"], instead=N_("In 2.x, use tf.cast."))
def to_double(x: TensorLike, name: Name = "ToDouble") -> Tensor:
    """Cast to float64.

    >>> print(tf.compat.v1.to_double([1.5, 2.0]))
    tf.Tensor([1.5 2. ], shape=(2,), dtype=float64)
    """
    return cast(x, dtypes.float64, name)


@export(v1=["to_int32"], instead=N_("In 2.x, use tf.cast."))
def to_int32(x: TensorLike, name: Name = "ToInt32") -> Tensor:
    """Cast to int32.

    >>> print(tf.compat.v1.to_int32([1.5, 2.0]))
    tf.Tensor([1 2], shape=(2,), dtype=int32)
    """
    return cast(x, dtypes.int32, name)


@export(v1=["to_int64"], instead=N_("In 2.x, use tf.cast."))
def to_int64(x: TensorLike, name: Name = "ToInt64") -> Tensor:
    """Cast to int64.

    >>> print(tf.compat.v1.to_int64([1.5, 2.0]))
    tf.Tensor([1 2], shape=(2,), dtype=int64)
    """
    return cast(x, dtypes.int64, name)


@export(v1=["to_bfloat16"], instead=N_("In 2.x, use tf.cast."))
def to_bfloat16(x: TensorLike, name: Name = "ToBFloat16") -> Tensor:
    """Cast to bfloat16.

    >>> print(tf.compat.v1.to_bfloat16([1.5, 2.0]))
    tf.Tensor([1.5 2], shape=(2,), dtype=bfloat16)
    """
    return cast(x, dtypes.bfloat16, name)
