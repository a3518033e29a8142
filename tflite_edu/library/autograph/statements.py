"""What `if`, `while`, `for` and `assert` do in converted code.

The converter has made a function of each block. `get_state` and `set_state` read and write the Python
variables that the blocks set, which become the results of a branch or the variables of a loop.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from tflite_edu.core.context import executing_eagerly, overridden
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.graph.scopes import control_dependencies
from tflite_edu.core.tracing.traced_graph import TracedGraph
from tflite_edu.core.values import dtypes, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.specs import TensorSpec
from tflite_edu.core.values.tensor import SymbolicTensor
from tflite_edu.library import mapping
from tflite_edu.library.autograph import checks
from tflite_edu.library.autograph.expressions import (
    Lazy,
    condition,
    is_dataset_in_a_graph,
    is_ragged_in_a_graph,
    len_,
    needs_a_node,
)
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, reshaping
from tflite_edu.ops.control import assertions, branches, loops

Setter = Callable[[Sequence[Any]], None]


class LoopState(NamedTuple):
    names: tuple[str, ...]
    get: Lazy
    set: Setter


def if_stmt(
    test: Any,
    body: Lazy,
    orelse: Lazy,
    get_state: Lazy,
    set_state: Setter,
    names: tuple[str, ...],
    count: int,
) -> None:
    """Only the first `count` of the variables are used after the statement."""
    if not needs_a_node(test):
        (body if test else orelse)()
        return
    before = get_state()

    def run(block: Lazy) -> Any:
        set_state(before)
        block()
        return get_state()[:count]

    results = checks.either(names, condition(test, "if statement"), lambda: run(body), lambda: run(orelse))
    set_state((*results, *before[count:]))


def assert_stmt(test: Any, message: Lazy) -> None:
    if needs_a_node(test):
        assertions.Assert(test, [message()])
    elif not test:
        raise AssertionError(message())


@contextmanager
def _rehearsal() -> Iterator[TracedGraph]:
    """Trace into a graph that is then thrown away, only to see what comes out."""
    with TracedGraph("rehearsal").as_default() as graph, overridden(listeners=()):
        yield graph  # type: ignore[misc]


def while_stmt(
    test: Lazy,
    body: Lazy,
    get_state: Lazy,
    set_state: Setter,
    names: tuple[str, ...],
    options: dict[str, Any],
) -> None:
    """The first value of the condition decides whether the graph loops, or Python does."""
    with nullcontext() if executing_eagerly() else _rehearsal():
        goes_on = test()
    if needs_a_node(goes_on):
        _graph_loop(test, body, LoopState(names, get_state, set_state), options)
        return
    while goes_on:
        body()
        goes_on = _in_python(
            test(),
            "The condition of while loop started as non-Tensor, then changed to Tensor.",
            tr("Start its variables as tensors, as in `i = tf.constant(0)`."),
        )


def _in_python(flag: Any, phrase: str, fix: str) -> bool:
    if isinstance(flag, SymbolicTensor):
        raise NotImplementedError(
            f"{phrase}\n"
            + tr("Python runs this loop while the function is traced, when no tensor has a value. {}", fix)
        )
    return bool(flag)


def for_stmt(
    iterable: Any,
    extra_test: Lazy | None,
    body: Callable[[Any], None],
    get_state: Lazy,
    set_state: Setter,
    names: tuple[str, ...],
    options: dict[str, Any],
) -> None:
    """`extra_test` turns false after a `break` or a `return`."""
    if is_dataset_in_a_graph(iterable):
        iterator: Any = iter(iterable)
        test = _while_both(extra_test, iterator._has_next)
        _graph_loop(test, lambda: body(iterator.get_next()), LoopState(names, get_state, set_state), options)
        return
    if is_ragged_in_a_graph(iterable) or needs_a_node(iterable):
        _graph_for(iterable, extra_test, body, LoopState(names, get_state, set_state), options)
        return
    if _has_ended(extra_test):
        return
    for item in iterable:
        body(item)
        if _has_ended(extra_test):
            break


def _has_ended(extra_test: Lazy | None) -> bool:
    """Whether a `break` or a `return` has ended a loop that Python runs."""
    if extra_test is None:
        return False
    phrase = (
        "break and return statements which depend on a TF condition are not supported in Python for loops."
    )
    return not _in_python(extra_test(), phrase, tr("Loop over tf.range or a tensor."))


def _while_both(extra_test: Lazy | None, has_more: Lazy) -> Lazy:
    return has_more if extra_test is None else lambda: branches.cond(extra_test(), has_more, lambda: False)


def _graph_for(
    iterable: Any,
    extra_test: Lazy | None,
    body: Callable[[Any], None],
    state: LoopState,
    options: dict[str, Any],
) -> None:
    if is_ragged_in_a_graph(iterable):
        count, read = len_(iterable), iterable.__getitem__
    else:
        tensor = convert_to_tensor(iterable)
        count = len_(tensor)
        read = mapping.RowReader(tensor).read if tensor.dtype in dtypes.INEXACT else tensor.__getitem__
        if isinstance(tensor, SymbolicTensor) and tensor.op.type == "Range":
            # So the loop's own variable has a value afterwards, even if there was no round.
            unset = [
                name == options["iterate_names"] and checks.is_undefined(x)
                for name, x in zip(state.names, state.get())
            ]
            state.set([tensor.op.inputs[0] if is_it else x for is_it, x in zip(unset, state.get())])
    index: Any = 0

    def set_state(values: Sequence[Any]) -> None:
        nonlocal index
        index = values[0]
        state.set(values[1:])

    def advance() -> None:
        nonlocal index
        body(read(index))
        index += 1

    counted = LoopState(("<row>", *state.names), lambda: (index, *state.get()), set_state)
    _graph_loop(_while_both(extra_test, lambda: index < count), advance, counted, options)


def _graph_loop(test: Lazy, body: Lazy, state: LoopState, options: dict[str, Any]) -> None:
    start = list(state.get())
    given = {id(value): shape for value, shape in options.get("shape_invariants", ())}
    invariants = [given.get(id(value)) for value in start]
    unset = [index for index, value in enumerate(start) if value is None or checks.is_undefined(value)]
    for index, after in zip(unset, _after_one_round(body, state, unset) if unset else ()):
        start[index] = nest.map_leaves(
            lambda spec: creation.zeros([n or 0 for n in spec.shape._dims or ()], spec.dtype), after
        )
        invariants[index] = nest.map_leaves(lambda spec: spec.shape, after)

    def unfinished(_has_run: Any, *values: Any) -> Any:
        state.set(values)
        return condition(test(), "while loop")

    def advance(_has_run: Any, *values: Any) -> list[Any]:
        state.set(nest.map_leaves(lambda leaf: leaf, values))  # A copy, in case the body appends to a list.
        body()
        after = state.get()
        for each in zip(state.names, values, after, invariants):
            checks.check_round(*each)
        return [True, *after]

    shapes = [
        nest.map_leaves(checks.spec_of, x) if shape is None else shape for x, shape in zip(start, invariants)
    ]
    has_run, *results = loops.while_loop(
        unfinished,
        advance,
        [False, *start],
        [TensorShape([]), *shapes] if given or unset else None,
        maximum_iterations=options.get("maximum_iterations"),
    )
    if unset:
        names = ", ".join(checks.named(state.names[index]) for index in unset)
        with control_dependencies(
            [assertions.Assert(has_run, [f"loop must iterate at least once to initialize {names}"])]
        ):
            for index in unset:
                results[index] = nest.map_leaves(reshaping.identity, results[index])
    state.set(results)


def _after_one_round(body: Lazy, state: LoopState, unset: list[int]) -> list[Any]:
    """Specs for the variables that only the loop's body gives a value to."""
    start = state.get()
    try:
        with _rehearsal() as graph:
            state.set(nest.map_leaves(lambda x: _unknown(graph, x), start))
            body()
            after = nest.map_leaves(checks.spec_of, state.get())
        why = ""
    except (UnboundLocalError, TypeError, ValueError, KeyError) as error:
        after = [None] * len(start)
        why = "\n" + tr("Tracing one round to find it raised {}: {}", type(error).__name__, error)
    finally:
        state.set(start)
    for index in unset:
        if all(isinstance(spec, TensorSpec) for spec in nest.flatten(after[index])):
            continue
        name = state.names[index]
        if name == checks.RETURNED:
            raise NotImplementedError(
                "a return statement cannot be placed inside this TensorFlow loop\n"
                + tr(
                    "Keep the result in a variable that is set before the loop, `break`, and return it "
                    "afterwards."
                )
            )
        phrase = "is not allowed to be None" if start[index] is None else "must be defined"
        raise ValueError(
            f"'{name}' {phrase} before the loop\n"
            + tr("The graph needs its dtype and shape. Give it a first value.{}", why)
        )
    return [after[index] for index in unset]


def _unknown(graph: TracedGraph, value: Any) -> Any:
    """A Python number that the loop changes will be a tensor, and must act as one."""
    spec = None if isinstance(value, Operand | CompositeTensor) else checks.spec_of(value)
    return value if spec is None else graph.add_argument(spec)
