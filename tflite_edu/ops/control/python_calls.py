"""Ops that call a Python function each time that their graph runs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, wraps
from typing import Any

import numpy as np

from tflite_edu.core import errors
from tflite_edu.core.autodiff.tape import GradientTape
from tflite_edu.core.context import executing_eagerly, overridden
from tflite_edu.core.devices import Array, to_numpy
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply, perform
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.primitives.op import ANYTHING, NO_GRADIENT, Op
from tflite_edu.core.tracing.subgraphs import RunRecord
from tflite_edu.core.values import composite, conversion, dtypes, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import DType, DTypeLike
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor, TensorLike
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array import creation

OUTSIDE = {"graphs": (), "forced_eager": True, "listeners": (), "call_site": None}
_CLASSES: dict[Any, type[errors.OpError]] = {
    (ValueError, TypeError): errors.InvalidArgumentError,
    StopIteration: errors.OutOfRangeError,
    MemoryError: errors.ResourceExhaustedError,
    NotImplementedError: errors.UnimplementedError,
    Exception: errors.UnknownError,
}


@contextmanager
def as_an_op() -> Iterator[None]:
    """To the caller an op has failed, whatever Python raised."""
    try:
        yield
    except Exception as error:
        kind = next(theirs for ours, theirs in _CLASSES.items() if isinstance(error, ours))
        message = f"{type(error).__name__}: {error}\n" + tr(
            "It was raised in a Python function that an op called."
        )
        raise kind(None, None, message) from error


def _listed(results: Any, count: int, drops_extras: bool) -> Sequence[Any]:
    """A list or a tuple is always several results, even where only one is wanted."""
    found = results if isinstance(results, list | tuple) else [results]
    if count and (len(found) < count or (len(found) > count and not drops_extras)):
        raise ValueError(
            f"pyfunc returns {len(found)} values, but expects to see {count} values.\n"
            + tr("Each item of a list is one result, for one dtype in `Tout`. For a vector, return an array.")
        )
    return found[:count]


def _call_with_tensors(func: Callable[..., Any], tensors: Sequence[Tensor], wanted: list[DType]) -> list[Any]:
    with as_an_op():
        results = _listed(func(*tensors), len(wanted), drops_extras=True)
        return [
            creation.zeros([], t) if y is None else convert_to_tensor(y, t) for y, t in zip(results, wanted)
        ]


def _eager_kernel(*arrays: Array, _func: Callable[..., Any], _inputs: list[DType], Tout: list[DType]) -> Any:
    """The last result keeps a tape of the call, for the gradient."""
    tensors = list(map(EagerTensor, arrays, _inputs))
    with overridden(**OUTSIDE), GradientTape(persistent=True, watch_accessed_variables=False) as tape:
        tape.watch(tensors)
        results = _call_with_tensors(_func, tensors, Tout)
    return [*(y._value for y in results), RunRecord([[tape, tensors, results]])]


def _gradient_of_call(record: Any, *upstream: Tensor) -> list[Any]:
    ((tape, inputs, results),) = record._value
    sources = [x for x in inputs if x.dtype in dtypes.INEXACT]
    found = tape.gradient(results, sources, list(upstream), unconnected_gradients="zero")
    return [convert_to_tensor(each) for each in found]


def _backward(step: Event, upstream: list[Any], wanted: list[bool]) -> list[Any]:
    if step.attrs["_func"] is _gradient_of_call:
        why = tr("Write the function with TensorFlow's ops, and call it directly.")
        raise errors.UnknownError(None, None, f"py_function has no second derivative.\n{why}")
    *results, record = step.outputs
    seeds = [creation.zeros_like(y) if g is None else g for g, y in zip(upstream, results)]
    given = step.attrs["_inputs"]
    inexact = [dtype for dtype in given if dtype in dtypes.INEXACT]
    found = iter(_add_call(_gradient_of_call, [record, *seeds], inexact, None))
    return [next(found) if dtype in dtypes.INEXACT else None for dtype in given]


EAGER_PY_FUNC = Op(
    "EagerPyFunc",
    _eager_kernel,
    {"input": ANYTHING},
    shape=lambda *shapes, Tout, **_: [*(None for _ in Tout), ()],
    result=lambda dtype, Tout, **_: [*Tout, dtypes.variant],
    backward=_backward,
    stateful=True,
    raw=True,
)


def _add_call(func: Callable[..., Any], inputs: list[Tensor], wanted: list[DType], name: Name) -> Any:
    given = [x.dtype for x in map(convert_to_tensor, inputs)]
    *results, record = apply(EAGER_PY_FUNC, *inputs, name=name, _func=func, _inputs=given, Tout=wanted)
    return results if results or executing_eagerly() else record.op


def _call_with_values(func: Callable[..., Any], values: list[Any], wanted: list[TypeSpec], name: Name) -> Any:
    """The op carries plain tensors, so ragged and sparse ones go in and come out as their components."""
    given = list(map(composite.spec_of, values))

    def call(*tensors: Tensor) -> list[Any]:
        results = _listed(func(*composite.assemble(given, tensors)), len(wanted), drops_extras=True)
        for result, spec in zip(results, wanted):
            if not isinstance(spec, TensorSpec) and not spec.is_compatible_with(result):
                raise ValueError(f"py_function returned {result!r}, which did not match Tout={spec}.")
        return [part for result in results for part in composite.components(result)]

    parts = [part.dtype for spec in wanted for part in spec._component_specs()]
    results = _add_call(call, composite.flatten(values), parts, name)
    return list(composite.assemble(wanted, results)) if wanted else results


def _arranged(results: list[Tensor] | Operation, Tout: Any) -> Any:
    return results if isinstance(Tout, list | tuple) else results[0]  # type: ignore[index]


def _decorating(op: Callable[..., Any], func: Callable[..., Any] | None, **options: Any) -> Any:
    if func is None:
        return partial(op, **options)
    return wraps(func)(lambda *inputs: op(func, list(inputs), **options))


def _specs(Tout: Any) -> list[TypeSpec]:
    if Tout is None:
        raise TypeError(
            "Missing required argument: 'Tout'\n" + tr("It gives the dtype of each result, or [] for none.")
        )
    return [each if isinstance(each, TypeSpec) else TensorSpec(None, each) for each in nest.flatten(Tout)]


@export("py_function", v1=[], probe=False)
def py_function(
    func: Callable[..., Any] | None = None,
    inp: Sequence[TensorLike] | None = None,
    Tout: DTypeLike | Sequence[DTypeLike] | None = None,
    name: Name = None,
) -> Any:
    """Call Python on eager tensors from inside a graph. Gradients flow through it; static shapes are lost.

    Without `inp` it is a decorator.

    >>> halve = tf.function(lambda x: tf.py_function(lambda x: x.numpy() / 2, [x], tf.float32))
    >>> print(halve(tf.constant(3.0)))
    tf.Tensor(1.5, shape=(), dtype=float32)
    """
    wanted = _specs(Tout)
    if func is None or inp is None:
        return _decorating(py_function, func, Tout=Tout, name=name)
    with op_scope(name, "EagerPyFunc", *inp) as name:
        values = [x if isinstance(x, CompositeTensor) else convert_to_tensor(x) for x in inp]
        return _arranged(_call_with_values(func, values, wanted, name), Tout)


@export(v1=["py_function"], since="1.15")
def py_function_v1(func: Callable[..., Any], inp: Sequence[TensorLike], Tout: Any, name: Name = None) -> Any:
    """1.x's `py_function`."""
    return py_function(func, inp, Tout, name)


def _numpy_kernel(*arrays: Array, _func: Callable[..., Any], Tout: list[DType]) -> list[Array]:
    with overridden(**OUTSIDE), as_an_op():
        results = _listed(_func(*map(to_numpy, arrays)), len(Tout), drops_extras=False)
        found = [conversion.to_array(np.asarray(y), None, eager=True) for y in results]
    for index, (array, dtype) in enumerate(zip(found, Tout)):
        if (given := dtypes.of_array(array)) is not dtype:
            raise Refusal(
                f"{index}-th value returned by pyfunc is {given._cpp_name}, but expects {dtype._cpp_name}",
                tr(
                    "NumPy's numbers are 64-bit unless told otherwise. Convert it: np.{}(result).", dtype.name
                ),
            )
    return found


PY_FUNC = Op(
    "PyFunc",
    _numpy_kernel,
    {"input": ANYTHING},
    shape=lambda *shapes, Tout, **_: [None for _ in Tout],
    result=lambda dtype, Tout, **_: Tout,
    gradient=NO_GRADIENT,
    stateful=True,
    raw=True,
)
_PY_FUNC_STATELESS = replace(PY_FUNC, type="PyFuncStateless", stateful=False)


@export("numpy_function", v1=[], probe=False)
def numpy_function(
    func: Callable[..., Any] | None = None,
    inp: Sequence[TensorLike] | None = None,
    Tout: DTypeLike | Sequence[DTypeLike] | None = None,
    stateful: bool = True,
    name: Name = None,
) -> Any:
    """Like `py_function`, but the function gets NumPy arrays, and so no gradient flows through it.

    >>> median = tf.function(lambda x: tf.numpy_function(np.median, [x], tf.float32))
    >>> print(median(tf.constant([1.0, 9.0, 2.0])))
    tf.Tensor(2.0, shape=(), dtype=float32)
    """
    wanted = [spec.dtype for spec in _specs(Tout)]
    if func is None or inp is None:
        return _decorating(numpy_function, func, Tout=Tout, stateful=stateful, name=name)
    with op_scope(name, "PyFunc", *inp) as name:
        if executing_eagerly():  # Here TensorFlow calls it directly, and does not check `Tout`.
            result = func(*map(np.array, inp))
            found = [None if y is None else convert_to_tensor(y) for y in nest.flatten(result)]
            return found[0] if len(found) == 1 else found
        inputs = [convert_to_tensor(x) for x in inp]
        op = PY_FUNC if stateful else _PY_FUNC_STATELESS
        if not wanted:
            return perform(op, *inputs, name=name, _func=func, Tout=wanted)
        return _arranged(apply(op, *inputs, name=name, _func=func, Tout=wanted), Tout)


@export(v1=["numpy_function"], since="1.15")
def numpy_function_v1(
    func: Callable[..., Any], inp: Sequence[TensorLike], Tout: Any, name: Name = None
) -> Any:
    """1.x's `numpy_function`."""
    return numpy_function(func, inp, Tout, name=name)


@export(v1=["py_func"], instead=N_("In 2.x, use tf.numpy_function or tf.py_function."))
def py_func(
    func: Callable[..., Any], inp: Sequence[TensorLike], Tout: Any, stateful: bool = True, name: Name = None
) -> Any:
    """1.x's name for `numpy_function`."""
    return numpy_function(func, inp, Tout, stateful, name)
