"""`tf.function`: trace a Python function once for each kind of arguments, and run the graph from then on."""

import importlib
import inspect
import threading
import weakref
from collections.abc import Callable, Hashable, Sequence
from functools import partial, update_wrapper
from typing import Any

from tflite_edu.core.context import state
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.events import tell
from tflite_edu.core.tracing.arguments import Arguments, binding_error, converted, described
from tflite_edu.core.tracing.concrete_function import ConcreteFunction
from tflite_edu.core.tracing.traced_graph import TracedGraph
from tflite_edu.core.values import dims, nest
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TypeSpec
from tflite_edu.locale import tr


class Traces(dict[Hashable, list[ConcreteFunction]]):
    """The traces of a function, or of one object's method, by the key of their arguments."""

    def __init__(self, signature: inspect.Signature) -> None:
        self.signature = signature
        self.count = 0
        self.lock = threading.RLock()  # Two threads that make the same first call must share one trace.
        self.watchers: dict[Hashable, list[weakref.ref]] = {}

    def add(self, key: tuple[Hashable, ...], trace: ConcreteFunction) -> None:
        """A trace for an object is dropped with that object, since no call can ask for it again."""
        self.setdefault(key, []).append(trace)
        objects = (part() for part in key if isinstance(part, weakref.ref))
        self.watchers[key] = [weakref.ref(each, lambda _: self._drop(key)) for each in objects]

    def _drop(self, key: Hashable) -> None:
        self.pop(key, None)
        self.watchers.pop(key, None)


class Function:
    """What `tf.function` makes of a Python function."""

    def __init__(
        self,
        python_function: Callable[..., Any],
        input_signature: Structure,
        reduce_retracing: bool,
        autograph: frozenset[Any] | None,
    ) -> None:
        update_wrapper(self, python_function, updated=())
        self.python_function = python_function
        self.input_signature = input_signature
        self._reduce_retracing = reduce_retracing
        self._autograph = autograph  # Its optional features, or None if it is off.
        self._traces = Traces(inspect.signature(python_function))
        self._methods: dict[int, Traces] = {}

    def __get__(self, instance: Any, owner: type | None = None) -> "Function":
        """As a method, it keeps separate traces for each object. They are no attribute of that object."""
        if instance is None:
            return self
        method = self.python_function.__get__(instance, owner)
        if id(instance) not in self._methods:
            self._methods.setdefault(id(instance), Traces(inspect.signature(method)))
            if type(instance).__weakrefoffset__:
                weakref.finalize(instance, self._methods.pop, id(instance), None)
            else:
                vars(self._methods[id(instance)])["owner"] = instance  # Or its id could be reused.
        bound = object.__new__(Function)
        traces = self._methods[id(instance)]
        vars(bound).update(vars(self), python_function=method, __wrapped__=method, _traces=traces)
        return bound

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts with no traces, since they would use the original's variables."""
        return Function, (self.python_function, self.input_signature, self._reduce_retracing, self._autograph)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if state.runtime.functions_run_eagerly:
            return self.python_function(*args, **kwargs)
        arguments = self._bind(args, kwargs)
        return self._trace_for(arguments)._run(arguments.values + arguments.variables)

    def get_concrete_function(self, *args: Any, **kwargs: Any) -> ConcreteFunction:
        """The trace for arguments like these, which may be tensors or `TensorSpec`s."""
        return self._trace_for(self._bind(args if args or kwargs else self.input_signature or (), kwargs))

    def experimental_get_tracing_count(self) -> int:
        return self._traces.count

    def pretty_printed_concrete_signatures(self) -> str:
        return "\n".join(f"{t.name}{described(t._specs)}" for traces in self._traces.values() for t in traces)

    def _bind(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Arguments:
        signature = self._traces.signature
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        if self.input_signature is None:
            return Arguments(bound)
        expected = signature.bind(*self.input_signature)
        expected.apply_defaults()
        arguments, specs = Arguments(converted(bound, expected.arguments)), Arguments(expected)
        if arguments.key != specs.key or not all(map(dims.compatible, arguments.shapes, specs.shapes)):
            raise binding_error(bound, expected)
        arguments.shapes = specs.shapes
        return arguments

    def _trace_for(self, arguments: Arguments) -> ConcreteFunction:
        with self._traces.lock:
            traces = self._traces.get(arguments.key, ())
            for trace in traces:
                if trace._accepts(arguments):
                    return trace
            shapes = arguments.shapes
            for trace in traces if self._reduce_retracing else ():
                shapes = list(map(dims.common, shapes, trace._shapes))
            trace = self._new_trace(arguments, shapes)
            if trace.graph.new_variables and not self._traces.count:
                self._traces.count += (
                    1  # The first call may make variables, if a second would then make none.
                )
                trace = self._new_trace(arguments, shapes)
            if trace.graph.new_variables:
                raise ValueError(
                    "tf.function only supports singleton tf.Variables created on the first call.\n"
                    + tr(
                        "{} makes {} each time it is traced, but a graph would keep using the first. "
                        "Make it outside, or only if it does not exist yet.",
                        trace.name,
                        trace.graph.new_variables[0].name,
                    )
                )
            self._traces.count += 1
            self._traces.add(arguments.key, trace)
            return trace

    def _new_trace(self, arguments: Arguments, shapes: list[Dims]) -> ConcreteFunction:
        def trace(function: Callable[..., Any], autograph: frozenset[Any] | None) -> ConcreteFunction:
            graph = TracedGraph(getattr(self.python_function, "__name__", "function"))
            graph._autograph = autograph
            return ConcreteFunction(function, graph, arguments, shapes)

        tell("function_traced")
        if self._autograph is None:
            return trace(self.python_function, None)
        calls = importlib.import_module("tflite_edu.library.autograph.calls")  # Slow, so not at start.
        return calls.trace_converted(trace, self.python_function, self._autograph)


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

    With `autograph`, an `if`, `while` or `for` on a tensor becomes a branch or a loop of the graph.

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
    features = frozenset(nest.flatten(experimental_autograph_options or ())) if autograph else None
    decorate = partial(
        Function, input_signature=input_signature, reduce_retracing=relaxes, autograph=features
    )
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


@export(
    "config.run_functions_eagerly",
    "config.experimental_run_functions_eagerly",
    since={"config.run_functions_eagerly": "2.21"},
)
def run_functions_eagerly(run_eagerly: bool) -> None:
    """Make every `tf.function` call its Python function, as if undecorated. It helps to find a bug.

    >>> tf.config.run_functions_eagerly(True)
    >>> tf.function(lambda: tf.executing_eagerly())()
    True
    >>> tf.config.run_functions_eagerly(False)
    """
    state.runtime.functions_run_eagerly = bool(run_eagerly)


@export("config.functions_run_eagerly", since="2.21")
def functions_run_eagerly() -> bool:
    """Tell whether `run_functions_eagerly` is on.

    >>> tf.config.functions_run_eagerly()
    False
    """
    return state.runtime.functions_run_eagerly
