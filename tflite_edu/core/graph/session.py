"""Sessions: they run graphs, and keep the values of a graph's variables between runs."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, Self

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.call_site import warn_of_leniency
from tflite_edu.core.context import overridden, state
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.feeds import as_feed, as_fetch, fed_value, feed_pairs, fetched_value
from tflite_edu.core.graph.graph import Graph, Operation, get_default_graph
from tflite_edu.core.graph.plan import Plan
from tflite_edu.core.graph.session_config import ConfigProto
from tflite_edu.core.graph.steps import Memory
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.tensor import SymbolicTensor, TensorLike
from tflite_edu.locale import N_, tr

FeedDict = Mapping[Any, TensorLike]


@export(v1=["Session"], instead=N_("In 2.x ops run at once, and .numpy() gives a result."))
class Session:
    """Computes the tensors of one graph.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
    ...     x = tf.compat.v1.placeholder(tf.float32, [None])
    ...     print(sess.run(x * 2, {x: [1, 2, 3]}))
    [2. 4. 6.]
    """

    def __init__(
        self, target: str = "", graph: Graph | None = None, config: ConfigProto | None = None
    ) -> None:
        if not isinstance(target, str):
            raise TypeError(
                f"target must be a string, but got {type(target)}.\n" + tr("Write Session(graph=...).")
            )
        unsupported("Session", target=target)
        if graph is not None and not isinstance(graph, Graph):
            raise TypeError(f"graph must be a tf.Graph, but got {type(graph)}")
        self.graph = graph or get_default_graph()
        self._config = config or ConfigProto()
        self._soft_in_tensorflow = (
            config.allow_soft_placement if config else devices.get_soft_device_placement()
        )
        self._plans: dict[Any, Plan] = {}
        self._memory: Memory = {}
        self._closed = False
        self._blocks = ExitStack()

    def run(
        self,
        fetches: Structure,
        feed_dict: FeedDict | None = None,
        options: object = None,
        run_metadata: object = None,
    ) -> Structure:
        """Compute `fetches`, which may be nested in lists and dicts, using the values in `feed_dict`."""
        unsupported("Session.run", options=options, run_metadata=run_metadata)
        if self._closed:
            raise RuntimeError(
                "Attempted to use a closed Session.\n" + tr("A session closes when its `with` block ends.")
            )
        if not self.graph._nodes:
            raise RuntimeError(
                "The Session graph is empty. Add operations to the graph before calling run().\n"
                + tr(
                    "In 2.x ops run at once and join no graph. Call tf.compat.v1.disable_v2_behavior() "
                    "first, or build inside `with graph.as_default():`."
                )
            )
        wanted = nest.map_leaves(composite.unfolded, fetches)
        elements: list[Any] = [as_fetch(self.graph, each) for each in nest.flatten(wanted)]
        if feed_dict is not None and not hasattr(feed_dict, "items"):
            raise TypeError(
                f"feed_dict must be a dict, not a {type(feed_dict).__name__}.\n"
                + tr("To fetch several tensors, put them in one list: sess.run([a, b]).")
            )
        feeds, fed, given = [], [], {}
        for key, value in feed_pairs(feed_dict.items()) if feed_dict else ():
            tensor = as_feed(self.graph, key)
            feeds.append(tensor)
            fed.append(fed_value(tensor, value))
            given[id(tensor)] = value

        results = iter(self._plan(feeds, elements).run(fed, self._memory))
        found = [None if isinstance(e, Operation) else fetched_value(next(results)) for e in elements]
        for index, element in enumerate(elements):
            if id(element) in given:  # It never entered the graph: a str stays a str, and a scalar an array.
                found[index] = np.array(given[id(element)], element.dtype._numpy)
        return nest.pack(wanted, found)

    def _plan(self, feeds: list[SymbolicTensor], elements: list[Any]) -> Plan:
        key = (tuple(map(id, feeds)), tuple(map(id, elements)))
        if key not in self._plans:
            tensors = [each for each in elements if not isinstance(each, Operation)]
            targets = [each for each in elements if isinstance(each, Operation)]
            self._plans[key] = Plan(feeds, tensors, targets, self._place)
        return self._plans[key]

    def _place(self, node: Operation) -> int | None:
        config = self._config
        soft = config.allow_soft_placement
        gpu = None if config.device_count.get("GPU") == 0 else devices.choose(node.device, soft)
        if not self._soft_in_tensorflow and not devices.is_granted(node.device, gpu):
            warn_of_leniency(
                tr(
                    "The session has no {}. To let it use another device, give it "
                    "`config=ConfigProto(allow_soft_placement=True)`.",
                    node.device,
                )
            )
        if config.log_device_placement:
            print(f"{node.name}: ({node.type}): {devices.full_name(gpu)}")
        return gpu

    def close(self) -> None:
        """Let go of the variables' values."""
        self._closed = True
        self._plans.clear()
        self._memory.clear()

    @contextmanager
    def as_default(self) -> Iterator[Self]:
        """Let `tensor.eval()` and `op.run()` use this session in a `with` block, without closing it after."""
        with overridden(sessions=(*state.sessions, self)):
            yield self

    def __enter__(self) -> Self:
        self._blocks.enter_context(self.graph.as_default())
        return self._blocks.enter_context(self.as_default())

    def __exit__(self, *_error: object) -> None:
        self._blocks.close()
        self.close()


@export(v1=["InteractiveSession"], instead=N_("In 2.x ops run at once, and .numpy() gives a result."))
class InteractiveSession(Session):
    """A session that makes itself the default until it is closed, so that `tensor.eval()` just works.

    >>> with tf.Graph().as_default():
    ...     sess = tf.compat.v1.InteractiveSession()
    ...     print(tf.ones([2]).eval())
    ...     sess.close()
    [1. 1.]
    """

    def __init__(
        self, target: str = "", graph: Graph | None = None, config: ConfigProto | None = None
    ) -> None:
        super().__init__(target, graph, config)
        self._default_graph = graph
        state.sessions += (self,)
        if graph is not None:
            state.graphs += (graph,)

    def close(self) -> None:
        super().close()
        state.sessions = tuple(each for each in state.sessions if each is not self)
        if state.graphs and state.graphs[-1] is self._default_graph:
            state.graphs = state.graphs[:-1]
        self._default_graph = None


@export(v1=["get_default_session"])
def get_default_session() -> Session | None:
    """The session that `tensor.eval()` would use, if there is one.

    >>> print(tf.compat.v1.get_default_session())
    None
    """
    return state.sessions[-1] if state.sessions else None
