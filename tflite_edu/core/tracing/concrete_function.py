"""One trace of a `tf.function`, and how it is called."""

import inspect
from collections.abc import Callable
from typing import Any

from tflite_edu.core import devices
from tflite_edu.core.autodiff.tape import is_recorded
from tflite_edu.core.context import executing_eagerly, overridden, state
from tflite_edu.core.errors import InvalidArgumentError
from tflite_edu.core.tracing import subgraphs
from tflite_edu.core.tracing.arguments import Arguments, binding_error, converted, described, left_out
from tflite_edu.core.tracing.traced_graph import TracedGraph
from tflite_edu.core.values import composite, dims, nest
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import EagerTensor, SymbolicTensor, Tensor
from tflite_edu.locale import tr


class ConcreteFunction:
    """One trace: a graph, and the kind of arguments that it was made for."""

    def __init__(
        self, function: Callable[..., Any], graph: TracedGraph, arguments: Arguments, shapes: list[Dims]
    ) -> None:
        self.name = graph.name
        self.graph = graph
        self._shapes = shapes
        self._key = arguments.key
        self._kept_alive = arguments.kept_alive
        specs = [spec._with_shape(shape) for spec, shape in zip(arguments.specs, shapes)]
        stand_ins = [
            graph.add_argument(spec, _label(name, spec)) for spec, name in zip(specs, arguments.names)
        ]
        for stand_in, value in zip(stand_ins, arguments.values):
            if not isinstance(value, TypeSpec):
                graph._examples.update(
                    zip(map(id, composite.components(stand_in)), composite.components(value))
                )
        for name, handle in arguments.handles.values():
            graph._capture(handle, _label(name))
        named = (
            TensorSpec.from_tensor(x, x.op.name) if isinstance(x, SymbolicTensor) else spec
            for x, spec in zip(stand_ins, specs)
        )
        self._specs = arguments.with_values(named, holding=False)
        call = arguments.with_values(stand_ins)
        with overridden(device=""):  # Each call brings its own device.
            graph.trace(lambda: function(*call.args, **call.kwargs))
        graph._examples.clear()
        graph.make_arguments(arguments.variables)
        self.inputs, self.outputs = graph.inputs, graph.outputs
        self.structured_input_signature = (self._specs.args, self._specs.kwargs)
        self.structured_outputs = graph.structured_outputs

    def _accepts(self, arguments: Arguments) -> bool:
        pairs = zip(self._shapes, arguments.shapes)
        return self._key == arguments.key and all(a == b or dims.common(a, b) == a for a, b in pairs)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            arguments = self._bind(args, kwargs)
        except TypeError:
            expected = self.graph.arguments
            if kwargs or len(args) != len(expected) or not all(isinstance(x, Tensor) for x in args):
                raise
            # As in TensorFlow, a call may also give just the graph's inputs.
            _check_dtypes(self.name, args, expected)
            if not all(dims.compatible(x._dims, y._dims) for x, y in zip(args, expected)):
                raise
            return self._run(list(args))
        return self._run(arguments.values + arguments.variables)

    def _bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
        given = self._specs.signature.bind_partial(*args, **kwargs).arguments
        # Python values were fixed by the trace, and may be left out.
        filled = {
            name: given[name] if name in given else nest.map_leaves(left_out, fixed)
            for name, fixed in self._specs.arguments.items()
        }
        bound = converted(inspect.BoundArguments(self._specs.signature, filled), self._specs.arguments)
        arguments = Arguments(bound)
        count = sum(len(composite.components(x)) for x in arguments.values) + len(arguments.handles)
        is_whole = count == len(self.graph.arguments) and not any(
            isinstance(x, TypeSpec) for x in arguments.values
        )
        if not (is_whole and self._accepts(arguments)):
            raise binding_error(bound, self._specs)
        return arguments

    def _run(self, values: list[Any]) -> Structure:
        graph = self.graph
        inputs = [part for value in values for part in composite.components(value)] + graph.captured
        # Under a tape TensorFlow runs a copy of the graph, whose random ops start afresh.
        memory = state.runtime.function_memory.setdefault(self, {}).setdefault(is_recorded(inputs), {})
        is_plain = executing_eagerly() and not (state.listeners or state.device)
        if not (is_plain and all(type(x) is EagerTensor for x in inputs)):
            return subgraphs.call(graph, inputs, memory)
        # The same kernels in the same order, without the cost of a tensor for each value on the way.
        arrays = graph.plan(devices.current_gpu()).run([tensor._value for tensor in inputs], memory)
        return graph.pack_outputs(map(EagerTensor, arrays, (x.dtype for x in self.outputs)))

    def __repr__(self) -> str:
        return f"<ConcreteFunction {self.name}{described(self._specs)}>"


def _check_dtypes(name: str, given: tuple[Tensor, ...], expected: list[SymbolicTensor]) -> None:
    for index, (x, y) in enumerate(zip(given, expected)):
        if x.dtype is not y.dtype:
            error = _WrongInput if executing_eagerly() else TypeError
            raise error(
                f"cannot compute {name} as input #{index}(zero-based) was expected to be a "
                f"{y.dtype._cpp_name} tensor but is a {x.dtype._cpp_name} tensor\n"
                + tr(
                    "A concrete function serves one dtype. Cast the input, or call the tf.function, "
                    "which traces again."
                )
            )


class _WrongInput(InvalidArgumentError, TypeError):
    """TensorFlow raises the first of these. The first release of this engine raised the second."""

    def __init__(self, message: str) -> None:
        super().__init__(None, None, message)


def _label(parameter: str, spec: TypeSpec | None = None) -> str:
    """The name of an argument's placeholder."""
    label = (spec.name if isinstance(spec, TensorSpec) else None) or parameter.lstrip("_")
    return label if label and label.isascii() else "arg"
