"""Drawing the graphs that one run built, each as a list of nodes."""

from collections.abc import Iterator

from markupsafe import Markup

from tflite_edu.common.words import counted
from tflite_edu.locale import N_, tr
from tflite_edu.playground.findings import RunFindings, SeenGraph, SeenNode
from tflite_edu.playground.listing import remark, shapes
from tflite_edu.widgets import parts
from tflite_edu.widgets.markup import tag
from tflite_edu.widgets.rails import rails

_OPEN_UP_TO = 20  # Nodes. A larger graph starts folded.
_EAGER = N_("Eager code builds no graph. These are its ops as they ran, for the first pass of each line.")


def _node(node: SeenNode, rail: Markup) -> Markup:
    kind = "" if node.name in ("", node.type) else node.type
    about = tag(
        "p.about",
        tag("span", tag("b", node.name or node.type), " ", tag("small", kind), " "),
        (tag("span.pg-fact", shapes(output), " ") for output in node.outputs),
    )
    line = tag("span.status", tr("line {}", node.line)) if node.line else None
    return tag("div.node", rail, about, line, role="listitem")


def _nodes(graph: SeenGraph) -> Markup:
    tracks = rails([node.inputs for node in graph.nodes], [False] * len(graph.nodes), None)
    return parts.node_list(graph.title, map(_node, graph.nodes, tracks))


def _graph(graph: SeenGraph, is_open: bool) -> Markup:
    size = counted(len(graph.nodes) + graph.undrawn, "node")
    return tag(
        "details.pg-graph",
        tag("summary", graph.title, " ", tag("small", size)),
        remark(tr(_EAGER)) if graph.is_eager else None,
        _nodes(graph) if graph.nodes else None,
        remark(tr("Not drawn: the last {}.", counted(graph.undrawn, "node"))) if graph.undrawn else None,
        open=is_open,
    )


def graph_listing(run: RunFindings) -> Iterator[Markup]:
    graphs = sorted(run.graphs, key=lambda graph: graph.is_eager)
    for position, graph in enumerate(graphs):
        yield _graph(graph, position == 0 and len(graph.nodes) <= _OPEN_UP_TO)
    if run.undrawn_graphs:
        yield remark(tr("Not drawn: {}.", counted(run.undrawn_graphs, "more graph")))
