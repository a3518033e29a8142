"""Drawing the reader's code, with what each release found beside each statement."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from tflite_edu.common.words import listed, sentences
from tflite_edu.locale import tr
from tflite_edu.playground.findings import RunFindings, SeenTensor
from tflite_edu.playground.running import Experiment
from tflite_edu.widgets import parts
from tflite_edu.widgets.markup import Content, classes, tag

_LONGEST_LINE, _MOST_OPS = 300, 5
_UNLISTED_OPS = ("Const", "Identity", "Placeholder", "ReadVariableOp")


def remark(text: str) -> Markup:
    return tag("p.pg-remark", text)


def shapes(tensor: SeenTensor) -> Content:
    """Its dtype, and its one shape or its static and dynamic ones."""
    seen = [] if tensor.dynamic is None else tensor.dynamic.texts()
    dynamic = [(tag("b.pg-shape", text), " ") for text in seen]
    dtype = tag("span.pg-dtype", tensor.dtype), " "
    if not tensor.static:
        return dtype, dynamic
    static = tag("span.pg-shape", tag("small", tr("static"), " "), tr(tensor.static)), " "
    if tensor.dynamic is None:
        return dtype, static
    return (
        dtype,
        static,
        tag("span.pg-dynamic", tag("small", tr("dynamic"), " "), dynamic or tag("small", tr("not seen"))),
    )


def _tensor(tensor: SeenTensor) -> Markup:
    kind = (tag("small", tensor.kind), " ") if tensor.kind else None
    return tag(
        "p.pg-fact", tag("b.pg-named", tensor.label), " ", kind, shapes(tensor) if tensor.dtype else None
    )


def _ops(run: RunFindings, number: int) -> list[str]:
    return [name for name in run.lines[number].ops if name not in _UNLISTED_OPS]


def _findings(run: RunFindings, lines: range, with_ops: bool) -> list[Content]:
    found: list[Content] = []
    if line := run.lines.get(lines.start):
        found += map(_tensor, line.tensors.values())
        ops = _ops(run, lines.start) if with_ops else []
        remarks = [
            tr("It has more tensors than are shown.") if line.has_more else "",
            tr("Ran {:,} times.", line.runs) if line.runs > 1 and line.tensors else "",
            tr("Ops: {}", listed(ops, _MOST_OPS)) if ops else "",
        ]
        if any(remarks):
            found.append(remark(sentences(*remarks)))
    if (failure := run.failure) and failure.lines:
        if failure.lines[-1] in lines:
            found.append(parts.message_box(failure.kind, failure.message))
        elif failure.op_line in lines:
            found.append(tag("p.pg-blamed", tr("✕ An op that this line made failed when it ran.")))
        elif any(number in lines for number in failure.lines):
            found.append(tag("p.pg-blamed", tr("✕ The error happened inside this call.")))
    return found


def _spans(experiment: Experiment, count: int) -> Iterator[range]:
    """The lines of each statement, and each other line alone."""
    number = 1
    while number <= count:
        statement = experiment.statements.get(number)
        last = max(number, statement.last if statement else 0)
        yield range(number, last + 1)
        number = last + 1


def _code(text: Sequence[str], lines: range) -> Markup:
    def draw(number: int) -> Markup:
        line = text[number - 1] if number <= len(text) else ""
        shown = line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"
        return tag("p", tag("span.pg-number", number), " ", tag("span.pg-text", shown))

    return tag("div.pg-source", map(draw, lines))


def _row(text: Sequence[str], lines: range, runs: Sequence[RunFindings], differs: bool) -> Markup:
    ops = {frozenset(_ops(run, lines.start)) for run in runs if lines.start in run.lines}
    found = [_findings(run, lines, with_ops=len(ops) > 1 and all(ops)) for run in runs]

    def column(run: RunFindings, content: list[Content]) -> Markup:
        release = tag("span.pg-release", run.release, " ≠" if differs else "") if len(runs) > 1 else None
        absent = tr("Nothing to show.") if lines.start in run.lines else tr("Not reached.")
        return tag("div.pg-found", release, content or remark(absent))

    columns = tag("div.pg-columns", map(column, runs, found)) if any(found) else None
    selector = classes("div.pg-statement", **{"pg-differs": differs, "pg-bare": not any(found)})
    return tag(selector, _code(text, lines), columns, role="listitem")


def listing(experiment: Experiment, differing: Sequence[int]) -> Markup:
    text, runs = experiment.source.rstrip().split("\n"), experiment.runs
    failed_at = [run.failure.lines[-1] for run in runs if run.failure and run.failure.lines]
    spans = _spans(experiment, max([len(text), *failed_at]))
    rows = (_row(text, lines, runs, lines.start in differing) for lines in spans)
    selector = "div.pg-listing.pg-single" if len(runs) == 1 else "div.pg-listing"
    return tag(selector, rows, role="list", aria_label=tr("Each line"))
