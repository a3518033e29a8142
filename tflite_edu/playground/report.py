"""Drawing all that one press of Run found."""

import re
from collections.abc import Sequence
from typing import TypedDict

from markupsafe import Markup

from tflite_edu.common.words import listed, plural
from tflite_edu.playground.comparing import differing_lines
from tflite_edu.playground.findings import RunFindings
from tflite_edu.playground.graph_listing import graph_listing
from tflite_edu.playground.listing import listing, remark
from tflite_edu.playground.running import Experiment
from tflite_edu.widgets import parts
from tflite_edu.widgets.markup import Content, join, tag

_COLOUR_CODES = re.compile(r"\x1b\[[\d;]*m")
_OWN_OPS = "These are the course engine's ops. TensorFlow builds some functions from other ops."
_KEY = {
    "static": "is what the graph knows before it runs. None is a size that it does not know.",
    "dynamic": "lists the shapes in the runs.",
    "not seen": "means that no run made the tensor, or that only a dataset's function did.",
}


class DrawnReport(TypedDict):
    html: str
    pictures: list[str]  # HTML that the reader's code made. A host must not trust it more than that code.


def _outcome(run: RunFindings) -> Content:
    name = tag("b", run.release)
    if not run.has_ended:
        where = f"had not finished. It was at line {run.line}" if run.line else "had not started"
        return tag("p.verdict", "… In ", name, f" the code {where}.")
    if (failure := run.failure) is None:
        return tag("p.verdict", parts.tick(True), " In ", name, " the code runs to the end.")
    where = f" at line {failure.lines[-1]}" if failure.lines else ""
    made = f", in an op that line {failure.op_line} made" if failure.op_line else ""
    verdict = tag(
        "p.verdict", parts.tick(False), " In ", name, f" it stops{where} with {failure.kind}{made}."
    )
    return verdict, None if failure.lines else parts.message_box(failure.kind, failure.message)


def _comparison(runs: Sequence[RunFindings], differing: Sequence[int]) -> Content:
    sentences = ["No tensor that both releases made has another shape or dtype."]
    if differing:
        lines = f"{plural('line', len(differing))} {listed([*map(str, differing)], 10)}"
        sentences = [f"≠ Shapes or dtypes differ on {lines}."]
    first, second = (_printed(run) for run in runs)
    if first or second:
        sentences.append("The printed text is the same." if first == second else "The printed text differs.")
    return tag("p", " ".join(sentences))


def _printed(run: RunFindings) -> str:
    lines = _COLOUR_CODES.sub("", str(run.printed)).split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines).rstrip()  # \r redraws a line.


def _section(title: str, runs: Sequence[RunFindings], contents: Sequence[Content]) -> Content:
    def column(run: RunFindings, content: Content) -> Markup:
        heading = title if len(runs) == 1 else f"{title} in {run.release}"
        return tag("div.pg-part", tag("p.pg-subtitle", heading), content or remark("Nothing."))

    return tag("div.pg-parts", map(column, runs, contents)) if any(contents) else None


def _key(runs: Sequence[RunFindings]) -> Content:
    tensors = [tensor for run in runs for line in run.lines.values() for tensor in line.tensors.values()]
    if any(tensor.static for tensor in tensors):
        return parts.legend(*((tag("b", word), meaning) for word, meaning in _KEY.items()))
    if tensors:
        return tag("p.legend", "These tensors have values, so their static and dynamic shapes are the same.")
    return None


def draw(experiment: Experiment) -> DrawnReport:
    runs = experiment.runs
    can_compare = len(runs) == 2 and all(run.has_ended for run in runs)
    differing = differing_lines(*runs) if can_compare else []
    printed = [tag("pre.pg-printed", text, tabindex=0) if (text := _printed(run)) else None for run in runs]
    html = join(
        tag(
            "div.pg-summary",
            map(_outcome, runs),
            _comparison(runs, differing) if can_compare else None,
            map(remark, experiment.notes),
        ),
        listing(experiment, differing),
        _key(runs),
        _section("Printed", runs, printed),
        _section("Graphs", runs, [list(graph_listing(run)) for run in runs]),
        tag("p.legend", _OWN_OPS) if any(run.graphs for run in runs) else None,
    )
    pictures = [
        join(tag("p", f"Displayed in {run.release}") if len(runs) > 1 else None, Markup(picture))
        for run in runs
        for picture in run.pictures.values()
    ]
    return DrawnReport(html=_encodable(html), pictures=[*map(_encodable, pictures)])


def problem(message: str) -> DrawnReport:
    """In place of a report, when the code could not be run at all."""
    return DrawnReport(html=tag("p.verdict", parts.tick(False), " ", message), pictures=[])


def _encodable(html: str) -> str:
    """Code can print half of a surrogate pair, which no notebook file can hold."""
    return str(html).encode(errors="replace").decode()
