"""The term's report: who is falling behind, and what to teach again."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tflite_edu.classroom.reports.rendering import render
from tflite_edu.classroom.term.sheets import GradedAssignment
from tflite_edu.classroom.term.totals import TermGrade
from tflite_edu.common.words import counted, listed

_FALL = 25  # Percentage points below a student's own earlier mean.
_WEAK = 0.7  # Of a skill's or an exercise's points.


def _worries(grade: TermGrade, pass_mark: float) -> list[str]:
    found = []
    if grade.so_far is not None and round(grade.so_far, 2) < pass_mark:
        found.append(f"below {pass_mark:g}%")
    if grade.missed:
        found.append(f"did not hand in {listed(grade.missed)}")
    own = {name: value for name, value in grade.percents.items() if name not in grade.missed}
    if len(own) > 1:
        last, latest = own.popitem()
        if latest <= (earlier := statistics.mean(own.values())) - _FALL:
            found.append(f"fell from {earlier:.0f}% to {latest:.0f}% in {last}")
    if (late := sum(row.is_late for row in grade.student.rows.values())) > 1:
        found.append(f"late {counted(late, 'time')}")
    return found


@dataclass
class SkillRow:
    title: str
    earned: float = 0
    possible: float = 0
    weak: list[tuple[float, str, str]] = field(default_factory=list)  # Share, exercise, commonest mistake.

    @property
    def share(self) -> float:
        return self.earned / self.possible


def _skills(sheets: Sequence[GradedAssignment]) -> list[SkillRow]:
    """A skill is a set of exercises. It is judged on the work that was handed in, before any penalty."""
    skills: dict[str, SkillRow] = {}
    for sheet in sheets:
        for name, exercise in sheet.results.exercises.items():
            scores = [
                row.scores[name] for row in sheet.rows if name in row.scores and row.absence != "excused"
            ]
            if name in sheet.results.credited or not (possible := exercise["points"] * len(scores)):
                continue
            skill = skills.setdefault(exercise["skill"], SkillRow(exercise["skill"]))
            skill.earned, skill.possible = skill.earned + sum(scores), skill.possible + possible
            mistakes = (
                f"{counted(count, 'student')}: {text}"
                for each, text, count in sheet.results.misconceptions
                if each == name
            )
            if (share := sum(scores) / possible) < _WEAK:
                skill.weak.append((share, f"{exercise['title']} ({sheet.name})", next(mistakes, "")))
    return sorted(skills.values(), key=lambda skill: skill.share)


def dumps(
    grades: Sequence[TermGrade],
    sheets: Sequence[GradedAssignment],
    weights: Mapping[str, float],
    drop_lowest: int,
    pass_mark: float,
    notices: Sequence[str],
) -> bytes:
    known = [grade.total for grade in grades if grade.total is not None]
    behind = [(grade, worries) for grade in grades if (worries := _worries(grade, pass_mark))]
    figures = {"students": str(len(grades)), "falling behind": str(len(behind))}
    if known:
        figures |= {"mean": f"{statistics.mean(known):.0f}%", "median": f"{statistics.median(known):.0f}%"}
    if pending := sum(grade.is_pending for grade in grades):
        figures["pending"] = str(pending)
    return render(
        "term.html",
        title="The term",
        figures=figures,
        notices=notices,
        weights={name: weight / sum(weights.values()) for name, weight in weights.items()},
        drop_lowest=drop_lowest,
        behind=sorted(behind, key=lambda pair: pair[0].so_far or 0),
        skills=_skills(sheets),
        grades=grades,
    )
