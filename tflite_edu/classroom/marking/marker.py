"""Mark one submission: run each answer elsewhere, and judge what it did here.

The score comes from a run on the secret inputs. An answer could copy those into anything that it reports,
even the name of an error, so no text from that run is kept. Feedback comes from a run on public inputs.
"""

import dataclasses
import re
import threading
from dataclasses import dataclass, field
from typing import Any

from tflite_edu.classroom.assignment import PUBLIC_SEEDS, Assignment
from tflite_edu.classroom.intake import decoding
from tflite_edu.classroom.running.pool import Pool, RunResult
from tflite_edu.classroom.running.program import Program, SubmittedCode
from tflite_edu.grading import diagnose, feedback, panel, selfcheck
from tflite_edu.grading.format import Exercise, Predict
from tflite_edu.grading.judge import Judge
from tflite_edu.grading.panel import Block
from tflite_edu.grading.verdict import Misconception, Verdict

_REACHES = re.compile(
    r"show_solution\s*\(|solution_text|solution\.ipynb|assignment\.json|tflite_edu_exercises|\b_course\b"
    r"|grading\.(catalog|judge)|grading +import +.*\b(catalog|judge)\b|_paths\.EXERCISES|instructor[/\\]"
)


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


@dataclass
class MarkedSubmission:
    marks: dict[str, Mark]
    flags: list[str]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "MarkedSubmission":
        return cls({name: Mark(**mark) for name, mark in data["marks"].items()}, list(data["flags"]))


class Marker:
    def __init__(self, assignment: Assignment, pool: Pool) -> None:
        self._exercises, self.pool = assignment.exercises, pool
        self._secret = {each.id: Judge(each, assignment.seeds(each)) for each in self._exercises}
        self._public = {each.id: Judge(each, PUBLIC_SEEDS) for each in self._exercises}
        self._judging = threading.Lock()  # Running a known mistake redirects this process's output.
        self._stopped = {
            "time": f"It still ran after {assignment.time_limit:g} seconds. Look for an endless loop.",
            "memory": f"It needed more than {assignment.memory_limit} MB of memory.",
            "output": "It produced too much output.",
            "input": "It calls `input()`, and nobody is there to type during grading.",
            "exit": "Its cell calls `exit()`, which ends Python before the answer can be tried.",
            "crash": "Python ended or crashed while running it.",
        }

    def mark(self, code: SubmittedCode) -> MarkedSubmission:
        written = _REACHES.search(re.sub(r"(?m)^\s*#.*", "", code.text))
        flags = [f"its code has {written[0][:60]!r}"] if written else []
        marks = {}
        for exercise in self._exercises:
            program = code.program(exercise)
            marks[exercise.id] = self._mark(exercise, program, flags)
            marks[exercise.id].answer = program.answer[:10_000]
        return MarkedSubmission(marks, [decoding.printable(flag) for flag in dict.fromkeys(flags)][:3])

    def _mark(self, exercise: Exercise, program: Program, flags: list[str]) -> Mark:
        if program.syntax_error:
            blocks = [panel.preformatted(program.syntax_error)]
            return _detailed(0, "syntax", "The cell has a syntax error.", blocks, [])
        if not program.steps:
            return Mark(0, "blank", f"Nothing in your file is named `{exercise.name}`.")

        result, verdict = self._try(self._secret[exercise.id], program)
        if result.reached:
            flags.append(f"it tried to read {result.reached}")
        if result.stopped:
            return Mark(0, result.stopped, self._stopped[result.stopped])
        if verdict.passed and not verdict.marks:
            return Mark(1, "passed", "Right on every grading input.")
        if verdict.status == "starter":
            return Mark(0, "blank", "Not answered: this is still the starter.")
        if isinstance(exercise, Predict):  # Predictions have no inputs to give away.
            listed = {why for asked in exercise.questions.values() for why in asked.mistakes.values()}
            known = [
                mark.comment for mark in verdict.marks if mark.status == "wrong" and mark.comment in listed
            ]
            summary, blocks = _explained(exercise, verdict, result)
            outcome = "passed" if verdict.passed else "wrong"
            return _detailed(selfcheck.share(verdict), outcome, summary, blocks, known)
        return self._explain(exercise, program, _without_data(verdict.misconception))

    def _explain(self, exercise: Exercise, program: Program, suspected: Misconception | None) -> Mark:
        result, verdict = self._try(self._public[exercise.id], program)
        if result.stopped or verdict.passed:
            summary = "It fails on some of the grading inputs. It must work for all that the question allows."
            blocks = [panel.paragraph(suspected.explanation, "why")] if suspected else []
        else:
            verdict = dataclasses.replace(verdict, misconception=suspected or verdict.misconception)
            suspected = verdict.misconception
            summary, blocks = _explained(exercise, verdict, result)
            if verdict.evidence:
                blocks.append(panel.paragraph("This is a public case from your notebook's check.", "aside"))
        counted = [_label(suspected)] if suspected else []
        return _detailed(0, "wrong", summary, blocks, counted)

    def _try(self, judge: Judge, program: Program) -> tuple[RunResult, Verdict]:
        result = self.pool.run(judge.task, program.steps)
        with self._judging:
            try:
                verdict = judge.verdict(result.attempt)
            except Exception:  # A forged record, or a result that the exercise's `accept` cannot take.
                verdict = Verdict("unreadable", "What this answer returned cannot be judged.")
        if not result.stopped and _ran_out_of_memory(verdict):
            result = dataclasses.replace(result, stopped="memory")
        return result, verdict


def _ran_out_of_memory(verdict: Verdict) -> bool:
    error = verdict.evidence.actual.error if verdict.evidence else None
    return bool(error and "MemoryError" in error.classes)


def _without_data(misconception: Misconception | None) -> Misconception | None:
    """Some general explanations quote shapes, which come from the inputs or from the student's process."""
    if misconception and "{}" in diagnose.EXPLANATIONS.get(misconception.name, ""):
        return None
    return misconception


def _explained(exercise: Exercise, verdict: Verdict, result: RunResult) -> tuple[str, list[Block]]:
    summary = f"`{exercise.name}` was never defined." if verdict.status == "missing" else verdict.summary
    try:
        blocks = list(feedback.verdict_panel(verdict).blocks)
    except Exception:  # A forged record can hold values that cannot be drawn.
        blocks = []
    if result.error and verdict.status in ("missing", "raised"):
        blocks.append(panel.labelled("Before your answer was tried", [panel.preformatted(result.error)]))
    return decoding.printable(summary[:1000]), blocks


def _detailed(
    share: float, outcome: str, summary: str, blocks: list[Block], misconceptions: list[str]
) -> Mark:
    blocks = [block for block in blocks if len(block.html) < 200_000]
    html, text = panel.html_of(blocks), "\n\n".join(block.text for block in blocks)
    return Mark(share, outcome, summary, html, text.encode("utf-8", "replace").decode(), "", misconceptions)


def _label(misconception: Misconception) -> str:
    """The same words for everyone who has it, so that the report can count them."""
    if _without_data(misconception):
        return misconception.explanation
    return misconception.name.replace("-", " ").capitalize() + "."
