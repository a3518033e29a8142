"""TensorFlow's error classes, and the refusal that shape rules and kernels raise.

Every message has TensorFlow's phrase on its first line, because that is what people search for.
The lines after it give the cause in the call's own shapes and dtypes, and the usual fix.
"""

import reprlib
from typing import Any

from tflite_edu.core.exports import export
from tflite_edu.locale import tr


@export("errors.OpError")
class OpError(Exception):
    """An op failed while it ran."""

    error_code = 2

    def __init__(self, node_def: Any, op: Any, message: str) -> None:
        super().__init__(node_def, op, message)
        self.node_def = node_def
        self.op = op
        self.message = message

    def __str__(self) -> str:
        return self.message


@export("errors.UnknownError")
class UnknownError(OpError):
    """An op failed in a way that no other class describes, as when a Python function that it called did."""


@export("errors.InvalidArgumentError")
class InvalidArgumentError(OpError):
    """An op was given values, shapes or dtypes that it cannot work with."""

    error_code = 3


@export("errors.NotFoundError")
class NotFoundError(OpError):
    """Something that an op asked for does not exist."""

    error_code = 5


@export("errors.ResourceExhaustedError")
class ResourceExhaustedError(OpError):
    """A result does not fit in memory."""

    error_code = 8


@export("errors.FailedPreconditionError")
class FailedPreconditionError(OpError):
    """An op ran too early, as when it reads a variable that has no value yet."""

    error_code = 9


@export("errors.OutOfRangeError")
class OutOfRangeError(OpError):
    """An op went past the end of its input."""

    error_code = 11


@export("errors.DataLossError")
class DataLossError(OpError):
    """Some data is damaged or cut short."""

    error_code = 15


@export("errors.UnimplementedError")
class UnimplementedError(OpError):
    """An op does not exist for this combination of inputs."""

    error_code = 12


@export("errors.OperatorNotAllowedInGraphError", since="2.21", v1=[])
class OperatorNotAllowedInGraphError(TypeError):
    """Python asked for the value of a tensor that has none until its graph runs."""


class Refusal(Exception):
    """A shape rule or kernel rejects its inputs.

    It does not know when it was called. The caller turns it into `ValueError` while a graph is being
    built, where TensorFlow's phrase is often another one (`building`), and into `error` while running.
    """

    def __init__(
        self, phrase: str, why: str, *, building: str = "", error: type[OpError] = InvalidArgumentError
    ) -> None:
        super().__init__(f"{phrase}\n{why}")
        self.phrase = phrase
        self.why = why
        self.building = building or phrase
        self.error = error

    def while_running(self, op_type: str) -> OpError:
        return self.error(None, None, f"{self.phrase} [Op:{op_type}]\n{self.why}")


def quoted(value: object) -> str:
    """A refused value, for a message. A list is abridged, since it may be too deep for `repr`."""
    return reprlib.repr(value) if isinstance(value, list | tuple) else repr(value)


def out_of_memory(shape: object) -> Refusal:
    return Refusal(
        f"OOM when allocating tensor with shape {shape}",
        tr("It does not fit in memory. If the shape is a surprise, look for an accidental broadcast."),
        error=ResourceExhaustedError,
    )


def unsupported(function: str, **arguments: object) -> None:
    """Refuse those of a function's arguments that this engine lacks, if they were given (are truthy)."""
    for name, given in arguments.items():
        if given is not None and given is not False and given != "":
            raise NotImplementedError(
                f"tflite_edu does not support the argument `{name}` of {function}.\n"
                + tr("TensorFlow does, but this engine leaves out what it controls. Call without it.")
            )


def renamed(**spellings: Any) -> Any:
    """The value of an argument that has a new name (first) and an old one (second)."""
    (new, value), (old, old_value) = spellings.items()
    if value is not None and old_value is not None:
        raise ValueError(
            f"Cannot specify both '{old}' and '{new}'.\n" + tr("`{}` is the old name of `{}`.", old, new)
        )
    return old_value if value is None else value
