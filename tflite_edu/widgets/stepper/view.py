"""Draw one step of a recorded run: the graph as a list of nodes, and what happens at the current one."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from tflite_edu.common.words import counted, sentences
from tflite_edu.locale import N_, tr
from tflite_edu.widgets import parts
from tflite_edu.widgets.controls import Control, Slider
from tflite_edu.widgets.explorer import Explorer, State
from tflite_edu.widgets.markup import Content, classes, filled, tag
from tflite_edu.widgets.rails import rails
from tflite_edu.widgets.stepper.recording import VERSION, Edge, Node, Recording
from tflite_edu.widgets.stepping import Recorded, StepSlider, never

_GRADIENT_SCOPE = re.compile(r"(^|/)gradients(_\d+)?/")  # Where tf.gradients puts its nodes.


def _shapes(edge: Edge, has_value: bool) -> Markup:
    actual = (" → ", tag("b", edge["actual"])) if has_value and edge["actual"] else None
    return tag("span.shapes", edge["static"], actual, " ")


def _gradient_badge(gradient: Edge) -> Markup:
    shown = f"= {gradient['value']}" if gradient["actual"] == "[]" else gradient["actual"] or "None"
    return tag("span.badge.back", "↑ ∂ ", shown)


def _graph(run: Recording, step: int) -> Markup:
    nodes, steps = run["nodes"], run["steps"]
    current = steps[step - 1]["row"] if step else None
    forward = {each["row"]: at for at, each in enumerate(steps, 1) if each["gradient"] is None}
    backward = {each["row"]: each["gradient"] for each in steps[:step] if each["gradient"]}
    failed = run["failure"]["row"] if run["failure"] and step == len(steps) else None

    def draw(row: int, node: Node, rail: Markup) -> Markup:
        has_run = forward.get(row, step + 1) <= step
        tick = "✓" if has_run else ""
        status = f"{tick} {forward.get(row, '–')}"
        if node["role"] != "runs":
            status = tr("fed" if node["role"] == "fed" else "pruned", context="node")
        gradient, is_backward = backward.get(row), _GRADIENT_SCOPE.search(node["name"])
        return tag(
            classes(f"div.node.{node['role']}", ran=has_run, failed=row == failed),
            rail,
            tag(
                "p.about",
                tag("span", tag("b", node["name"]), " ", tag("small", node["type"]), " "),
                tag("span.badge", tr("fetched", context="node")) if node["fetched"] else None,
                tag("span.badge.back", tr("backward", context="node")) if is_backward else None,
                (_shapes(edge, has_run or node["role"] == "fed") for edge in node["outputs"][:4]),
                _gradient_badge(gradient) if gradient else None,
            ),
            tag("span.status", tr("✕ failed", context="node") if row == failed else status),
            role="listitem",
            aria_current="step" if row == current else None,
            data_changes=json.dumps({"step": forward.get(row, 0)}) if node["role"] != "pruned" else None,
        )

    sources = [[row for row, _ in node["inputs"]] + node["waits_for"] for node in nodes]
    tracks = rails(sources, [node["role"] != "runs" for node in nodes], current)
    rows = map(draw, range(len(nodes)), nodes, tracks)
    return parts.node_list(tr("The nodes, in order"), rows)


def _tensor(label: str, edge: Edge, explained: bool = True) -> Markup:
    shapes = tr("static {}, actual **{}**" if edge["actual"] else "static {}")
    return tag(
        "div.edge",
        tag("p", tag("span.label", label), " ", tag("b.code", edge["name"]), " ", parts.code(edge["dtype"])),
        tag("p.code", filled(shapes, edge["static"], edge["actual"])),
        tag("p.value", edge["value"]) if edge["value"] else None,
        (tag("p.why", sentence) for sentence in edge["unknowns"] if explained),
    )


def _before(run: Recording) -> Content:
    fed = [edge for node in run["nodes"] if node["role"] == "fed" for edge in node["outputs"]]
    walk = tr("**Before the run.** The session walks back from the fetches, and stops at feeds.")
    return (
        tag("p", filled(walk)),
        tag("p", tr("It prunes every node that it does not reach.")) if run["pruned"] else None,
        [_tensor(tr("Fed"), edge) for edge in fed],
    )


def _detail(run: Recording, step: int) -> Content:
    nodes, this, failure = run["nodes"], run["steps"][step - 1], run["failure"]
    node, gradient = nodes[this["row"]], this["gradient"]
    place = step, len(run["steps"]), node["name"]
    heading = tag("b", tr("Step {} of {}: back to {}" if gradient else "Step {} of {}: {}", *place))
    if gradient:
        found = _tensor(tr("Gradient"), gradient, explained=False) if gradient["actual"] else None
        return tag("p", heading), tag("p", this["says"]), found
    inputs = [edge for row, index in node["inputs"] for edge in nodes[row]["outputs"][index : index + 1]]
    waits = parts.all_listed(nodes[row]["name"] for row in node["waits_for"])
    has_failed = failure is not None and step == len(run["steps"])
    return (
        tag("p", heading, " ", tag("span.label", node["type"])),
        tag("p.value", node["code"]) if node["code"] else None,
        parts.message_box(failure["kind"], failure["message"]) if failure and has_failed else None,
        tag("p", tr("It waits for {}.", waits)) if waits else None,
        [_tensor(tr("Output"), edge) for edge in node["outputs"] if not has_failed],
        [_tensor(tr("Input"), edge, explained=False) for edge in inputs],
    )


def _verdict(run: Recording) -> Markup:
    if failure := run["failure"]:
        name = parts.code(run["nodes"][failure["row"]]["name"])
        return parts.verdict(False, filled(tr("The run fails at {}."), name))
    roles = [node["role"] for node in run["nodes"]]
    back = sum(step["gradient"] is not None for step in run["steps"])
    counts = counted(roles.count("runs"), "node"), roles.count("fed"), run["pruned"]
    forward = tr("The session runs {}, with {} fed and {:,} pruned.", *counts)
    then = tr("The backward pass then takes {}.", counted(back, "step")) if back else ""
    return parts.verdict(True, sentences(forward, then))


def picture(run: Recording, step: int) -> Content:
    undrawn = run["pruned"] - sum(node["role"] == "pruned" for node in run["nodes"])
    key = tr(
        "Each node shows the shape on its outgoing edge: static → actual. Nothing flows on a dotted edge."
    )
    if any(each["gradient"] for each in run["steps"]):
        key = sentences(key, tr("↑ ∂ marks a gradient that has come back: its shape, or a scalar's value."))
    more = tr("Not drawn: {}.", counted(undrawn, "more pruned node")) if undrawn else ""
    return (
        _verdict(run),
        parts.with_detail(_graph(run, step), _detail(run, step) if step else _before(run)),
        tag("p.legend", tr("{} {} {}", key, run["variables"], more, context="sentences")),
    )


RUN = Recorded("run", "Run", VERSION, when=never)


class Stepper(Explorer):
    def controls_for(self, state: Mapping[str, Any]) -> Sequence[Control]:
        return [RUN, StepSlider("step", N_("Step"), 0, len(RUN.read(state["run"])["steps"]))]

    def summary(self, state: State) -> str:
        return f"<graph stepper at step {state['step']} of {len(state['run']['steps'])}>"


EXPLORER = Stepper("graph_stepper", N_("Graph stepper"), [RUN, Slider("step", "Step", 0, 0)], picture)
