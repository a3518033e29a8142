"""`tf.function`: trace a Python function once for each kind of arguments, and run the graph from then on."""

import inspect
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial, update_wrapper
from typing import Any, Self

import numpy as np

from tflite_edu.core.context import executing_eagerly, overridden, state
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.tracing.traced_graph import TracedGraph
from tflite_edu.core.values import dims, dtypes, nest
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor


@export("TensorSpec", since="1.15")
class TensorSpec:
    """A kind of tensor: a dtype, and a shape in which None allows any size.

    >>> tf.TensorSpec([None, 3]).is_compatible_with(tf.zeros([5, 3]))
    True
    """

    def __init__(self, shape: Any, dtype: Any = dtypes.float32, name: Name = None) -> None:
        self.shape = TensorShape(shape)
        self.dtype = dtypes.base(dtype)
        self.name = name

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: Name = None) -> Self:
        return cls(tensor.shape, tensor.dtype, name)

    @classmethod
    def from_spec(cls, spec: "TensorSpec", name: Name = None) -> Self:
        return cls(spec.shape, spec.dtype, name or spec.name)

    def is_compatible_with(self, spec_or_tensor: Any) -> bool:
        return self.dtype is spec_or_tensor.dtype and self.shape.is_compatible_with(spec_or_tensor.shape)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorSpec) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash((self.shape, self.dtype))

    def __repr__(self) -> str:
        return f"TensorSpec(shape={self.shape}, dtype={self.dtype!r}, name={self.name!r})"


class _Arguments:
    """The arguments of one call, split into the tensors and everything else."""

    def __init__(self, bound: inspect.BoundArguments) -> None:
        self.bound = bound
        self.tensors: list[Any] = []
        self.names: list[str] = []
        self.others: list[Any] = []
        key: list[Hashable] = []
        for name, value in bound.arguments.items():
            key += [self._sort(name, leaf) for leaf in nest.flatten(value)]
            key.append(nest.layout(value))
        self.key = tuple(key)  # Calls with one key can share a graph, if their tensors' shapes allow.
        self.shapes = [tensor.shape._dims for tensor in self.tensors]

    def _sort(self, name: str, leaf: Any) -> Hashable:
        if _is_tensor_argument(leaf):
            self.tensors.append(leaf if isinstance(leaf, TensorSpec) else convert_to_tensor(leaf))
            self.names.append(name)
            return self.tensors[-1].dtype.name
        self.others.append(leaf)
        if isinstance(leaf, Operand) or not isinstance(leaf, Hashable):
            return ("object", id(leaf))
        return (type(leaf), leaf if leaf == leaf else "nan")

    def with_tensors(self, tensors: Iterable[Any]) -> inspect.BoundArguments:
        supply = iter(tensors)
        values = {
            name: nest.map_leaves(lambda leaf: next(supply) if _is_tensor_argument(leaf) else leaf, value)
            for name, value in self.bound.arguments.items()
        }
        return inspect.BoundArguments(self.bound.signature, values)


def _is_tensor_argument(leaf: Any) -> bool:
    return isinstance(leaf, Tensor | TensorSpec | np.ndarray | np.generic)


class ConcreteFunction:
    """One trace: a graph, and the kind of arguments that it was made for."""

    def __init__(self, function: Callable[..., Any], arguments: _Arguments, shapes: list[Dims]) -> None:
        self.name = getattr(function, "__name__", "function")
        self.graph = TracedGraph(self.name)
        self._shapes = shapes
        self._key = arguments.key
        self._kept_alive = arguments.others  # The key may hold their ids, which must not be reused.
        for tensor, shape, name in zip(arguments.tensors, shapes, arguments.names):
            label = (tensor.name if isinstance(tensor, TensorSpec) else None) or name.lstrip("_")
            argument = self.graph.add_argument(
                tensor.dtype, shape, label if label.isascii() and label else "arg"
            )
            if isinstance(tensor, Tensor):
                self.graph._examples[id(argument)] = tensor
        self._specs = arguments.with_tensors(
            TensorSpec.from_tensor(x, x.op.name) for x in self.graph.arguments
        )
        call = arguments.with_tensors(self.graph.arguments)
        with overridden(device=""):  # Each call brings its own device.
            self.graph.trace(lambda: function(*call.args, **call.kwargs))
        self.graph._examples.clear()
        self.inputs, self.outputs = self.graph.inputs, self.graph.outputs
        self.structured_input_signature = (self._specs.args, self._specs.kwargs)
        self.structured_outputs = self.graph.structured_outputs

    def _accepts(self, arguments: _Arguments) -> bool:
        pairs = zip(self._shapes, arguments.shapes)
        return self._key == arguments.key and all(a == b or dims.common(a, b) == a for a, b in pairs)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        bound = self._specs.signature.bind_partial(*args, **kwargs)
        # Python values were fixed by the trace, and may be left out.
        bound.arguments = {
            name: bound.arguments.get(name, fixed) for name, fixed in self._specs.arguments.items()
        }
        arguments = _Arguments(_converted(bound, self._specs.arguments))
        if any(isinstance(x, TensorSpec) for x in arguments.tensors) or not self._accepts(arguments):
            raise _binding_error(bound, self._specs)
        return self._run(arguments.tensors)

    def _run(self, tensors: list[Any]) -> Any:
        inputs = [*tensors, *self.graph.captured]
        memory = state.runtime.function_memory.setdefault(self, {})
        is_plain = executing_eagerly() and not (state.listeners or state.device)
        if not (is_plain and all(type(x) is EagerTensor for x in inputs)):
            return self.graph.pack_outputs(self.graph.replay(inputs, memory))
        arrays = self.graph.run([tensor._value for tensor in inputs], memory)
        return self.graph.pack_outputs(map(EagerTensor, arrays, (x.dtype for x in self.outputs)))

    def __repr__(self) -> str:
        return f"<ConcreteFunction {self.name}{_described(self._specs)}>"


def _described(bound: inspect.BoundArguments) -> str:
    specs = nest.map_leaves(
        lambda x: TensorSpec.from_tensor(x) if isinstance(x, Tensor) else x, bound.arguments
    )
    return f"({', '.join(f'{name}={value!r}' for name, value in specs.items())})"


def _binding_error(given: inspect.BoundArguments, expected: inspect.BoundArguments) -> TypeError:
    return TypeError(
        "Binding inputs to tf.function failed.\n"
        f"It was called with {_described(given)}, but takes {_described(expected)}."
    )


def _converted(bound: inspect.BoundArguments, specs: dict[str, Any]) -> inspect.BoundArguments:
    """Where a tensor is expected, make one of Python data."""

    def convert(spec: Any, value: Any) -> Any:
        if isinstance(spec, TensorSpec) and not isinstance(value, TensorSpec):
            return convert_to_tensor(value, dtype_hint=spec.dtype)
        if isinstance(spec, dict) and isinstance(value, dict):
            return {key: convert(spec.get(key), part) for key, part in value.items()}
        if isinstance(spec, list | tuple) and isinstance(value, list | tuple) and len(spec) == len(value):
            return nest.pack(spec, nest.flatten(list(map(convert, spec, value))))
        return value

    bound.arguments = convert(specs, bound.arguments)
    return bound


class Function:
    """What `tf.function` makes of a Python function."""

    def __init__(
        self, python_function: Callable[..., Any], input_signature: Any, reduce_retracing: bool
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
        return self._trace_for(arguments)._run(arguments.tensors)

    def get_concrete_function(self, *args: Any, **kwargs: Any) -> ConcreteFunction:
        """The trace for arguments like these, which may be tensors or `TensorSpec`s."""
        return self._trace_for(self._bind(args if args or kwargs else self.input_signature or (), kwargs))

    def experimental_get_tracing_count(self) -> int:
        return self._tracing_count

    def pretty_printed_concrete_signatures(self) -> str:
        return "\n".join(
            f"{t.name}{_described(t._specs)}" for traces in self._traces.values() for t in traces
        )

    def _bind(self, args: Sequence[Any], kwargs: dict[str, Any]) -> _Arguments:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        if self.input_signature is None:
            return _Arguments(bound)
        expected = self._signature.bind(*self.input_signature)
        expected.apply_defaults()
        arguments, specs = _Arguments(_converted(bound, expected.arguments)), _Arguments(expected)
        if arguments.key != specs.key or not all(map(dims.compatible, arguments.shapes, specs.shapes)):
            raise _binding_error(bound, expected)
        arguments.shapes = specs.shapes
        return arguments

    def _trace_for(self, arguments: _Arguments) -> ConcreteFunction:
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
    input_signature: Any = None,
    autograph: bool = True,
    jit_compile: bool | None = None,
    reduce_retracing: bool = False,
    experimental_implements: Any = None,
    experimental_autograph_options: Any = None,
    experimental_attributes: Any = None,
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
        and all(isinstance(x, TensorSpec) for x in nest.flatten(input_signature))
    ):
        raise TypeError(f"input_signature must be a list of tf.TensorSpec, but is {input_signature!r}.")
    relaxes = bool(reduce_retracing or experimental_relax_shapes)
    decorate = partial(Function, input_signature=input_signature, reduce_retracing=relaxes)
    return decorate if func is None else decorate(func)


@export(v1=["function"], since="1.15")
def function_v1(
    func: Any = None,
    input_signature: Any = None,
    autograph: bool = True,
    experimental_autograph_options: Any = None,
    experimental_relax_shapes: bool = False,
    experimental_compile: Any = None,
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
