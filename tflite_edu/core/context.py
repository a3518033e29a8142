"""What is current for this thread: the release, the default graph and session, the device, the listeners."""

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import TYPE_CHECKING, Any

from tflite_edu.core.exports import export
from tflite_edu.core.releases import LATEST, Release

if TYPE_CHECKING:
    from tflite_edu.core.call_site import CallSite
    from tflite_edu.core.graph.graph import Graph
    from tflite_edu.core.graph.session import Session
    from tflite_edu.core.primitives.events import Event

_HASH_MODULUS = 2**61 - 1


class Runtime:
    """One running TensorFlow. A process has one, and `with release(...)` lends a thread another."""

    def __init__(self, release: Release) -> None:
        self.release = release
        self.graph: Graph | None = None  # The default graph, made on first use.
        self.soft_placement: bool | None = None  # None until the program sets it.
        self.functions_run_eagerly = False
        self.reseed(None)

    def reseed(self, seed: float | None) -> None:
        self.seed = seed
        if isinstance(seed, float) and seed > 0:  # `Random` takes its hash, which has fewer bits in the page.
            numerator, denominator = seed.as_integer_ratio()
            seed = numerator * pow(denominator, -1, _HASH_MODULUS) % _HASH_MODULUS
        self.op_seeds = Random(seed)
        # What stateful ops remember between calls, when there is no Session to keep it.
        self.eager_memory: dict[Any, Any] = {}
        self.function_memory: weakref.WeakKeyDictionary[Any, dict[Any, Any]] = weakref.WeakKeyDictionary()


class ThreadState(threading.local):
    """Values on the class hold for the process. Setting one on `state` overrides it for one thread."""

    runtime = Runtime(LATEST)
    graphs: tuple["Graph", ...] = ()
    sessions: tuple["Session", ...] = ()
    listeners: tuple[Callable[["Event"], None], ...] = ()
    device = ""
    eager_scope = ""
    call_site: "CallSite | None" = None  # While a traced graph is replayed: where the current node was made.
    forced_eager = False  # Set while a kernel, such as a loop's, runs ops of its own.
    recoveries = 0  # How often all blocks have been closed by force: see interrupts.py.


state = ThreadState()


@contextmanager
def overridden(**changes: Any) -> Iterator[None]:
    """Change this thread's state for the length of a block."""
    own = vars(state)
    before = {name: own[name] for name in changes if name in own}
    recoveries = state.recoveries
    try:
        own.update(changes)
        yield
    finally:
        if own.get("recoveries", 0) == recoveries:
            for name in changes:
                own.pop(name, None)
            own.update(before)


@export("executing_eagerly", since="1.7")
def executing_eagerly() -> bool:
    """Tell whether ops run at once, rather than being added to a graph.

    >>> tf.executing_eagerly()
    True
    """
    return not state.graphs and (state.runtime.release.eager or state.forced_eager)


def eager_outside_functions() -> bool:
    """Whether ops would run at once but for the `tf.function`s being traced."""
    return state.runtime.release.eager and all(graph.building_function for graph in state.graphs)
