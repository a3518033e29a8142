"""Draw one step of a tape's walk: the code, the tensors with their gradients so far, and the arithmetic."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from tflite_edu.widgets import parts
from tflite_edu.widgets.controls import Control, InvalidValue, Slider
from tflite_edu.widgets.explorer import Explorer, State
from tflite_edu.widgets.markup import Content, tag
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


@lru_cache(maxsize=64)
def example_run(example: str, x: int) -> TapeRecording:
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
                tag("span.no", " ✕ the path breaks here") if index in breaks else None,
            ),
            role="listitem",
            aria_current="step" if index == current else None,
            data_changes=json.dumps({"step": step_of[index]}) if index in step_of else None,
        )

    tracks = rails([row["inputs"] for row in rows], [row["off_tape"] for row in rows], current)
    return parts.node_list("The tensors, in order", map(draw, range(len(rows)), rows, tracks))


def _factor(tone: str, label: Content, value: str, symbol: str = "") -> Markup:
    box = tag(f"span.factor.{tone}", tag("small", label), " ", tag("b", value))
    return tag("span.factor-term", f" {symbol} " if symbol else None, box)


def _handed(run: TapeRecording, this: WalkStep, handed: HandedOn, earlier: list[str]) -> Markup:
    """`earlier` has what the same tensor was handed before."""
    name, gradient = parts.code(run["rows"][handed["row"]]["name"]), handed["gradient"]
    if gradient is None:
        return tag(
            "div.edge", tag("p", parts.tick(False), f" {this['type']} passes no gradient to ", name, ".")
        )
    _, upstream = this["upstream"][0]
    lines: list[Content] = [tag("p", "To ", name, ":")]
    if handed["local"]:
        is_summed = handed["product"] != gradient
        product = (
            _factor("second", "upstream", upstream),
            _factor("first", "local", handed["local"], "×"),
            _factor("result", "product" if is_summed else "handed on", handed["product"], "="),
        )
        lines.append(tag("p.factors", product))
        if is_summed:
            lines.append(tag("p", name, " was broadcast, so the gradients of its copies are added up."))
            lines.append(tag("p.factors", _factor("result", "handed on", gradient)))
    else:
        lines.append(
            tag("p", f"The gradient rule of {this['type']} works it out from the upstream gradient.")
        )
        lines.append(tag("p.factors", _factor("result", "handed on", gradient)))
    if earlier:
        terms = parts.code(f"{' + '.join([*earlier, gradient])} = {handed['total']}")
        lines.append(tag("p.why", name, " was used more than once, so its gradients add up: ", terms))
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
        tag("p", "The upstream gradient is ", _derivative(run, row), " = ", parts.code(gradient), ".")
        for row, gradient in this["upstream"]
    )
    return tag("p", tag("b", f"Back through {this['type']}")), list(arrived), shown


def _start(run: TapeRecording) -> Content:
    name = parts.code(run["rows"][run["target"]]["name"])
    if not run["seed"]:
        return tag(
            "p", tag("b", "The walk cannot start."), " No gradient can flow from ", name, " to a source."
        )
    several = " With several elements, that gives the gradient of their sum." if "," in run["seed"] else ""
    seed = (_derivative(run, run["target"]), " = ", parts.code(run["seed"]))
    return tag("p", tag("b", "The walk starts"), " at the target, ", name, ", with ", seed, ".", several)


def _answer(run: TapeRecording) -> Content:
    found = (
        tag(
            "div.edge",
            tag("p", _derivative(run, each["row"]), " = ", tag("b.code", each["gradient"] or "None")),
            (tag("p.why", parts.with_code(reason)) for reason in each["reasons"]),
        )
        for each in run["sources"]
    )
    return tag("p", tag("b", "The answer of tape.gradient")), list(found), _recap(run)


def _recap(run: TapeRecording) -> Markup | None:
    """A short walk at a glance. A still picture shows only the last step."""
    lines = []
    for step in run["steps"]:
        for each in step["handed"]:
            product = f"{step['upstream'][0][1]} × {each['local']} = " if each["local"] else ""
            summed = f"{each['product']}, added up: " if each["product"] not in ("", each["gradient"]) else ""
            lines.append(
                f"{step['type']} to {run['rows'][each['row']]['name']}: {product}{summed}{each['gradient']}"
            )
    if not 1 <= len(lines) <= LONGEST_RECAP or max(map(len, lines)) > 70:
        return None
    return tag("div.edge", tag("p.label", "The walk: upstream × local"), tag("p.value", "\n".join(lines)))


def _detail(run: TapeRecording, step: int) -> Content:
    if step == 0:
        return (
            tag("p", tag("b", "The forward pass"), " has computed the values in the list."),
            tag("p", "Work out the gradient yourself. Then go to the next step, to start the walk back."),
        )
    if step == 1:
        return _start(run)
    return _answer(run) if step == last_step(run) else _through_op(run, step)


def _verdict(run: TapeRecording, step: int) -> Markup:
    """The answer is kept for the last step, so that the reader can predict it."""
    if step < last_step(run):
        first, *others = (_derivative(run, each["row"]) for each in run["sources"])
        more = (" and ", others) if len(others) == 1 else " and the other sources" if others else None
        return tag("p.verdict", "What does the tape give for ", first, more, "?", role="status")
    missing = [run["rows"][each["row"]]["name"] for each in run["sources"] if each["gradient"] is None]
    if missing:
        return parts.verdict(False, "The gradient is None for ", parts.code(", ".join(missing)), ".")
    return parts.verdict(True, "A gradient reaches ", "each source." if run["sources"][1:] else "the source.")


def picture(example: str | None, x: int, run: TapeRecording | None, step: int) -> Content:
    run = run or example_run(example, x)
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
            f"↑ ∂ is the gradient of {target} that has come back to a tensor so far. "
            "The local gradient is the slope of one op. A dotted edge is not on the tape.",
        ),
    )


EXAMPLE = ExampleButtons(
    "example", "Example", {name: {"x": each.x, "step": 0} for name, each in EXAMPLES.items()}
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
        return [*others, StepSlider("step", "Step", 0, last_step(run), back="Previous")]

    def summary(self, state: State) -> str:
        return f"<tape explorer at step {state['step']}>"


EXPLORER = TapeExplorer(
    "gradient_tape", "Tape explorer", [EXAMPLE, X, RUN, Slider("step", "Step", 0, 0)], picture
)


def opening(function: Any, arguments: Sequence[Any], sources: Any, watch: bool) -> State:
    """The last step, of an example that `function` names or of the learner's own function."""
    if callable(function):
        run = record(function, arguments, sources, watch)
        return {"example": None, "x": None, "run": run, "step": last_step(run)}
    x = EXAMPLES[EXAMPLE.read(function)].x
    if arguments or sources is not None or watch:
        raise InvalidValue("An example takes no other arguments. They are for a function of your own.")
    return {"example": function, "x": x, "run": None, "step": last_step(example_run(function, x))}
