"""The one hook into the engine. Tapes, explorers and the grader all learn of ops by listening here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tflite_edu.core.call_site import find_call_site
from tflite_edu.core.context import state
from tflite_edu.core.primitives.op import Attrs, Op

if TYPE_CHECKING:
    from tflite_edu.core.graph.graph import Operation


@dataclass(slots=True, eq=False)
class Event:
    """An op was run eagerly, added to a graph, or run as a node of a graph."""

    op: Op
    inputs: Sequence[Any]  # Tensors. A setting, such as an axis, may be plain Python numbers.
    outputs: Sequence[Any]
    attrs: Attrs
    node: "Operation | None" = None
    ran: bool = True
    called: str = ""  # The function that the user called to make the op. `observe` fills it in.

    @property
    def type(self) -> str:
        return self.op.type


Listener = Callable[[Event], None]


def announce(event: Event) -> None:
    for listener in state.listeners:
        listener(event)


def tell(method: str, *details: Any) -> None:
    """Something happened that is not an op. Only listeners that have this method hear of it."""
    for listener in state.listeners:
        if hear := getattr(listener, method, None):
            hear(*details)


def sees_traces(listener: Listener) -> bool:
    """Whether it is told of the ops inside a graph, as they are traced and as they run. A tape is not."""
    return getattr(listener, "sees_traces", True)


def add_listener(listener: Listener) -> None:
    state.listeners += (listener,)


def remove_listener(listener: Listener) -> None:
    state.listeners = tuple([each for each in state.listeners if each is not listener])


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    try:
        add_listener(listener)
        yield
    finally:
        remove_listener(listener)


@contextmanager
def observe() -> Iterator[list[Event]]:
    """Collect an event for every op that this thread builds or runs in a `with` block."""
    events: list[Event] = []

    def collect(event: Event) -> None:
        event.called = (event.node._call_site if event.node else find_call_site()).called
        events.append(event)

    with listening(collect):
        yield events
