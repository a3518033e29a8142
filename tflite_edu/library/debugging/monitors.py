"""Switches that watch every op of this thread as it runs. Each is a listener on the engine's one hook."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.call_site import find_call_site
from tflite_edu.core.context import state
from tflite_edu.core.errors import InvalidArgumentError
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.events import Event, add_listener, remove_listener
from tflite_edu.core.primitives.input_errors import which_input
from tflite_edu.core.values.tensor import EagerTensor
from tflite_edu.locale import N_, tr

# These only hand on values that they were given, and an infinity is a fair bound for a maximum.
_UNCHECKED = {
    "BroadcastLike", "ConcatV2", "Const", "ExpandDims", "Fill", "Identity", "Maximum", "Minimum", "Reshape",
    "ReshapeLike", "Slice", "Squeeze", "StridedSlice", "Transpose", "Unpack",
}  # fmt: skip
_DIVISION = N_("Dividing by 0 gives an infinity, and 0 / 0 is NaN. tf.math.divide_no_nan gives 0 for both.")
_HINTS = {
    "Log": N_("The logarithm of 0 is -inf, and that of a negative number is NaN. Clip the input first."),
    "Sqrt": N_("The square root of a negative number is NaN."),
    "Rsqrt": N_("The input must be above 0. Add a small number to it first."),
    "Exp": N_("The result is too large for its dtype. In float32 that starts at about exp(89)."),
    "Pow": N_("A negative number to a fractional power is NaN, and 0 to a negative power is infinite."),
    "RealDiv": _DIVISION,
    "Reciprocal": _DIVISION,
}


def _array(value: Any) -> Any:
    """The array of an event's input or output. A setting and a variable's handle have none."""
    return value._value if isinstance(value, EagerTensor) and hasattr(value._value, "dtype") else None


def _is_finite(value: Any) -> bool:
    array = _array(value)
    if array is None or not value.dtype.is_floating:
        return True
    with devices.computing_on(devices.gpu_of(array)) as xp:
        return bool(xp.isfinite(array.astype(np.float32) if value.dtype.size < 4 else array).all())


@dataclass
class _NumericsCheck:
    shows_the_line: bool
    longest_path: int | None

    def __call__(self, event: Event) -> None:
        if not event.ran or event.type in _UNCHECKED or (event.op.raw and event.type != "ReadVariableOp"):
            return
        for slot, output in enumerate(event.outputs):
            if not _is_finite(output):
                kind = "graph" if event.node else "eagerly-executing"
                phrase = (
                    f'!!! Detected Infinity or NaN in output {slot} of {kind} op "{event.type}" '
                    f"(# of outputs: {len(event.outputs)}) !!!"
                )
                lines = [phrase, *_explained(event, output), *self._origin(event)]
                raise InvalidArgumentError(None, event.node, "\n".join(lines))

    def _origin(self, event: Event) -> list[str]:
        site = event.node._call_site if event.node else find_call_site()
        place = site.describe()
        if self.longest_path is not None and len(site.file) > self.longest_path:
            place = place.replace(site.file, "..." + site.file[len(site.file) - self.longest_path :], 1)
        role = tr(" as part of a gradient,") if site.called in ("gradient", "gradients", "jacobian") else ""
        return (
            [tr("The op was made{} by `{}` at {}", role, site.called, place)] if self.shows_the_line else []
        )


def _explained(event: Event, output: EagerTensor) -> list[str]:
    """Which element is at fault, and what the op was given."""
    result = output.numpy()
    failures = np.argwhere(~np.isfinite(result))
    first = tuple(failures[0].tolist())
    lines = [tr("The result is {!s}.", result[first])]
    if first:
        lines = [
            tr(
                "The result has shape {}, and is not finite in {} of {} places. At index {} it is {!s}.",
                result.shape,
                len(failures),
                result.size,
                list(first),
                result[first],
            )
        ]
    names = event.op.input_names(len(event.inputs))
    for index, value in enumerate(event.inputs):
        if _array(value) is None or value.dtype.is_integer:
            continue
        given = np.asarray(value.numpy())
        if event.op.elementwise:
            lines.append(
                tr(
                    "There {} is {!s}.",
                    which_input(names, index),
                    np.broadcast_to(given, result.shape)[first],
                )
            )
        else:
            shown = np.array2string(given.ravel(), threshold=6)
            lines.append(
                tr("The values of {}, of shape {}: {}", which_input(names, index), given.shape, shown)
            )
    if not all(map(_is_finite, event.inputs)):
        return [
            *lines,
            tr("An input was already not finite. Look at the data, or turn the check on earlier."),
        ]
    return [*lines, tr(_HINTS[event.type])] if event.type in _HINTS else lines


@export("debugging.enable_check_numerics", since="2.21")
def enable_check_numerics(stack_height_limit: int | None = 30, path_length_limit: int | None = 50) -> None:
    """From now on, fail at the first op that gives a NaN or an infinity. It makes every op slower.

    The error names the op, its inputs and the line of your code that made it. That line is the only one of
    the stack that is shown, with at most `path_length_limit` characters of its file's name.

    >>> tf.debugging.enable_check_numerics(stack_height_limit=0)
    >>> try:
    ...     tf.sqrt([4.0, -1.0])
    ... except tf.errors.InvalidArgumentError as error:
    ...     print(error)
    !!! Detected Infinity or NaN in output 0 of eagerly-executing op "Sqrt" (# of outputs: 1) !!!
    The result has shape (2,), and is not finite in 1 of 2 places. At index [1] it is nan.
    There the input is -1.0.
    The square root of a negative number is NaN.
    >>> tf.debugging.disable_check_numerics()
    """
    disable_check_numerics()
    add_listener(_NumericsCheck(stack_height_limit != 0, path_length_limit))


@export("debugging.disable_check_numerics", since="2.21")
def disable_check_numerics() -> None:
    """Undo `enable_check_numerics`. If the check is off, nothing happens.

    >>> tf.debugging.disable_check_numerics()
    """
    for listener in state.listeners:
        if isinstance(listener, _NumericsCheck):
            remove_listener(listener)


def _log_placement(event: Event) -> None:
    arrays = [array for array in map(_array, event.outputs) if array is not None]
    if arrays and event.type != "Const":
        device = devices.full_name(devices.gpu_of(arrays[0]))
        print(f"Executing op {event.type} in device {device}", file=sys.stderr)


@export("debugging.set_log_device_placement")
def set_log_device_placement(enabled: bool) -> None:
    """Choose whether each op that computes something writes its device to standard error.

    >>> tf.debugging.set_log_device_placement(False)
    """
    remove_listener(_log_placement)
    if enabled:
        add_listener(_log_placement)


@export("debugging.get_log_device_placement")
def get_log_device_placement() -> bool:
    """Tell whether ops write their device as they run.

    >>> tf.debugging.get_log_device_placement()
    False
    """
    return _log_placement in state.listeners
