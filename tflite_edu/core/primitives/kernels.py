"""Running one kernel on arrays. Eager ops and the steps of a `Session.run` both come through here."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.cupy_corrections import refuse_overflow
from tflite_edu.core.devices import Array, ArrayModule, machine
from tflite_edu.core.errors import Refusal, out_of_memory
from tflite_edu.core.primitives.op import Attrs, Op, Role
from tflite_edu.core.values import dims
from tflite_edu.core.values.dtypes import NARROW_FLOATS, DType, float16, string
from tflite_edu.locale import tr


def run_kernel(
    op: Op,
    values: Sequence[Any],
    attrs: Attrs,
    dtype: DType | None,
    result: DType | list[DType],
    gpu: int | None,
    checked: bool = False,
) -> Any:
    """Give the array, or list of arrays, that `op` computes. Every failure becomes a `Refusal`."""
    if not (checked or op.checks_itself):
        check_shapes(op, values, attrs)
    if op.raw:
        return op.kernel(*values, **attrs)
    try:
        if gpu is None and not machine.gpu_count:
            return _compute(np, op, values, attrs, dtype, result)
        return _compute_with_a_gpu_present(op, values, attrs, dtype, result, gpu)
    except (MemoryError, ValueError, IndexError, TypeError, OverflowError) as error:
        shape = check_shapes(op, values, attrs)  # Usually this raises, with a better explanation.
        if isinstance(error, MemoryError) or "too big" in str(error) or "Maximum allowed" in str(error):
            raise out_of_memory(shape) from None
        raise Refusal(f"{op.type} cannot be computed for these inputs", tr("The cause: {}", error)) from None


def check_shapes(op: Op, values: Sequence[Any], attrs: Attrs) -> Any:
    shape = op.shape(*[getattr(value, "shape", value) for value in values], **attrs)
    if type(shape) is tuple and None not in shape and math.prod(shape) >= 2**63:
        raise Refusal(
            f"Shape {dims.show(shape)} would have more than 2**63 - 1 elements",
            tr("No tensor can be so large. Check the sizes that you ask for."),
        )
    return shape


def _compute(
    xp: ArrayModule,
    op: Op,
    values: Sequence[Any],
    attrs: Attrs,
    dtype: DType | None,
    result: DType | list[DType],
) -> Any:
    # As in TensorFlow, 16-bit floats are for storage; the sums are done in 32.
    stays_narrow = (op.moves_only and xp is np) or (op.rounds_as_float16 and dtype is float16)
    if dtype is not None and dtype in NARROW_FLOATS and not stays_narrow:
        narrow = dtype._numpy
        values = [v.astype(np.float32) if hasattr(v, "dtype") and v.dtype == narrow else v for v in values]
    computed = op.kernel(xp, *values, **attrs)
    # The op's definition decides the dtype, whatever NumPy has promoted it to.
    if isinstance(result, list):
        return [xp.asarray(part, each._numpy) for part, each in zip(computed, result, strict=True)]
    return xp.asarray(computed, result._numpy)


def _compute_with_a_gpu_present(
    op: Op,
    values: Sequence[Any],
    attrs: Attrs,
    dtype: DType | None,
    result: DType | list[DType],
    gpu: int | None,
) -> Any:
    if op.cpu_only or dtype is string or result is string:
        gpu = None
    if gpu is not None and isinstance(result, DType):
        refuse_overflow(dims.count(check_shapes(op, values, attrs)) or 0, result._numpy.itemsize)
    values = [devices.moved(value, gpu) if hasattr(value, "dtype") else value for value in values]
    with devices.computing_on(gpu) as xp:
        return _compute(xp, op, values, attrs, dtype, result)


def read_setting(array: Array, role: Role, name: str) -> Any:
    """The Python numbers of a setting."""
    check_setting_rank(array.shape, role, name)
    numbers = array.tolist()
    return [numbers] if array.ndim < role.ranks[0] else numbers


def check_setting_rank(shape: tuple[int | None, ...], role: Role, name: str) -> None:
    if len(shape) not in role.ranks:
        wanted = role.ranks[0]
        kind = [tr("a single number"), tr("a list of numbers, such as [2]"), tr("a list of lists")][wanted]
        raise Refusal(
            f"{name} must be {['a scalar', 'a vector', 'a matrix'][wanted]}, got shape {list(shape)}",
            tr("`{}` must be {}.", name, kind),
            building=f"Shape must be rank {wanted} but is rank {len(shape)}",
        )
