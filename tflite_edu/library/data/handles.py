"""Handles: scalar tensors that hold a Python object. With them a dataset works in graphs too."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tflite_edu.core.context import executing_eagerly, overridden
from tflite_edu.core.devices import Array
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.primitives.op import ANYTHING, NO_GRADIENT, Op
from tflite_edu.core.values import composite, dtypes, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TensorSpec
from tflite_edu.core.values.tensor import EagerTensor, Tensor
from tflite_edu.locale import tr
from tflite_edu.ops.control.python_calls import OUTSIDE

HANDLE = TensorSpec((), dtypes.variant)


class Held:
    """What a handle holds. To the engine it looks like an array with no axes."""

    shape = ()


class _HandleParts(NamedTuple):
    handle: Any


class Handled(CompositeTensor):
    """A value whose only component is a handle."""

    _Components = _HandleParts
    _counts_as_tensor = False
    handle: Any

    @property
    def shape(self) -> Any:
        raise AttributeError  # So that `__getattr__` explains it.

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"'{type(self).__name__}' object has no attribute '{name}'\n"
            + tr(
                "It is not a tensor, but a source of them. Its element_spec gives their shapes, and "
                "next(iter(...)) gives the first."
            )
        )

    def _printed(self, *components: str) -> str:
        return repr(self)


def _kernel(*arrays: Array, _call: Callable[..., Any], **_: Any) -> list[Array]:
    with overridden(**OUTSIDE):
        return [tensor._value for tensor in _call(arrays)]


_CALL = Op(
    "",
    _kernel,
    {"input": ANYTHING},
    shape=lambda *shapes, _results, **_: [spec.shape._dims for spec in _results],
    result=lambda dtype, _results, **_: [spec.dtype for spec in _results],
    gradient=NO_GRADIENT,
    checks_itself=True,
    stateful=True,
    raw=True,
)


def when_run(
    type: str, function: Callable[..., Structure], values: Sequence[Structure], specs: Structure
) -> Any:
    """Call `function` on the eager forms of `values`: now, or each time that the current graph runs.

    It must give values that fit `specs`. `type` names the node.
    """
    if executing_eagerly():
        with overridden(listeners=()):  # No gradient flows through a dataset.
            return function(*values)
    leaves, wanted = nest.flatten(values), nest.flatten(specs)
    given, inputs = list(map(composite.spec_of, leaves)), composite.flatten(leaves)

    def call(arrays: Sequence[Array]) -> list[Tensor]:
        tensors = map(EagerTensor, arrays, (x.dtype for x in inputs))
        return composite.flatten(function(*nest.pack(values, composite.assemble(given, tensors))))

    parts = [part for spec in wanted for part in spec._component_specs()]
    results = apply(replace(_CALL, type=type), *inputs, _call=call, _results=parts)
    return nest.pack(specs, composite.assemble(wanted, results))


def new_handle(type: str, make: Callable[..., Held], *values: Structure) -> Any:
    """A handle for what `make` gives. In `values`, a handle stands for what it holds."""
    return when_run(type, lambda *eager: holding(make(*opened(eager))), values, HANDLE)


def holding(held: Held) -> EagerTensor:
    return EagerTensor(held, dtypes.variant)


def opened(values: Structure) -> Structure:
    return nest.map_leaves(
        lambda x: x._value if isinstance(x, EagerTensor) and x.dtype is dtypes.variant else x, values
    )
