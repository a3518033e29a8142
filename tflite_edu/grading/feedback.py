"""Put verdicts into words and pictures."""

import dataclasses
import itertools
from collections.abc import Iterable

from markupsafe import Markup

from tflite_edu.common.words import sentences
from tflite_edu.grading import panel, plain
from tflite_edu.grading.conduct import Shape
from tflite_edu.grading.figures import figure, shorten
from tflite_edu.grading.outcomes import Outcome
from tflite_edu.grading.panel import Block, Result
from tflite_edu.grading.verdict import Evidence, JudgedPrediction, ShapeStep, Verdict
from tflite_edu.locale import tr


def verdict_panel(verdict: Verdict, closing: Iterable[Block] = ()) -> Result:
    tone, opening = ("right", tr("Correct.")) if verdict.passed else ("wrong", tr("Not yet."))
    if not verdict.attempted:
        tone, opening = "blank", ""
    blocks = [_mark(mark) for mark in verdict.marks]
    if verdict.misconception and not verdict.marks:
        blocks.append(panel.paragraph(verdict.misconception.text, "note" if verdict.passed else "why"))
    if evidence := verdict.evidence:
        reason = verdict.misconception
        is_explained = bool(reason and reason.name == "explained-error")
        blocks += _evidence(evidence, whole_error=verdict.attempted and not is_explained)
        if evidence.steps and verdict.attempted and not (reason and reason.final):
            blocks.append(_steps(evidence.steps))
    return Result(tone, sentences(opening, verdict.summary), (*blocks, *closing), verdict.passed)


def _evidence(evidence: Evidence, whole_error: bool) -> list[Block]:
    blocks = []
    if error := evidence.actual.error:
        # From its second line, an engine error gives the usual fix, which would spoil an untried repair.
        message = error.message if whole_error else error.phrase
        place = [panel.paragraph(tr("in `{}`", error.line), "aside")] if error.line else []
        blocks.append(panel.labelled(tr("Error"), [*place, panel.preformatted(f"{error.name}: {message}")]))
    if inputs := plain.map_leaves(_as_passed, evidence.inputs):
        blocks.append(
            panel.side_by_side(figure(tr("Input {}", name), value) for name, value in inputs.items())
        )

    def result(label: str, outcome: Outcome, other: Outcome) -> Block:
        if outcome.error:
            return panel.labelled(label, [panel.preformatted(tr("raises {}", outcome.error.name))])
        return figure(
            label, outcome.result, None if evidence.one_of_many else other.result, evidence.tolerance
        )

    expected = result(
        tr("One right result" if evidence.one_of_many else "Expected"), evidence.expected, evidence.actual
    )
    blocks.append(panel.side_by_side([expected, result(tr("Yours"), evidence.actual, evidence.expected)]))
    if printed := evidence.actual.printed.rstrip():
        blocks.append(panel.labelled(tr("Your code printed"), [panel.preformatted(printed)]))
    return blocks


def _steps(steps: tuple[ShapeStep, ...]) -> Block:
    blocks = []
    for line, group in itertools.groupby(steps, lambda step: step.line):
        rows = [panel.paragraph(f"`{line}`"), *(panel.paragraph(_step(each), "aside") for each in group)]
        text = "\n  ".join(row.text for row in rows)
        blocks.append(
            Block(text, Markup('<section class="tfe-step">{}</section>').format(panel.html_of(rows)))
        )
    last = tr(
        "No step of the course's answer has the shape {}. Did you expect it here?", _shape(steps[-1].result)
    )
    return panel.labelled(tr("Your steps on this input"), [*blocks, panel.paragraph(last)])


def _step(step: ShapeStep) -> str:
    if not step.inputs:
        return tr("{} gives {}", step.op, _shape(step.result), context="shape")
    inputs = tr(" and ").join(map(_shape, step.inputs[:4]))
    return tr("{} of {} gives {}", step.op, inputs, _shape(step.result), context="shape")


def _shape(shape: Shape) -> str:
    return tr("an unknown shape") if shape is None else f"`{list(shape)}`"


def _as_passed(leaf: object) -> object:
    """The answer received the generated arrays as tensors."""
    return dataclasses.replace(leaf, is_tensor=True) if isinstance(leaf, plain.PlainArray) else leaf


def _mark(mark: JudgedPrediction) -> Block:
    given = shorten(repr(mark.given), 60).replace("`", "'")
    words = {
        "right": tr("right", context="mark"),
        "wrong": tr("wrong", context="mark"),
        "blank": tr("blank", context="mark"),
    }
    return panel.item(mark.status, tr("`{}`: `{}`", mark.question, given), words[mark.status], mark.comment)
