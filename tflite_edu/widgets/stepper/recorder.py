"""Run a private copy of the learner's graph once, and write down all that the stepper will show."""

import linecache
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from tflite_edu.core import inspection
from tflite_edu.core.autodiff import backprop
from tflite_edu.core.context import overridden
from tflite_edu.core.errors import OpError
from tflite_edu.core.graph.feeds import as_feed, as_fetch, fed_value, feed_pairs
from tflite_edu.core.graph.graph import Graph, Operation, get_default_graph
from tflite_edu.core.graph.pruning import needed_nodes
from tflite_edu.core.graph.session import Session, get_default_session
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.values import composite, dtypes, nest
from tflite_edu.core.values.tensor import EagerTensor, SymbolicTensor
from tflite_edu.locale import tr
from tflite_edu.widgets import parts
from tflite_edu.widgets.controls import InvalidValue
from tflite_edu.widgets.programs import shortened
from tflite_edu.widgets.stepper.recording import VERSION, Edge, Failure, Frame, Node, Recording
from tflite_edu.widgets.stepper.unknowns import Unknowns

MOST_NODES, MOST_PRUNED, LONGEST_VALUE = 200, 12, 400


def _edge(tensor: SymbolicTensor, value: EagerTensor | None = None, unknowns: Sequence[str] = ()) -> Edge:
    actual = text = ""
    if value is not None and (array := inspection.contents(value)) is not None:
        actual = str(list(array.shape))
        text = np.array2string(array, 60, 4, True, threshold=30, edgeitems=2)
    static = inspection.static_shape(tensor)
    return Edge(
        name=tensor.name,
        dtype=tensor.dtype.name,
        static=tr("unknown") if static is None else str(list(static)),
        actual=actual,
        value=shortened(text, LONGEST_VALUE),
        unknowns=list(unknowns),
    )


def _node_of(element: Any) -> Operation:
    return element if isinstance(element, Operation) else element.op


def _graph_of(fetches: list[Any], session: Session | None) -> Graph:
    for fetch in fetches:
        if inspection.is_eager(fetch):
            raise InvalidValue(
                tr(
                    "The stepper needs tensors of a graph, and an eager tensor is only a value.\n"
                    "Build the computation inside `with tf.Graph().as_default():`."
                )
            )
    if session is not None:
        return session.graph
    return next((each.graph for each in fetches if hasattr(each, "graph")), None) or get_default_graph()


def _initialised(graph: Graph, wanted: list[Any], feeds: dict[Any, Any]) -> Session:
    """A new session with the variables that `wanted` needs, and those that their initial values need."""
    variables: dict[str, Any] = {}
    while wanted:
        found = (inspection.variable_of(y) for node in needed_nodes(wanted) for y in node.outputs)
        fresh = {each.name: each for each in found if each is not None and each.name not in variables}
        variables.update(fresh)
        wanted = [each.initializer for each in fresh.values()]
    session = Session(graph=graph)
    for variable in sorted(variables.values(), key=lambda each: inspection.position(each.op)):
        with suppress(OpError, TypeError, ValueError):  # The run itself will then fail, at its own node.
            session.run(
                variable.initializer,
                {x: value for x, value in feeds.items() if inspection.variable_of(x) is None},
            )
    return session


class RunRecorder:
    """Nodes are known by name, which a node shares with its copy."""

    def __init__(
        self, session: Session, wanted: list[Any], feeds: dict[Any, Any], sources: list[Any]
    ) -> None:
        self.wanted, self.feeds, self.sources = wanted, feeds, sources
        self.running = needed_nodes(wanted, feeds)
        if len(self.running) + len(feeds) > MOST_NODES:
            raise InvalidValue(
                tr(
                    "These fetches need {:,} nodes, and the stepper draws at most {}.\n"
                    "Fetch an earlier tensor, or feed one from the middle of the graph.",
                    len(self.running) + len(feeds),
                    MOST_NODES,
                )
            )
        for node in self.running:
            if (count := len(node.inputs) + len(node.outputs)) > MOST_NODES:
                raise InvalidValue(
                    tr(
                        "{} has {:,} inputs and outputs, and the stepper draws at most {}.\n"
                        "Try it on a smaller tensor.",
                        node.name,
                        count,
                        MOST_NODES,
                    )
                )
        self.roles: dict[Operation, Any] = {x.op: "fed" for x in feeds} | dict.fromkeys(self.running, "runs")
        self.pruned = [node for node in session.graph.get_operations() if node not in self.roles]
        shown = {*self.roles, *self.pruned[:MOST_PRUNED], *(x.op for x in sources)}
        self.shown = sorted(shown, key=inspection.position)
        self.rows = {node.name: row for row, node in enumerate(self.shown)}

        self.session = inspection.copy_session(session, needed_nodes([*wanted, *feeds, *sources]))
        self.edges: dict[str, Edge] = {}
        self.steps: list[Frame] = []
        self.failure: Failure | None = None
        self.unknowns = Unknowns()

    def run(self) -> None:
        for tensor, value in self.feeds.items():
            try:
                fed = EagerTensor(fed_value(tensor, value), tensor.dtype)
                self.edges[tensor.name] = _edge(tensor, fed, self.unknowns.of_fed(tensor))
            except (TypeError, ValueError) as error:
                return self._fail(tensor.op.name, error)
        gradients = self._add_gradients() if self.sources else {}
        fetches = (
            [each.name for each in self.wanted],
            [each for each in gradients.values() if each is not None],
        )
        try:
            with overridden(listeners=(self._note,)):
                self.session.run(fetches, {tensor.name: value for tensor, value in self.feeds.items()})
        except OpError as error:
            return self._fail(self._failed_node(error), error)
        for tensor, gradient in gradients.items():
            self._step_back(tensor, gradient, gradients)

    def _note(self, event: Event) -> None:
        node = event.node
        if node is None or node.graph is not self.session.graph:  # From inside a branch or a loop.
            return
        is_shown = node.name in self.rows
        for tensor, output in zip(node.outputs, event.outputs):
            why = self.unknowns.of_computed(tensor, event) if is_shown else ()
            self.edges.setdefault(tensor.name, _edge(tensor, output, why))
        if is_shown:
            self.steps.append(Frame(row=self.rows[node.name], gradient=None, says=""))

    def _failed_node(self, error: OpError) -> str:
        if error.op is not None and error.op.graph is self.session.graph and error.op.name in self.rows:
            return error.op.name
        done = {step["row"] for step in self.steps}
        waiting = [node.name for node in self.running if self.rows[node.name] not in done]
        empty = [x.op.name for x in self.wanted if x.name in self.edges and not self.edges[x.name]["actual"]]
        return [*waiting, *empty, _node_of(self.wanted[0]).name][0]

    def _fail(self, name: str, error: Exception) -> None:
        self.steps.append(Frame(row=self.rows[name], gradient=None, says=""))
        self.failure = Failure(
            row=self.rows[name], kind=type(error).__name__, message=parts.message_of(error)
        )

    def _add_gradients(self) -> dict[SymbolicTensor, Any]:
        """The gradient of the first fetch for every tensor between it and a source, from last to first."""
        between = dict.fromkeys(self.sources)
        for node in needed_nodes(self.wanted[:1], self.feeds):
            if any(x in between for x in node.inputs):
                between.update(dict.fromkeys(y for y in node.outputs if y.dtype is not dtypes.variant))
        tensors = sorted(between, key=lambda tensor: -inspection.position(tensor.op))
        with self.session.graph.as_default() as twin:
            target, *copies = (twin.get_tensor_by_name(x.name) for x in [self.wanted[0], *tensors])
            return dict(zip(tensors, backprop.gradients(target, copies)))

    def _step_back(self, tensor: SymbolicTensor, gradient: Any, gradients: dict[SymbolicTensor, Any]) -> None:
        reached = {x.op: None for x, found in gradients.items() if found is not None}
        users = [node.name for node in reached for x in node.inputs if x is tensor]
        target, edge = self.wanted[0], _edge(tensor)
        if gradient is None:
            says = tr("The gradient is None: no differentiable path leads from here to {}.", target.op.name)
            if tensor.dtype not in dtypes.INEXACT:
                says = tr("The gradient is None: {} tensors carry none.", tensor.dtype.name)
        else:
            edge = self.edges.get(gradient.name, edge)
            if tensor is target:
                says = tr("The backward pass starts here, with ones.")
            elif len(users) > 1:
                says = tr(
                    "It is used {} times, so what comes back from {} is added up.",
                    len(users),
                    parts.all_listed(users),
                )
            elif users:
                says = tr("The gradient comes back through {}.", users[0])
            else:
                says = tr("The gradient comes back through a node that was pruned.")
        name = f"∂{target.op.name}/∂{tensor.name.removesuffix(':0')}"
        self.steps.append(Frame(row=self.rows[tensor.op.name], gradient={**edge, "name": name}, says=says))

    def describe(self, node: Operation) -> Node:
        inputs = [x for x in node.inputs[:MOST_NODES] if x.op.name in self.rows]
        outputs = [y for y in node.outputs[:MOST_NODES] if y.dtype is not dtypes.variant]
        site = inspection.call_site(node)
        return Node(
            name=node.name,
            type=node.type,
            role=self.roles.get(node, "pruned"),
            fetched=any(_node_of(each) is node for each in self.wanted),
            inputs=[[self.rows[x.op.name], x.value_index] for x in inputs],
            waits_for=[self.rows[each.name] for each in node.control_inputs if each.name in self.rows],
            outputs=[self.edges.get(y.name) or _edge(y) for y in outputs],
            code=linecache.getline(site.file, site.line).strip()[:LONGEST_VALUE],
        )


def record(fetches: Any, feed_dict: Any, session: Session | None, gradients_of: Any) -> Recording:
    leaves = nest.flatten(nest.map_leaves(composite.unfolded, fetches))
    if not leaves:
        raise InvalidValue(tr("There is nothing to step through: give at least one tensor or op to fetch."))
    if feed_dict is not None and not hasattr(feed_dict, "items"):
        raise InvalidValue(tr("feed_dict must be a dict. To fetch several tensors, put them in one list."))
    if session is not None and (not isinstance(session, Session) or inspection.is_closed(session)):
        raise InvalidValue(
            tr("session must be an open Session. One that a `with` block made has closed with it.")
        )
    graph = _graph_of(leaves, session)
    if session is None and (default := get_default_session()) and default.graph is graph:
        session = default
    wanted: list[Any] = [as_fetch(graph, each) for each in leaves]
    feeds = {as_feed(graph, key): value for key, value in feed_pairs((feed_dict or {}).items())}
    sources: list[Any] = (
        [] if gradients_of is None else [as_fetch(graph, each) for each in nest.flatten(gradients_of)]
    )
    if sources and any(isinstance(each, Operation) for each in [wanted[0], *sources]):
        raise InvalidValue(
            tr("For a backward pass, the first fetch and gradients_of must be tensors, not ops.")
        )

    with overridden(listeners=()):  # The learner's tapes and observers are not to hear of this run.
        recorder = RunRecorder(session or _initialised(graph, wanted, feeds), wanted, feeds, sources)
        recorder.run()
    start = tr("Variables start from their initial values.")
    if session:
        start = tr("Variables start from the session's values, which stay as they are.")
    has_variables = any(
        inspection.variable_of(y) is not None for node in recorder.running for y in node.outputs
    )
    return Recording(
        version=VERSION,
        nodes=[recorder.describe(node) for node in recorder.shown],
        steps=recorder.steps,
        failure=recorder.failure,
        pruned=len(recorder.pruned),
        variables=start if has_variables else "",
    )
