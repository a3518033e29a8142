"""Overruling the gradient: stopping it, or supplying your own."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from tflite_edu.core.autodiff.tape import Recorder
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import get_default_graph
from tflite_edu.core.primitives.events import listening
from tflite_edu.core.primitives.op import DATA, NO_GRADIENT, Attrs, Rule
from tflite_edu.core.tracing import subgraphs
from tflite_edu.core.tracing.traced_graph import ALIAS, TracedGraph
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.core.variables.variable import Variable
from tflite_edu.locale import tr

STOP_GRADIENT = replace(ALIAS, type="StopGradient", inputs={"input": DATA}, gradient=NO_GRADIENT)


@export("stop_gradient")
def stop_gradient(input: TensorLike, name: Name = None) -> Tensor:
    """The same value, which gradients treat as a constant.

    >>> x = tf.Variable(3.0)
    >>> with tf.GradientTape() as tape:
    ...     y = x * tf.stop_gradient(x)
    >>> print(tape.gradient(y, x))
    tf.Tensor(3.0, shape=(), dtype=float32)
    """
    return composite.map_components(lambda x: apply(STOP_GRADIENT, x, name=name), input)


def _overruled(
    gs: list[Any], ys: list[Tensor], *inputs: Tensor, _dtypes: list[DType], grad: Rule | TracedGraph
) -> list[Any]:
    if isinstance(grad, TracedGraph):
        captured = inputs[len(inputs) - len(grad.captured) :]
        return [None] * len(ys) + subgraphs.call(grad, [*gs, *captured], {})
    return [None] * len(ys) + grad(gs)


# Its inputs are a function's results, which it hands on, and then that function's own inputs. The
# gradient goes straight from the one to the other, past all that the function did.
BYPASS = replace(subgraphs.IDENTITY_N, gradient=_overruled, backward=None)


@export("custom_gradient", since="1.7")
def custom_gradient(f: Callable[..., Any] | None = None) -> Any:
    """Decorate a function that returns its result and `grad`, which gives the gradients of its inputs.

    If it reads trainable variables, `grad` also takes `variables=`, and returns their gradients second.

    >>> @tf.custom_gradient
    ... def gentle(x):
    ...     return tf.identity(x), lambda upstream: tf.clip_by_value(upstream, -1.0, 1.0)
    >>> x = tf.Variable(3.0)
    >>> with tf.GradientTape() as tape:
    ...     y = gentle(x) * 100
    >>> print(tape.gradient(y, x))
    tf.Tensor(1.0, shape=(), dtype=float32)
    """
    if f is None:
        return custom_gradient

    @wraps(f)
    def decorated(*args: Any, **kwargs: Any) -> Any:
        args = nest.map_leaves(lambda x: x.value() if isinstance(x, Variable) else x, args)
        recorder = Recorder(watches_variables=True)
        with listening(recorder):
            result, grad = f(*args, **kwargs)
        handles = [tensor for tensor in recorder.watched.values() if tensor._variable is not None]
        inputs = [convert_to_tensor(x) for x in nest.flatten(args)]
        results = [convert_to_tensor(x) for x in nest.flatten(result)]
        backward = _checked(grad, len(inputs), [handle._variable for handle in handles])
        tensors = [*results, *inputs, *handles]
        attrs: Attrs = {"_dtypes": [x.dtype for x in results], "grad": backward}
        if not executing_eagerly() and get_default_graph().building_function:
            attrs["grad"] = _traced(backward, results)
            tensors += attrs["grad"].captured
        return nest.pack(result, apply(BYPASS, *tensors, **attrs))

    return decorated


def _checked(grad: Rule, count: int, variables: list[Any]) -> Rule:
    spec = inspect.getfullargspec(grad)
    if variables and not (spec.varkw or "variables" in spec.args + spec.kwonlyargs):
        raise TypeError(
            "@tf.custom_gradient grad_fn must accept keyword argument 'variables', since function "
            f"uses variables: {[variable.name for variable in variables]}\n"
            + tr("Or pass them in as arguments.")
        )

    def backward(upstream: list[Any]) -> list[Any]:
        of_inputs, of_variables = grad(*upstream, variables=variables) if variables else (grad(*upstream), [])
        found = nest.flatten(of_inputs) + list(of_variables)
        if len(found) != count + len(variables):
            raise ValueError(
                f"custom_gradient function expected to return {count + len(variables)} gradients, but "
                f"returned {len(found)} instead.\n" + tr("Give one for each input, or None.")
            )
        return found

    return backward


def _traced(backward: Rule, results: list[Tensor]) -> TracedGraph:
    """`grad` may use tensors of the function being traced, which are gone by the time a tape needs it."""
    graph = TracedGraph("grad")
    upstream = [graph.add_argument(composite.spec_of(x)) for x in results]
    graph.trace(lambda: backward(upstream))
    return graph


@export("grad_pass_through", since="1.15")
def grad_pass_through(f: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a function so that gradients treat it as if it returned its input.

    >>> x = tf.Variable(2.7)
    >>> with tf.GradientTape() as tape:
    ...     y = tf.grad_pass_through(tf.floor)(x) * 3
    >>> print(y.numpy(), tape.gradient(y, x).numpy())
    6.0 3.0
    """

    def unchanged(*upstream: Tensor, variables: list[Variable] | None = None) -> Any:
        return upstream if variables is None else (upstream, [None] * len(variables))

    return wraps(f)(custom_gradient(lambda *args, **kwargs: (f(*args, **kwargs), unchanged)))
