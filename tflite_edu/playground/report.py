"""Drawing all that one press of Run found."""

import re
from collections.abc import Sequence
from typing import TypedDict

from markupsafe import Markup

from tflite_edu.common.words import listed, sentences
from tflite_edu.locale import N_, tr
from tflite_edu.playground.comparing import differing_lines
from tflite_edu.playground.findings import RunFindings
from tflite_edu.playground.graph_listing import graph_listing
from tflite_edu.playground.listing import listing, remark
from tflite_edu.playground.running import Experiment
from tflite_edu.widgets import parts
from tflite_edu.widgets.markup import Content, filled, join, tag

_COLOUR_CODES = re.compile(r"\x1b\[[\d;]*m")
_OWN_OPS = N_("These are the course engine's ops. TensorFlow builds some functions from other ops.")
_KEY = {
    N_("static"): N_("is what the graph knows before it runs. None is a size that it does not know."),
    N_("dynamic"): N_("lists the shapes in the runs."),
    N_("not seen"): N_("means that no run made the tensor, or that only a dataset's function did."),
}


class DrawnReport(TypedDict):
    html: str
    pictures: list[str]  # HTML that the reader's code made. A host must not trust it more than that code.


def _verdict(ok: bool, sentence: Content) -> Markup:
    """Without the role that `parts.verdict` has: the panel's own status line reads it out."""
    return tag("p.verdict", parts.tick(ok), " ", sentence)


def _outcome(run: RunFindings) -> Content:
    if not run.has_ended:
        if not run.line:
            return tag("p.verdict", "… ", filled(tr("In **{}** the code had not started."), run.release))
        unfinished = tr("In **{}** the code had not finished. It was at line {}.")
        return tag("p.verdict", "… ", filled(unfinished, run.release, run.line))
    if (failure := run.failure) is None:
        return _verdict(True, filled(tr("In **{}** the code runs to the end."), run.release))
    if not failure.lines:
        stops = filled(tr("In **{}** it stops with {}."), run.release, failure.kind)
        return _verdict(False, stops), parts.message_box(failure.kind, failure.message)
    if failure.op_line:
        message = tr("In **{}** it stops at line {} with {}, in an op that line {} made.")
    else:
        message = tr("In **{}** it stops at line {} with {}.")
    return _verdict(False, filled(message, run.release, failure.lines[-1], failure.kind, failure.op_line))


def _comparison(runs: Sequence[RunFindings], differing: Sequence[int]) -> Markup:
    if not differing:
        tensors = tr("No tensor that both releases made has another shape or dtype.")
    elif len(differing) == 1:
        tensors = tr("≠ Shapes or dtypes differ on line {}.", differing[0])
    else:
        tensors = tr("≠ Shapes or dtypes differ on lines {}.", listed([*map(str, differing)], 10))
    first, second = map(_printed, runs)
    if not (first or second):
        return tag("p", tensors)
    printed = tr("The printed text is the same.") if first == second else tr("The printed text differs.")
    return tag("p", sentences(tensors, printed))


def _printed(run: RunFindings) -> str:
    lines = _COLOUR_CODES.sub("", str(run.printed)).split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines).rstrip()  # \r redraws a line.


def _section(
    title: str, title_with_release: str, runs: Sequence[RunFindings], contents: Sequence[Content]
) -> Content:
    def column(run: RunFindings, content: Content) -> Markup:
        heading = tr(title) if len(runs) == 1 else tr(title_with_release, run.release)
        return tag("div.pg-part", tag("p.pg-subtitle", heading), content or remark(tr("Nothing.")))

    return tag("div.pg-parts", map(column, runs, contents)) if any(contents) else None


def _key(runs: Sequence[RunFindings]) -> Content:
    tensors = [tensor for run in runs for line in run.lines.values() for tensor in line.tensors.values()]
    if any(tensor.static for tensor in tensors):
        return parts.legend(*((tag("b", tr(word)), meaning) for word, meaning in _KEY.items()))
    if tensors:
        return tag(
            "p.legend", tr("These tensors have values, so their static and dynamic shapes are the same.")
        )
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
        _section(N_("Printed"), N_("Printed in {}"), runs, printed),
        _section(N_("Graphs"), N_("Graphs in {}"), runs, [list(graph_listing(run)) for run in runs]),
        tag("p.legend", tr(_OWN_OPS)) if any(run.graphs for run in runs) else None,
    )
    pictures = [
        join(tag("p", tr("Displayed in {}", run.release)) if len(runs) > 1 else None, Markup(picture))
        for run in runs
        for picture in run.pictures.values()
    ]
    return DrawnReport(html=_encodable(html), pictures=[*map(_encodable, pictures)])


def problem(message: str) -> DrawnReport:
    """In place of a report, when the code could not be run at all."""
    return DrawnReport(html=_verdict(False, message), pictures=[])


def _encodable(html: str) -> str:
    """Code can print half of a surrogate pair, which no notebook file can hold."""
    return str(html).encode(errors="replace").decode()
