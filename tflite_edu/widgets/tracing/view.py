"""Draw one call of a `tf.function`: which trace it used and why, and what each line did."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from tflite_edu.locale import N_, tr
from tflite_edu.widgets import parts
from tflite_edu.widgets.controls import Choice, Control, InvalidValue, Slider, Switch
from tflite_edu.widgets.explorer import Explorer, State
from tflite_edu.widgets.markup import Content, classes, filled, tag
from tflite_edu.widgets.programs import listing
from tflite_edu.widgets.stepping import ExampleButtons, Recorded, StepSlider, Unused, never
from tflite_edu.widgets.tracing.choosing import DRAFT, CallList, CallSlider
from tflite_edu.widgets.tracing.examples import EXAMPLES, OPTIONS, example_run
from tflite_edu.widgets.tracing.recorder import record
from tflite_edu.widgets.tracing.recording import VERSION, CallsRecording, RecordedCall

BECAME = {
    "If": N_("AutoGraph made this a `tf.cond`. The graph has both branches, and chooses at each call."),
    "While": N_("AutoGraph made this a `tf.while_loop`. The graph has the body once, and repeats it."),
    "branch": N_("Python decided this while tracing. The graph has only what Python chose."),
    "unrolled": N_("Python ran this loop while tracing. Each round added its own ops to the graph."),
}
NO_SOURCE = N_("The source of this function is not available, so its lines cannot be shown.")


def _calls(run: CallsRecording, step: int) -> Markup:
    def draw(number: int, call: RecordedCall) -> Markup:
        used = tr("makes trace {}" if call["is_new"] else "reuses trace {}", call["trace"])
        return tag(
            "div.node",
            tag("span.status", number),
            tag(
                "p.about",
                tag("span", call["text"], " "),
                tag(classes("span.badge", back=call["is_new"]), used) if call["trace"] else None,
                tag("span.no", " ✕ ", tr("fails", context="call")) if call["error"] else None,
            ),
            role="listitem",
            aria_current="step" if number == step else None,
            data_changes=json.dumps({"step": number}),
        )

    rows = (draw(number, call) for number, call in enumerate(run["calls"], 1))
    return parts.node_list(tr("The calls, in order"), rows)


def _why(run: CallsRecording, call: RecordedCall) -> Content:
    def trace(number: int, fits: bool, *more: Content) -> Markup:
        takes = [tag("span.line", parts.with_code(each)) for each in run["traces"][number - 1]["takes"]]
        said = tr("**Trace {}** takes {}" if takes else "**Trace {}** takes no arguments")
        return tag("div.edge", tag("p", parts.tick(fits), " ", filled(said, number, takes)), more)

    if not call["trace"]:
        return tag("p", tr("This call has no trace, so no graph runs."))
    heading = tr("The arguments fit a trace that exists.")
    if call["is_new"]:
        heading = tr(
            "No trace fits, so a new one is made." if call["differences"] else "There is no trace yet."
        )
    return (
        tag("p", tag("b", heading)),
        [
            trace(number, False, [tag("p.why", parts.with_code(each)) for each in sentences])
            for number, sentences in enumerate(call["differences"], 1)
        ],
        trace(call["trace"], True, [tag("p.label", parts.with_code(each)) for each in call["advice"]]),
    )


def _times(count: int) -> str:
    return f" ×{count}" if count > 1 else ""


def _remarks(run: CallsRecording, call: RecordedCall) -> dict[int, Content]:
    trace: Any = run["traces"][call["trace"] - 1] if call["trace"] else {"lines": [], "statements": []}
    python, became = dict(call["python"]), dict(trace["statements"])

    def remark(line: int) -> Content:
        ops = ", ".join(type + _times(count) for at, type, count in call["graph"] if at == line)
        graph = tag("span.badge.in-graph", tr("graph: {}", ops)) if ops else None
        if not ops and line in trace["lines"]:
            idle = tr("graph: did not finish" if call["error"] else "graph: did not run")
            graph = tag("span.badge.idle", idle)
        ran = tag("span.badge.back", "Python", _times(python[line])) if line in python else None
        return (
            tag("span.ran-in", ran, " ", graph, " ") if ran or graph else None,
            tag("span.became", parts.with_code(tr(BECAME[became[line]]))) if line in became else None,
        )

    return {line: remark(line) for line in {*python, *trace["lines"], *became}}


def _outputs(call: RecordedCall) -> Markup | None:
    outputs = {
        tr("Printed by Python, while tracing"): call["python_printed"],
        tr("Printed by the graph"): call["graph_printed"],
        tr("Result"): call["result"],
    }
    shown = [
        tag("div", tag("p.label", label), tag("p.value", text)) for label, text in outputs.items() if text
    ]
    return tag("div.readout", shown) if shown else None


def _verdict(step: int, call: RecordedCall) -> Markup:
    if call["error"]:
        if call["trace"]:
            return parts.verdict(False, tr("Call {} fails while its graph runs.", step))
        said = tr("Call {} fails while tracing." if call["python"] else "Call {} fails at once.", step)
        return parts.verdict(False, said)
    if not call["is_new"]:
        said = tr("Call {} reuses trace {}: only the graph runs.", step, call["trace"])
    elif call["trace"] > 1:
        said = tr("Call {} traces again: Python runs the function, and then the graph runs.", step)
    else:
        said = tr("Call {} traces: Python runs the function, and then the graph runs.", step)
    return parts.verdict(True, said)


def _call(run: CallsRecording, step: int) -> Content:
    if not step:
        verdict = tag("p.verdict", tr("Before the first call, there is no trace."), role="status")
        return (
            verdict,
            _calls(run, step) if run["calls"] else None,
            listing(run["code"]) if run["code"] else None,
        )
    call = run["calls"][step - 1]
    legend = parts.legend(
        (tag("span.badge.back", "Python"), tr("ran the line in this call, while tracing")),
        (tag("span.badge.in-graph", tr("graph")), tr("ran these ops of the line in this call")),
    )
    return (
        _verdict(step, call),
        parts.with_detail(_calls(run, step), _why(run, call)),
        (listing(run["code"], notes=_remarks(run, call)), legend)
        if run["code"]
        else tag("p.empty", tr(NO_SOURCE)),
        parts.message_box(*call["error"]) if call["error"] else None,
        _outputs(call),
    )


def picture(
    example: str,
    options: str,
    calls: list[str],
    draft: str | None,
    run: CallsRecording | None,
    step: int,
    rewritten: bool,
) -> Content:
    run = run or example_run(example, options, tuple(calls), rewritten)
    code = tag("p.value.rewritten", run["rewritten"], tabindex=0, role="group", aria_label="AutoGraph's code")
    return _call(run, step), code if rewritten and run["rewritten"] else None


def _first_calls(example: str) -> list[str]:
    return EXAMPLES[example].offered[: EXAMPLES[example].opening]


EXAMPLE = ExampleButtons(
    "example", N_("Example"), {name: {"calls": _first_calls(name), "step": 1} for name in EXAMPLES}
)
CALLS = CallList("calls", N_("Calls"), when=never)
CHOICES = [EXAMPLE, Choice("options", N_("Options of tf.function"), OPTIONS), CALLS, DRAFT]
RUN = Recorded("run", "Run", VERSION, when=never)
REWRITTEN = Switch("rewritten", N_("Show AutoGraph's code"))


class TracingExplorer(Explorer):
    def read(self, values: Mapping[str, Any]) -> State:
        """A button's change may be `add`: the arguments of a further call, or None for those in `draft`."""
        values = dict(values)
        if "add" in values:
            values["calls"] = [*values["calls"], values.pop("add") or DRAFT.read(values["draft"]) or ""]
            values["step"] = len(values["calls"])
        return super().read(values)

    def controls_for(self, state: Mapping[str, Any]) -> Sequence[Control]:
        if state["run"] is not None:
            run = RUN.read(state["run"])
            slider = StepSlider("step", N_("Call"), 0, len(run["calls"]))
            switch = REWRITTEN if run["rewritten"] else Unused("rewritten")
            return [*(Unused(each.name) for each in CHOICES), RUN, slider, switch]
        offered, calls = EXAMPLES[EXAMPLE.read(state["example"])].offered, CALLS.read(state["calls"])
        chooser = CallSlider("step", N_("Call"), 0, len(calls), offered, calls, state["draft"])
        return [*CHOICES, Unused("run"), chooser, REWRITTEN]

    def summary(self, state: State) -> str:
        return f"<tracing explorer at call {state['step']}>"


EXPLORER = TracingExplorer(
    "function_tracing",
    N_("Tracing explorer"),
    [*CHOICES, RUN, Slider("step", "Call", 0, 0), REWRITTEN],
    picture,
)


def opening(function: Any, calls: Any, options: str) -> State:
    """The last call, of an example that `function` names or of the learner's own function."""
    state = {
        "example": None,
        "options": options,
        "calls": None,
        "draft": None,
        "run": None,
        "rewritten": False,
    }
    if isinstance(function, str):
        calls = CALLS.read(_first_calls(EXAMPLE.read(function)) if calls is None else calls)
        return {**state, "example": function, "calls": calls, "step": len(calls)}
    if options != OPTIONS[0]:
        raise InvalidValue(
            tr("`options` is for the examples. Give your own function's options to tf.function.")
        )
    return {**state, "run": record(function, calls), "step": len(calls)}
