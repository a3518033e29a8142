"""An exercise's mark, and the words that explain it to the student."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tflite_edu.classroom.intake import decoding
from tflite_edu.classroom.marking.english import Say
from tflite_edu.classroom.running.job import Limits, Stop, wall_seconds
from tflite_edu.common.words import full_width_advice, sentences
from tflite_edu.grading import feedback, panel, selfcheck, variants
from tflite_edu.grading.format import Exercise, Predict
from tflite_edu.grading.panel import Block
from tflite_edu.grading.verdict import Misconception, Verdict
from tflite_edu.locale import N_, tr

_ADVICE: dict[Stop, str] = {
    "time": N_("Look for an endless loop."),
    "input": N_("Nobody is there to type during grading."),
}


@dataclass
class Mark:
    """One exercise of one submission."""

    share: float
    outcome: str  # "passed", "wrong", "blank", "syntax", or why it was stopped.
    summary: str
    details: str = ""  # As HTML.
    text: str = ""  # The same, as plain text.
    answer: str = ""
    misconceptions: list[str] = field(default_factory=list)
    variant: str = ""  # The id that picked its questions.


@dataclass
class MarkedSubmission:
    marks: dict[str, Mark]
    flags: list[str]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "MarkedSubmission":
        return cls({name: Mark(**mark) for name, mark in data["marks"].items()}, list(data["flags"]))


def what_happened(subject: str, stop: Stop, limits: Limits, say: Say) -> str:
    """To a statement or an answer."""
    match stop:
        case "time" if limits.seconds == 1:
            return say(N_("{} timed out after 1 second of processor time"), subject)
        case "time":
            seconds = f"{limits.seconds:,.10g}"
            return say(N_("{} timed out after {} seconds of processor time"), subject, seconds)
        case "wait":
            seconds = f"{wall_seconds(limits.seconds):g}"
            return say(N_("{} timed out after waiting for {} seconds"), subject, seconds)
        case "memory":
            return say(N_("{} needed more than {} MB of memory"), subject, limits.megabytes)
        case "output":
            return say(N_("{} produced too much output"), subject)
        case "input":
            return say(N_("{} waited for `input()`"), subject)
        case "exit":
            return say(N_("{} told Python to exit"), subject)
        case "crash":
            return say(N_("{} ended or crashed Python"), subject)


def stopped(subject: str, stop: Stop, limits: Limits) -> Mark:
    what = tr("{}.", what_happened(subject, stop, limits, tr))
    return Mark(0, stop, sentences(what, tr(_ADVICE.get(stop, ""))))


def _with_its_line(error: str, number: int, line: str) -> str:
    return tr("{} (line {} of the cell)", error, number) + (f"\n    {line}" if line else "")


def syntax_error(error: str, number: int, line: str) -> Mark:
    summary = sentences(tr("The cell has a syntax error."), full_width_advice(error))
    return _detailed(0, "syntax", summary, [panel.preformatted(_with_its_line(error, number, line))], [])


def syntax_error_elsewhere(error: str, number: int, line: str, cell: str) -> str:
    """Of a cell that the answer needs."""
    return "\n".join(filter(None, [cell, _with_its_line(error, number, line), full_width_advice(error)]))


def without_id(shown: Verdict, failures: Sequence[str]) -> Mark:
    never_set = tr("`{}` was never set, so your questions are not known.", variants.VARIABLE)
    return _detailed(0, "wrong", shown.summary if shown.attempted else never_set, _before(failures), [])


def prediction(exercise: Predict, share: float, shown: Verdict, failures: Sequence[str]) -> Mark:
    listed = {
        exercise.translated(why) for asked in exercise.questions.values() for why in asked.mistakes.values()
    }
    known = [mark.comment for mark in shown.marks if mark.status == "wrong" and mark.comment in listed]
    if selfcheck.share(shown) != share:
        return Mark(share, "wrong", tr("Your predictions are not the same each time that the notebook runs."))
    summary, blocks = _explained(exercise, shown, failures)
    if shown.variant:
        questions = selfcheck.picked_questions(selfcheck.pool(exercise), exercise.labels, shown.variant)
        blocks.append(panel.labelled(tr("Your questions"), questions))
    return _detailed(share, "passed" if share == 1 else "wrong", summary, blocks, known)


def wrong(
    exercise: Exercise,
    secret: Verdict,
    public: Verdict | None,
    failures: Sequence[str],
    had_check: bool | None,
) -> Mark:
    """`public` is None if it did not finish on the public inputs. For `had_check`, see `HandedOut`."""
    suspected = _without_data(secret.misconception)
    if public is None or public.passed:
        summary = tr("It fails on some of the grading inputs. It must work for all that the question allows.")
        blocks = [panel.paragraph(suspected.text, "why")] if suspected else []
    else:
        if not (suspected and suspected.final):
            suspected = public.misconception or suspected
        summary, blocks = _explained(exercise, dataclasses.replace(public, misconception=suspected), failures)
        if public.evidence and had_check:
            blocks.append(panel.paragraph(tr("This is a public case from your notebook's check."), "aside"))
    if had_check is False:
        blocks.append(
            panel.paragraph(tr("This exercise was corrected after your notebook was made."), "aside")
        )
    if secret.credit.share:
        blocks.insert(0, panel.paragraph(tr("Partial credit. {}", secret.credit.reason), "note"))
    told = [suspected.outline or suspected.explanation] if suspected else []
    return _detailed(0, "wrong", summary, blocks, told)


def _without_data(misconception: Misconception | None) -> Misconception | None:
    """Some reasons quote shapes or code, which come from the inputs or from the student's process."""
    return None if misconception and misconception.quotes_the_answer else misconception


def _explained(exercise: Exercise, verdict: Verdict, failures: Sequence[str]) -> tuple[str, list[Block]]:
    summary = verdict.summary if verdict.attempted else tr("`{}` was never defined.", exercise.name)
    try:
        blocks = list(feedback.verdict_panel(verdict).blocks) if verdict.attempted else []
    except Exception:  # A forged record can hold values that cannot be drawn.
        blocks = []
    if verdict.status == "raised" or not verdict.attempted:
        blocks += _before(failures)
    return decoding.printable(summary[:1000]), blocks


def _before(failures: Sequence[str]) -> list[Block]:
    shown = map(panel.preformatted, failures[:3])
    return [panel.labelled(tr("Before your answer was tried"), shown)] if failures else []


def _detailed(
    share: float, outcome: str, summary: str, blocks: list[Block], misconceptions: list[str]
) -> Mark:
    blocks = [block for block in blocks if len(block.html) < 200_000]
    html, text = panel.html_of(blocks), "\n\n".join(block.text for block in blocks)
    return Mark(share, outcome, summary, html, text.encode("utf-8", "replace").decode(), "", misconceptions)
