"""What a graph needs of the Python variables that a branch or a loop sets, explained by their names."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tflite_edu.core.values import composite, conversion, dims, dtypes, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.library.nests import assert_same_structure
from tflite_edu.locale import tr
from tflite_edu.ops.control import branches

RETURNED = "retval_"  # The variable in which converted code keeps what it will return.


def is_undefined(value: Any) -> bool:
    """The converter's mark for a name that has no value yet. It goes by name, so as not to import malt."""
    kind = type(value)
    return kind.__name__ in ("Undefined", "UndefinedReturnValue") and kind.__module__.startswith("malt")


def named(name: str) -> str:
    return "the return value" if name == RETURNED else f"'{name}'"


def spec_of(value: Any) -> TypeSpec | None:
    """What a value will be in the graph, without adding it there."""
    if isinstance(value, CompositeTensor):
        return composite.spec_of(value)
    if isinstance(value, Operand):
        return TensorSpec(value.shape, value.dtype)
    if isinstance(value, bool | int | float | str | bytes | np.ndarray | np.generic):
        array = conversion.to_array(value, None, eager=False)
        return TensorSpec(array.shape, dtypes.of_array(array))
    return None


def either(
    names: Sequence[str], flag: Tensor, main: Callable[[], Any], other: Callable[[], Any]
) -> list[Any]:
    """`tf.cond` of two functions that each give a value for each name."""
    results: list[Any] = []

    def checked(branch: Callable[[], Any], label: str) -> Any:
        results.append(list(branch()))
        for name, *values in zip(names, *results):
            _check_is_set(name, values[-1], label)
            if len(values) == 2:
                _check_branches(name, *values)
        return results[-1]

    return branches.cond(flag, lambda: checked(main, "main"), lambda: checked(other, "else"))


def _check_is_set(name: str, value: Any, label: str) -> None:
    why = tr("The condition is a tensor, so both branches go into the graph")
    if is_undefined(value) and name == RETURNED:
        raise ValueError(
            f"the {label} branch must also have a return statement.\n"
            + tr("{}, and each must give a result.", why)
        )
    if is_undefined(value):
        raise ValueError(
            f"'{name}' must also be initialized in the {label} branch\n"
            + tr("{}, and '{}' needs a value whichever runs. Set it in both, or before the `if`.", why, name)
        )


def _check_branches(name: str, main: Any, other: Any) -> None:
    try:
        assert_same_structure(main, other, expand_composites=True)
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"{named(name)} must have the same nested structure in the main and else branches\n"
            f"{str(error).splitlines()[-1]}"
        ) from None
    for a, b in zip(nest.flatten(main), nest.flatten(other)):
        if a is None or b is None:
            raise ValueError(
                f"{named(name)} is None at the end of the {'main' if a is None else 'else'} branch.\n"
                + tr(
                    "A graph cannot choose between None and a tensor. Use a tensor, such as zeros, in "
                    "its place."
                )
            )
        first, second = spec_of(a), spec_of(b)
        if first is not None and second is not None and first.dtype is not second.dtype:
            raise TypeError(
                f"{named(name)} has dtype {first.dtype.name} in the main branch, but dtype "
                f"{second.dtype.name} in the else branch\n"
                + tr("It has one dtype, whichever branch runs. Write 0.0 for a float, or use tf.cast.")
            )


def check_round(name: str, before: Any, after: Any, invariant: Any) -> None:
    """A loop's body is traced once, so each round must leave a variable as the first round found it."""
    try:
        assert_same_structure(before, after, expand_composites=True)
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"{named(name)} does not have the same nested structure after one iteration.\n"
            + tr(
                "{} A list cannot grow in a loop of a graph: collect in a tf.TensorArray.",
                str(error).splitlines()[-1],
            )
        ) from None
    allowed = [None] * len(nest.flatten(before)) if invariant is None else nest.flatten(invariant)
    for old, new, shape in zip(nest.flatten(before), nest.flatten(after), allowed):
        if new is None:
            raise ValueError(
                f"{named(name)} is None at the end of the iteration.\n" + tr("It must stay a tensor.")
            )
        first, second = spec_of(old), spec_of(new)
        if first is None or second is None:
            continue
        if first.dtype is not second.dtype:
            raise TypeError(
                f"{named(name)} has dtype {first.dtype.name} before the loop, but dtype "
                f"{second.dtype.name} after one iteration\n"
                + tr("It must keep its dtype. Start it from 0.0 rather than 0, or use tf.cast.")
            )
        if isinstance(first, TensorSpec) and first._common(second).shape._dims != first.shape._dims:
            fix = tr("Widen its shape invariant.")
            if shape is None:
                loose = TensorShape(dims.common(first.shape._dims, second.shape._dims))
                written = "None" if loose.rank is None else loose.as_list()
                fix = tr(
                    "To collect results, use a tf.TensorArray. Or let it vary, by starting the "
                    "loop's body with\n"
                    "tf.autograph.experimental.set_loop_options(shape_invariants=[({}, "
                    "tf.TensorShape({}))])",
                    name,
                    written,
                )
            raise ValueError(
                f"{named(name)} has shape {first.shape} before the loop, but shape {second.shape} "
                "after one iteration.\n" + tr("The body is traced once, for one shape. {}", fix)
            )
