"""Building complex numbers, and taking them apart."""

import math

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, Op, Rule
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dtypes import COMPLEX, WIDE_FLOATS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation
from tflite_edu.ops.common.gradient_tools import sum_like
from tflite_edu.ops.math import arithmetic, casting


def _complex(xp: ArrayModule, real: Array, imag: Array) -> Array:
    real, imag = xp.broadcast_arrays(real, imag)
    z = real.astype(xp.result_type(real.dtype, xp.complex64))
    z.imag = imag  # Not real + 1j * imag, in which an infinite part would spoil the other.
    return z


MAKE_COMPLEX = Op(
    "Complex",
    _complex,
    {"real": DATA, "imag": DATA},
    WIDE_FLOATS,
    dims.broadcast,
    result=lambda dtype: dtypes.complex64 if dtype is dtypes.float32 else dtypes.complex128,
    gradient=[lambda g, z, a, b: sum_like(real(g), a), lambda g, z, a, b: sum_like(imag(g), b)],
)


@export("complex", "dtypes.complex")
@overloadable
def complex(real: TensorLike, imag: TensorLike, name: Name = None) -> Tensor:
    """Make complex numbers: complex64 of two float32 tensors, complex128 of two float64 ones.

    >>> print(tf.complex([1.0, 2.0], [3.0, -4.0]))
    tf.Tensor([1.+3.j 2.-4.j], shape=(2,), dtype=complex64)
    """
    real, imag = convert_to_tensor(real, name="real"), convert_to_tensor(imag, name="imag")
    if real.dtype is not imag.dtype or real.dtype not in WIDE_FLOATS:
        raise TypeError(
            f"The `real` and `imag` components have incorrect types: {real.dtype.name} "
            f"{imag.dtype.name}.\n" + tr("Both must be float32, or both float64. Convert them with tf.cast.")
        )
    return apply(MAKE_COMPLEX, real, imag, name=name)


def _real_valued(type: str, kernel: Rule, gradient: Rule) -> Op:
    return Op(
        type, kernel, {"input": DATA}, COMPLEX, result=lambda dtype: dtype.real_dtype, gradient=[gradient]
    )


MAGNITUDE = _real_valued(
    "ComplexAbs", lambda xp, z: xp.abs(z), lambda g, y, z: casting.cast(g, z.dtype) * arithmetic.sign(z)
)


def _is_complex(z: Tensor) -> bool:
    if not z.dtype.is_numeric:
        raise TypeError(f"Expected a numeric tensor, got dtype {z.dtype!r}.\n" + tr("Use tf.cast first."))
    return z.dtype.is_complex


REAL = _real_valued("Real", lambda xp, z: z.real, lambda g, y, z: casting.cast(g, z.dtype))


@export("math.real", v1=["real", "math.real"])
@overloadable
def real(input: TensorLike, name: Name = None) -> Tensor:
    """The real part. A real tensor is returned as it is.

    >>> print(tf.math.real([1 + 3j, 2 - 4j]))
    tf.Tensor([1. 2.], shape=(2,), dtype=float64)
    """
    z = convert_to_tensor(input, name="input")
    return apply(REAL, z, name=name) if _is_complex(z) else z


IMAG = _real_valued("Imag", lambda xp, z: z.imag, lambda g, y, z: complex(creation.zeros_like(g), g))


@export("math.imag", v1=["imag", "math.imag"])
@overloadable
def imag(input: TensorLike, name: Name = None) -> Tensor:
    """The imaginary part, which for a real tensor is all zeros.

    >>> print(tf.math.imag([1 + 3j, 2 - 4j]))
    tf.Tensor([ 3. -4.], shape=(2,), dtype=float64)
    """
    z = convert_to_tensor(input, name="input")
    return apply(IMAG, z, name=name) if z.dtype.is_complex else creation.zeros_like(z)


ANGLE = _real_valued(
    "Angle",
    lambda xp, z: xp.arctan2(z.imag, z.real),
    lambda g, y, z: complex(creation.zeros_like(g), g) / conj(z),
)


@export("math.angle", v1=["angle", "math.angle"], since="1.6", shape=dims.unchanged)
@overloadable
def angle(input: TensorLike, name: Name = None) -> Tensor:
    """The direction of a complex number, from -pi to pi. A negative real number has pi, and any other 0.

    >>> print(tf.math.angle([1j, -1 + 0j]))
    tf.Tensor([1.57079633 3.14159265], shape=(2,), dtype=float64)
    """
    z = convert_to_tensor(input, name="input")
    if z.dtype.is_complex:
        return apply(ANGLE, z, name=name)
    if not z.dtype.is_floating:
        raise TypeError(
            f"Expected a float or complex tensor, got dtype {z.dtype!r}.\n" + tr("Use tf.cast first.")
        )
    return arithmetic.multiply(casting.cast(z < 0, z.dtype), math.pi, name or "Angle")


CONJ = Op("Conj", lambda xp, z: z.conj(), dtypes=COMPLEX, gradient=[lambda g, y, z: conj(g)])


@export("math.conj", v1=["conj", "math.conj"])
@overloadable
def conj(x: TensorLike, name: Name = None) -> Tensor:
    """Change the sign of the imaginary part. A real tensor is returned as it is.

    >>> print(tf.math.conj([1 + 3j, 2 - 4j]))
    tf.Tensor([1.-3.j 2.+4.j], shape=(2,), dtype=complex128)
    """
    z = convert_to_tensor(x, name="x")
    return apply(CONJ, z, name=name) if _is_complex(z) else z
