"""An answer is tried at several moments, under several readings. Choose the trial that counts."""

from collections.abc import Sequence
from dataclasses import dataclass

from tflite_edu.classroom.marking.readings import Reading
from tflite_edu.classroom.running.transcript import AnswerTrial
from tflite_edu.grading import selfcheck
from tflite_edu.grading.format import Exercise, Predict
from tflite_edu.grading.verdict import Verdict

_MOMENTS = {"check": "at its check", "defined": "just after its own cell", "end": "after the last cell"}


@dataclass(frozen=True)
class Finding:
    reading: Reading
    position: int  # Among that run's trials of this answer.
    trial: AnswerTrial
    verdict: Verdict
    is_usual: bool  # What a check saw under a usual reading, or the end of one that has no check.

    @property
    def share(self) -> float:
        return selfcheck.share(self.verdict)

    @property
    def is_attempted(self) -> bool:
        return bool(self.trial.stop) or self.verdict.attempted

    @property
    def answered(self) -> int:
        """How many of a prediction's questions."""
        return sum(mark.status != "blank" for mark in self.verdict.marks)


def of_run(reading: Reading, judged: Sequence[tuple[AnswerTrial, Verdict]], is_usual: bool) -> list[Finding]:
    """The likeliest first. An earlier definition that no check saw is a draft, and does not count."""
    moments = [trial.moment for trial, _ in judged]
    usual_moment = "check" if "check" in moments else "end"
    found = [
        Finding(reading, position, trial, verdict, is_usual and trial.moment == usual_moment)
        for position, (trial, verdict) in enumerate(judged)
        if trial.moment != "defined" or "defined" not in moments[position + 1 :]
    ]
    return sorted(found, key=lambda each: (each.trial.moment == usual_moment, each.position), reverse=True)


def best(exercise: Exercise, findings: Sequence[Finding]) -> Finding | None:
    """A function gets its best mark. Predictions get the fullest, or two guesses would beat one."""

    def merit(each: Finding) -> tuple[float, bool, bool]:
        return (
            each.answered if isinstance(exercise, Predict) else each.share,
            each.is_attempted,
            each.is_usual,
        )

    return max(findings, key=merit, default=None)


def is_settled(exercise: Exercise, findings: Sequence[Finding]) -> bool:
    """Whether no other reading could be chosen over these."""
    chosen = best(exercise, findings)
    if chosen and isinstance(exercise, Predict):
        return chosen.answered == len(exercise.labels)
    return bool(chosen and chosen.share == 1)


def doubt(exercise: Exercise, chosen: Finding, findings: Sequence[Finding]) -> str:
    """What the instructor should know, if the mark depends on how the notebook is read."""
    others = [each for each in findings if each.share != chosen.share]
    # A usual reading that never meets the answer is no second opinion of it.
    rivals = [each for each in others if each.is_attempted and (each.is_usual or each.share > chosen.share)]
    if not chosen.is_usual:
        rivals += others
    if not rivals:
        return ""
    rival = rivals[0]
    if rival.reading is not chosen.reading:
        ours, theirs = f"when {chosen.reading.description}", f"when {rival.reading.description}"
    elif rival.trial.moment == chosen.trial.moment:
        ours, theirs = "at one of its checks", "at another"
    else:
        ours, theirs = _MOMENTS[chosen.trial.moment], _MOMENTS[rival.trial.moment]
    if isinstance(exercise, Predict):
        return f"{exercise.name} is marked as it is {ours}, and would get another mark {theirs}"
    if chosen.share < 1:
        return f"{exercise.name} gets the better of two marks: it earns more {ours} than {theirs}"
    return f"{exercise.name} gets the better of two marks: it is right {ours}, but not {theirs}"
