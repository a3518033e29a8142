"""Draw one step of a tape's walk: the code, the tensors with their gradients so far, and the arithmetic."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from tflite_edu import locale
from tflite_edu.common.words import sentences
from tflite_edu.locale import N_, tr
from tflite_edu.widgets import parts
from tflite_edu.widgets.controls import Control, InvalidValue, Slider
from tflite_edu.widgets.explorer import Explorer, State
from tflite_edu.widgets.markup import Content, filled, tag
from tflite_edu.widgets.programs import listing
from tflite_edu.widgets.rails import rails
from tflite_edu.widgets.stepping import ExampleButtons, Recorded, StepSlider, Unused, never
from tflite_edu.widgets.tape.examples import EXAMPLES
from tflite_edu.widgets.tape.recorder import record, record_example
from tflite_edu.widgets.tape.recording import VERSION, HandedOn, TapeRecording, TensorRow, WalkStep

# Step 0 is the forward pass, step 1 starts the walk, each op then has a step, and the last is the answer.
FIRST_OP = 2
LONGEST_RECAP = 8  # Lines.


def last_step(run: TapeRecording) -> int:
    return FIRST_OP + len(run["steps"])


def example_run(example: str, x: int) -> TapeRecording:
    return _recorded(example, x, locale.language())


@lru_cache(maxsize=64)
def _recorded(example: str, x: int, _language: str) -> TapeRecording:
    """A recording holds sentences, so each language has its own."""
    return record_example(EXAMPLES[example].program.format(x=x))


def _walked(run: TapeRecording, step: int) -> list[WalkStep]:
    return run["steps"][: max(step - FIRST_OP + 1, 0)]


def _derivative(run: TapeRecording, row: int) -> Markup:
    return parts.code(f"∂{run['rows'][run['target']]['name']}/∂{run['rows'][row]['name']}")


def _current_row(run: TapeRecording, step: int) -> int | None:
    if FIRST_OP <= step < last_step(run):
        return run["steps"][step - FIRST_OP]["upstream"][0][0]
    return run["target"] if step == 1 else None


def _tensors(run: TapeRecording, step: int) -> Markup:
    rows, current = run["rows"], _current_row(run, step)
    gradients = {run["target"]: run["seed"]} if step else {}
    gradients |= {each["row"]: each["total"] for done in _walked(run, step) for each in done["handed"]}
    answers = run["sources"] if step == last_step(run) else []
    gradients |= {each["row"]: each["gradient"] or "None" for each in answers}
    breaks = {row for each in answers for row in each["breaks"]}
    step_of = {row: at for at, each in enumerate(run["steps"], FIRST_OP) for row, _ in each["upstream"]}

    def draw(index: int, row: TensorRow, rail: Markup) -> Markup:
        made = f" = {row['made']}" if row["made"] else ""
        return tag(
            "div.node",
            rail,
            tag(
                "p.about",
                tag("span", tag("b", row["name"]), made, " = ", tag("b.forward", row["value"]), " "),
                tag("small", row["note"], " ") if row["note"] else None,
                tag("span.badge.back", "↑ ∂ = ", gradients[index]) if gradients.get(index) else None,
                tag("span.no", " ✕ ", tr("the path breaks here")) if index in breaks else None,
            ),
            role="listitem",
            aria_current="step" if index == current else None,
            data_changes=json.dumps({"step": step_of[index]}) if index in step_of else None,
        )

    tracks = rails([row["inputs"] for row in rows], [row["off_tape"] for row in rows], current)
    return parts.node_list(tr("The tensors, in order"), map(draw, range(len(rows)), rows, tracks))


def _factor(tone: str, label: Content, value: str, symbol: str = "") -> Markup:
    box = tag(f"span.factor.{tone}", tag("small", label), " ", tag("b", value))
    return tag("span.factor-term", f" {symbol} " if symbol else None, box)


def _handed(run: TapeRecording, this: WalkStep, handed: HandedOn, earlier: list[str]) -> Markup:
    """`earlier` has what the same tensor was handed before."""
    name, gradient = parts.code(run["rows"][handed["row"]]["name"]), handed["gradient"]
    if gradient is None:
        said = filled(tr("{} passes no gradient to {}."), this["type"], name)
        return tag("div.edge", tag("p", parts.tick(False), " ", said))
    _, upstream = this["upstream"][0]
    lines: list[Content] = [tag("p", filled(tr("To {}:"), name))]
    handed_on = tag("p.factors", _factor("result", tr("handed on", context="gradient"), gradient))
    if handed["local"]:
        is_summed = handed["product"] != gradient
        label = tr("product" if is_summed else "handed on", context="gradient")
        product = (
            _factor("second", tr("upstream", context="gradient"), upstream),
            _factor("first", tr("local", context="gradient"), handed["local"], "×"),
            _factor("result", label, handed["product"], "="),
        )
        lines.append(tag("p.factors", product))
        if is_summed:
            summed = filled(tr("{} was broadcast, so the gradients of its copies are added up."), name)
            lines += [tag("p", summed), handed_on]
    else:
        rule = tr("The gradient rule of {} works it out from the upstream gradient.", this["type"])
        lines += [tag("p", rule), handed_on]
    if earlier:
        terms = parts.code(f"{' + '.join([*earlier, gradient])} = {handed['total']}")
        added = filled(tr("{} was used more than once, so its gradients add up: {}"), name, terms)
        lines.append(tag("p.why", added))
    return tag("div.edge", lines)


def _through_op(run: TapeRecording, step: int) -> Content:
    *before, this = _walked(run, step)
    everything = [each for done in before for each in done["handed"]]
    shown = []
    for handed in this["handed"]:
        earlier = [each["gradient"] for each in everything if each["row"] == handed["row"]]
        shown.append(_handed(run, this, handed, list(filter(None, earlier))))
        everything.append(handed)
    arrived = (
        tag("p", filled(tr("The upstream gradient is {} = {}."), _derivative(run, row), parts.code(gradient)))
        for row, gradient in this["upstream"]
    )
    return tag("p", tag("b", tr("Back through {}", this["type"]))), list(arrived), shown


def _start(run: TapeRecording) -> Content:
    name = parts.code(run["rows"][run["target"]]["name"])
    if not run["seed"]:
        said = tr("**The walk cannot start.** No gradient can flow from {} to a source.")
        return tag("p", filled(said, name))
    said = tr("**The walk starts** at the target, {}, with {} = {}.")
    if "," in run["seed"]:
        said = sentences(said, tr("With several elements, that gives the gradient of their sum."))
    return tag("p", filled(said, name, _derivative(run, run["target"]), parts.code(run["seed"])))


def _answer(run: TapeRecording) -> Content:
    found = (
        tag(
            "div.edge",
            tag("p", _derivative(run, each["row"]), " = ", tag("b.code", each["gradient"] or "None")),
            (tag("p.why", parts.with_code(reason)) for reason in each["reasons"]),
        )
        for each in run["sources"]
    )
    return tag("p", tag("b", tr("The answer of tape.gradient"))), list(found), _recap(run)


def _recap(run: TapeRecording) -> Markup | None:
    """A short walk at a glance. A still picture shows only the last step."""
    lines = []
    for step in run["steps"]:
        for each in step["handed"]:
            product = f"{step['upstream'][0][1]} × {each['local']} = " if each["local"] else ""
            result = str(each["gradient"])
            if each["product"] not in ("", each["gradient"]):
                result = tr("{}, added up: {}", each["product"], result)
            lines.append(
                tr(
                    "{} to {}: {}",
                    step["type"],
                    run["rows"][each["row"]]["name"],
                    product + result,
                    context="gradient",
                )
            )
    if not 1 <= len(lines) <= LONGEST_RECAP or max(map(len, lines)) > 70:
        return None
    return tag("div.edge", tag("p.label", tr("The walk: upstream × local")), tag("p.value", "\n".join(lines)))


def _detail(run: TapeRecording, step: int) -> Content:
    if step == 0:
        return (
            tag("p", filled(tr("**The forward pass** has computed the values in the list."))),
            tag("p", tr("Work out the gradient yourself. Then go to the next step, to start the walk back.")),
        )
    if step == 1:
        return _start(run)
    return _answer(run) if step == last_step(run) else _through_op(run, step)


def _verdict(run: TapeRecording, step: int) -> Markup:
    """The answer is kept for the last step, so that the reader can predict it."""
    if step < last_step(run):
        first, *others = (_derivative(run, each["row"]) for each in run["sources"])
        if len(others) > 1:
            question = filled(tr("What does the tape give for {} and the other sources?"), first)
        else:
            question = filled(
                tr("What does the tape give for {}?"),
                (first, tr(" and ", context="pair") if others else None, others),
            )
        return tag("p.verdict", question, role="status")
    missing = [run["rows"][each["row"]]["name"] for each in run["sources"] if each["gradient"] is None]
    if missing:
        return parts.verdict(
            False, filled(tr("The gradient is None for {}."), parts.code(", ".join(missing)))
        )
    several = len(run["sources"]) > 1
    return parts.verdict(
        True, tr("A gradient reaches each source." if several else "A gradient reaches the source.")
    )


def picture(example: str | None, x: int, run: TapeRecording | None, step: int) -> Content:
    if run is None:
        assert example is not None  # A state has one or the other.
        run = example_run(example, x)
    current = _current_row(run, step)
    line = 0 if current is None else run["rows"][current]["line"]
    if example and step == last_step(run):
        line = len(run["code"])
    target = run["rows"][run["target"]]["name"]
    return (
        _verdict(run, step),
        listing(run["code"], line) if run["code"] else None,
        parts.with_detail(_tensors(run, step), _detail(run, step)),
        tag(
            "p.legend",
            tr(
                "↑ ∂ is the gradient of {} that has come back to a tensor so far. The local gradient "
                "is the slope of one op. A dotted edge is not on the tape.",
                target,
            ),
        ),
    )


EXAMPLE = ExampleButtons(
    "example", N_("Example"), {name: {"x": each.x, "step": 0} for name, each in EXAMPLES.items()}
)
X = Slider("x", "x", -3, 7)
RUN = Recorded("run", "Run", VERSION, when=never)


class TapeExplorer(Explorer):
    def controls_for(self, state: Mapping[str, Any]) -> Sequence[Control]:
        if state["run"] is None:
            run: Any = example_run(EXAMPLE.read(state["example"]), X.read(state["x"]))
            others = [EXAMPLE, X, Unused("run")]
        else:
            run, others = RUN.read(state["run"]), [Unused("example"), Unused("x"), RUN]
        return [*others, StepSlider("step", N_("Step"), 0, last_step(run), walks_back=True)]

    def summary(self, state: State) -> str:
        return f"<tape explorer at step {state['step']}>"


EXPLORER = TapeExplorer(
    "gradient_tape", N_("Tape explorer"), [EXAMPLE, X, RUN, Slider("step", "Step", 0, 0)], picture
)


def opening(function: Any, arguments: Sequence[Any], sources: Any, watch: bool) -> State:
    """The last step, of an example that `function` names or of the learner's own function."""
    if callable(function):
        run = record(function, arguments, sources, watch)
        return {"example": None, "x": None, "run": run, "step": last_step(run)}
    x = EXAMPLES[EXAMPLE.read(function)].x
    if arguments or sources is not None or watch:
        raise InvalidValue(tr("An example takes no other arguments. They are for a function of your own."))
    return {"example": function, "x": x, "run": None, "step": last_step(example_run(function, x))}
