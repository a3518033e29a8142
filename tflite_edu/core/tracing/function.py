"""`tf.function`: trace a Python function once for each kind of arguments, and run the graph from then on."""

import inspect
from collections.abc import Callable, Hashable, Sequence
from functools import partial, update_wrapper
from typing import Any

from tflite_edu.core import devices
from tflite_edu.core.context import executing_eagerly, overridden, state
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.tracing import subgraphs
from tflite_edu.core.tracing.arguments import Arguments, binding_error, converted, described
from tflite_edu.core.tracing.traced_graph import TracedGraph
from tflite_edu.core.values import composite, dims, nest
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import EagerTensor, SymbolicTensor


class ConcreteFunction:
    """One trace: a graph, and the kind of arguments that it was made for."""

    def __init__(self, function: Callable[..., Any], arguments: Arguments, shapes: list[Dims]) -> None:
        self.name = getattr(function, "__name__", "function")
        self.graph = TracedGraph(self.name)
        self._shapes = shapes
        self._key = arguments.key
        self._kept_alive = arguments.others  # The key may hold their ids, which must not be reused.
        specs = [spec._with_shape(shape) for spec, shape in zip(arguments.specs, shapes)]
        stand_ins = [
            self.graph.add_argument(spec, _label(spec, name)) for spec, name in zip(specs, arguments.names)
        ]
        for stand_in, value in zip(stand_ins, arguments.values):
            if not isinstance(value, TypeSpec):
                parts = map(id, composite.components(stand_in))
                self.graph._examples.update(zip(parts, composite.components(value)))
        self._specs = arguments.with_values(
            TensorSpec.from_tensor(x, x.op.name) if isinstance(x, SymbolicTensor) else spec
            for x, spec in zip(stand_ins, specs)
        )
        call = arguments.with_values(stand_ins)
        with overridden(device=""):  # Each call brings its own device.
            self.graph.trace(lambda: function(*call.args, **call.kwargs))
        self.graph._examples.clear()
        self.inputs, self.outputs = self.graph.inputs, self.graph.outputs
        self.structured_input_signature = (self._specs.args, self._specs.kwargs)
        self.structured_outputs = self.graph.structured_outputs

    def _accepts(self, arguments: Arguments) -> bool:
        pairs = zip(self._shapes, arguments.shapes)
        return self._key == arguments.key and all(a == b or dims.common(a, b) == a for a, b in pairs)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        bound = self._specs.signature.bind_partial(*args, **kwargs)
        # Python values were fixed by the trace, and may be left out.
        bound.arguments = {
            name: bound.arguments.get(name, fixed) for name, fixed in self._specs.arguments.items()
        }
        arguments = Arguments(converted(bound, self._specs.arguments))
        if any(isinstance(x, TypeSpec) for x in arguments.values) or not self._accepts(arguments):
            raise binding_error(bound, self._specs)
        return self._run(arguments.values)

    def _run(self, values: list[Any]) -> Structure:
        graph = self.graph
        inputs = [part for value in values for part in composite.components(value)] + graph.captured
        memory = state.runtime.function_memory.setdefault(self, {})
        is_plain = executing_eagerly() and not (state.listeners or state.device)
        if not (is_plain and all(type(x) is EagerTensor for x in inputs)):
            return subgraphs.call(graph, inputs, memory)
        # The same kernels in the same order, without the cost of a tensor for each value on the way.
        arrays = graph.run([tensor._value for tensor in inputs], memory, devices.current_gpu())
        return graph.pack_outputs(map(EagerTensor, arrays, (x.dtype for x in self.outputs)))

    def __repr__(self) -> str:
        return f"<ConcreteFunction {self.name}{described(self._specs)}>"


def _label(spec: TypeSpec, parameter: str) -> str:
    """The name of an argument's placeholder."""
    label = (spec.name if isinstance(spec, TensorSpec) else None) or parameter.lstrip("_")
    return label if label and label.isascii() else "arg"


class Function:
    """What `tf.function` makes of a Python function."""

    def __init__(
        self, python_function: Callable[..., Any], input_signature: Structure, reduce_retracing: bool
    ) -> None:
        update_wrapper(self, python_function, updated=())
        self.python_function = python_function
        self.input_signature = input_signature
        self._reduce_retracing = reduce_retracing
        self._signature = inspect.signature(python_function)
        self._traces: dict[Hashable, list[ConcreteFunction]] = {}
        self._tracing_count = 0

    def __get__(self, instance: Any, owner: type | None = None) -> "Function":
        """As a method, it keeps separate traces for each object."""
        if instance is None:
            return self
        methods = vars(instance).setdefault("_traced_methods", {})
        if self not in methods:
            method = self.python_function.__get__(instance, owner)
            methods[self] = Function(method, self.input_signature, self._reduce_retracing)
        return methods[self]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        arguments = self._bind(args, kwargs)
        return self._trace_for(arguments)._run(arguments.values)

    def get_concrete_function(self, *args: Any, **kwargs: Any) -> ConcreteFunction:
        """The trace for arguments like these, which may be tensors or `TensorSpec`s."""
        return self._trace_for(self._bind(args if args or kwargs else self.input_signature or (), kwargs))

    def experimental_get_tracing_count(self) -> int:
        return self._tracing_count

    def pretty_printed_concrete_signatures(self) -> str:
        return "\n".join(f"{t.name}{described(t._specs)}" for traces in self._traces.values() for t in traces)

    def _bind(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Arguments:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        if self.input_signature is None:
            return Arguments(bound)
        expected = self._signature.bind(*self.input_signature)
        expected.apply_defaults()
        arguments, specs = Arguments(converted(bound, expected.arguments)), Arguments(expected)
        if arguments.key != specs.key or not all(map(dims.compatible, arguments.shapes, specs.shapes)):
            raise binding_error(bound, expected)
        arguments.shapes = specs.shapes
        return arguments

    def _trace_for(self, arguments: Arguments) -> ConcreteFunction:
        traces = self._traces.setdefault(arguments.key, [])
        for trace in traces:
            if trace._accepts(arguments):
                return trace
        shapes = arguments.shapes
        for trace in traces if self._reduce_retracing else ():
            shapes = list(map(dims.common, shapes, trace._shapes))
        trace = ConcreteFunction(self.python_function, arguments, shapes)
        if trace.graph.new_variables and not self._tracing_count:
            self._tracing_count += 1  # The first call may make variables, if a second would then make none.
            trace = ConcreteFunction(self.python_function, arguments, shapes)
        if trace.graph.new_variables:
            raise ValueError(
                "tf.function only supports singleton tf.Variables created on the first call.\n"
                f"{trace.name} makes {trace.graph.new_variables[0].name} each time it is traced, but a graph "
                "would keep using the first. Make it outside, or only if it does not exist yet."
            )
        self._tracing_count += 1
        traces.append(trace)
        return trace


@export("function", v1=[])
def function(
    func: Callable[..., Any] | None = None,
    input_signature: Structure = None,
    autograph: bool = True,
    jit_compile: bool | None = None,
    reduce_retracing: bool = False,
    experimental_implements: object = None,
    experimental_autograph_options: object = None,
    experimental_attributes: object = None,
    experimental_relax_shapes: bool | None = None,
    experimental_compile: bool | None = None,
    experimental_follow_type_hints: bool | None = None,
) -> Any:
    """Turn a Python function into graphs. Its Python code runs only while it is traced.

    There is no AutoGraph here, whatever `autograph` says: write `tf.cond` and `tf.while_loop`.

    >>> @tf.function
    ... def double(x):
    ...     print("tracing for", x.shape)
    ...     return x * 2
    >>> print(double(tf.constant(1)) + double(tf.constant(2)))
    tracing for ()
    tf.Tensor(6, shape=(), dtype=int32)
    """
    unsupported(
        "tf.function",
        jit_compile=jit_compile,
        experimental_implements=experimental_implements,
        experimental_autograph_options=experimental_autograph_options,
        experimental_attributes=experimental_attributes,
        experimental_compile=experimental_compile,
        experimental_follow_type_hints=experimental_follow_type_hints,
    )
    if input_signature is not None and not (
        isinstance(input_signature, list | tuple)
        and all(isinstance(x, TypeSpec) for x in nest.flatten(input_signature))
    ):
        raise TypeError(f"input_signature must be a list of tf.TensorSpec, but is {input_signature!r}.")
    relaxes = bool(reduce_retracing or experimental_relax_shapes)
    decorate = partial(Function, input_signature=input_signature, reduce_retracing=relaxes)
    return decorate if func is None else decorate(func)


@export(v1=["function"], since="1.15")
def function_v1(
    func: Callable[..., Any] | None = None,
    input_signature: Structure = None,
    autograph: bool = True,
    experimental_autograph_options: object = None,
    experimental_relax_shapes: bool = False,
    experimental_compile: bool | None = None,
) -> Any:
    """1.x's `function`."""
    return function(
        func,
        input_signature,
        autograph,
        experimental_compile,
        experimental_relax_shapes,
        experimental_autograph_options=experimental_autograph_options,
    )
