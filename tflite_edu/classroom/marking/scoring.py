"""Turn marks into a score: the code's marks, then the markers', the overrides and the penalty."""

import functools
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.byhand import answers
from tflite_edu.classroom.byhand.handmarks import HandMark, HandMarks
from tflite_edu.classroom.intake.overrides import TOTAL, Override
from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.marking.english import listed
from tflite_edu.classroom.marking.grade import Grade


@dataclass(frozen=True)
class Scoring:
    assignment: Assignment
    dropped: Collection[str] = ()
    credited: Collection[str] = ()
    hand_marks: HandMarks = field(default_factory=HandMarks)
    extra_credit: bool = False

    @functools.cached_property
    def counted(self) -> Assignment:
        return self.assignment.only(each for each in self.assignment.exercises if each.id not in self.dropped)

    def worth(self, grade: Grade) -> float:
        """After the penalty. Unmarked words count in full, so a file that may be better gets marked."""
        points = self.counted.points
        scores = {name: self._scored(grade, name)[0] for name in points if name in grade.answers}
        hoped = sum(points[name] for name, score in scores.items() if score is None and grade.answers[name])
        return self._after_penalty(sum(filter(None, scores.values())) + hoped, grade)

    def awaits_a_marker(self, grade: Grade) -> bool:
        return any(self._scored(grade, name)[0] is None for name in self.counted.points)

    def settle(self, grade: Grade, overrides: Mapping[str, Override]) -> None:
        if grade.status == "graded":
            for name in self.counted.points:
                self._score(grade, name)
        total = self._override(grade, overrides)
        grade.pending = [name for name in grade.pending if name not in grade.scores]
        is_whole = len(grade.scores) == len(self.counted.points)
        if total is not None:
            grade.score = grade.before_penalty = total
            if grade.lateness.cost:
                grade.notes.append("no penalty is taken from a total that you set")
        elif grade.pending and grade.lateness.is_past_cutoff:  # Nobody need mark it.
            grade.score, grade.pending = 0, []
        elif grade.pending:
            waiting = listed([_short(name) for name in grade.pending])
            grade.status, grade.reason = "pending", f"not marked yet: {waiting}"
        elif grade.scores and (is_whole or not grade.is_machines_fault):
            grade.before_penalty = round(sum(grade.scores.values()), 6)
            grade.score = self._after_penalty(grade.before_penalty, grade)
            if not is_whole:
                grade.flags.append("the exercises without an override count as 0")

    def _after_penalty(self, score: float, grade: Grade) -> float:
        if grade.lateness.is_past_cutoff:
            return 0
        return max(round(score - grade.lateness.cost * self.counted.max_score, 6), 0)

    def _scored(self, grade: Grade, name: str) -> tuple[float | None, HandMark | None]:
        """The score is None for words that are not marked yet."""
        points, share = self.counted.points[name], grade.shares.get(name)
        if name in self.credited:
            return points, None
        automatic = answers.earned(share or 0, points)
        if mark := self.hand_marks.of(name, answers.key(grade.answers[name], is_written=share is None)):
            return mark.score(automatic, points), mark
        return None if share is None else automatic, None

    def _score(self, grade: Grade, name: str) -> None:
        score, mark = self._scored(grade, name)
        if score is None:
            grade.pending.append(name)
        else:
            grade.scores[name] = score
        if mark:
            grade.hand_marks[name] = mark
            doubts = mark.doubts(grade.shares.get(name), self.counted.points[name])
            grade.flags += [f"{_short(name)}: {doubt}" for doubt in doubts]

    def _override(self, grade: Grade, overrides: Mapping[str, Override]) -> float | None:
        """Returns the total, if that is set."""
        scores = {name: each.score for name, each in overrides.items() if each.score is not None}
        if scores:
            grade.notes.append(f"overridden: {', '.join(scores)}")
        most = {**self.counted.points, TOTAL: self.counted.max_score}
        for name, score in scores.items():
            if score > most[name] and not self.extra_credit:
                grade.is_withheld = True
                grade.flags.append(
                    f"the override gives {spell(score)} for {_short(name)}, which is worth "
                    f"{spell(most[name])}, so the score is not for upload; correct it, or pass --extra-credit"
                )
            elif score < most[name] and name in self.credited:
                grade.flags.append(f"{_short(name)} is credited to all, but its override still counts")
        total = scores.pop(TOTAL, None)
        grade.scores |= scores
        return total


def _short(name: str) -> str:
    return name.rpartition(".")[2]
