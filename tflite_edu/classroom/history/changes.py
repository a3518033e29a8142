"""Which marks have changed since the last run, and why.

Each run stores the grounds of every mark. The reason for a change is whichever of them differ.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from tflite_edu.classroom.history.previous import PreviousGrades
from tflite_edu.classroom.intake.overrides import TOTAL, Override
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.scoring import Scoring
from tflite_edu.classroom.reports import gradesheet

COLUMNS = ("when", "student", "exercise", "before", "after", "why")
Grounds = dict[str, dict[str, str]]  # By exercise id, and under TOTAL.

_WHY = {
    "work": "other work was graded",
    "exercise": "the exercise was changed",
    "points": "its points were changed",
    "credited": "it was credited to all",
    "mark": "a marker changed the mark",
    "rubric": "the rubric was changed",
    "override": "an override was set or changed",
    "penalty": "the late penalty changed",
    "excused": "the student was excused",
}
_WHY_GONE = {
    "credited": "it is no longer credited to all",
    "mark": "a marker's mark was taken back",
    "override": "an override was removed",
    "penalty": "the late penalty was lifted",
    "excused": "the student is no longer excused",
}
_DECIDES_ALONE = ("excused", "override", "credited", "work")


@dataclass(frozen=True)
class MarkChange:
    student: str
    exercise: str  # Or TOTAL.
    before: str
    after: str
    why: str

    def row(self) -> list[str]:
        return [f"{datetime.now().astimezone():%Y-%m-%d %H:%M%z}", *vars(self).values()]


def grounds(
    grade: Grade,
    scoring: Scoring,
    overrides: Mapping[str, Override],
    definitions: Mapping[str, str],
    grader: str,
) -> Grounds:
    found: Grounds = {}
    for name, points in scoring.counted.points.items():
        mark, is_run = grade.hand_marks.get(name), name in grade.shares
        # Code may rest on any other cell. Words rest on nothing else.
        work = grade.answers[name] if name in grade.answers and not is_run else grade.work
        found[name] = {
            "work": _digest(work),
            "exercise": definitions[name],
            "points": f"{points:g}",
            "credited": "yes" if name in scoring.credited else "",
            "mark": mark.id if mark else "",
            "rubric": _digest(repr(sorted(scoring.hand_marks.rubric(name).items()))) if mark else "",
            "grader": grader if is_run else "",
        }
    excused = "yes" if grade.status == "excused" else ""
    found[TOTAL] = {"penalty": f"{grade.lateness.cost:g}" if grade.lateness.cost else "", "excused": excused}
    for name, override in overrides.items():
        found[name]["override"] = "" if override.score is None else f"{override.score:g}"
    return {name: {key: value for key, value in each.items() if value} for name, each in found.items()}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def since(previous: PreviousGrades, grade: Grade, before: Grounds, now: Grounds) -> list[MarkChange]:
    """Its exercises', then its total's. A first mark, for pending or missing work, is no change."""
    row, found = previous.rows.get(grade.student, {}), list[MarkChange]()
    if row.get("status") == grade.status == "excused":
        return []
    had_marks = bool(previous.scores(grade.student))
    for name in dict.fromkeys([*now, *sorted(previous.exercises)]):
        old, new = row.get(name), gradesheet.cell(grade, name)
        if name == TOTAL or not had_marks or old == gradesheet.PENDING:
            continue
        if name not in now:
            found.append(MarkChange(grade.student, name, old or "", "dropped", "the exercise was dropped"))
        elif old is None:
            found.append(MarkChange(grade.student, name, "", new, "the exercise was added, or put back"))
        elif gradesheet.differ(old, new):
            found.append(MarkChange(grade.student, name, old, new, _why(before.get(name), now[name])))
    old, new = row.get("score", ""), gradesheet.cell(grade, TOTAL)
    old = old or ("excused" if row.get("status") == "excused" else "")
    if old and (found or gradesheet.differ(old, new)):
        own = _causes(before[TOTAL], now[TOTAL]) if before else []
        reasons = [*dict.fromkeys(change.why for change in found), *own]
        why = "; ".join(reasons) or (grade.reason or _why(before.get(TOTAL), now[TOTAL]))
        found.append(MarkChange(grade.student, TOTAL, old, new, why))
    return found


def _causes(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    keys = [key for key in _WHY if before.get(key) != now.get(key)]
    if "mark" in keys or "exercise" in keys:
        keys = [key for key in keys if key != "rubric"]
    keys = [key for key in _DECIDES_ALONE if key in keys][:1] or keys
    return [_WHY[key] if key in now else _WHY_GONE.get(key, _WHY[key]) for key in keys]


def _why(before: Mapping[str, str] | None, now: Mapping[str, str]) -> str:
    if before is None:
        return "the last run did not record what its marks rested on"
    if causes := _causes(before, now):
        return " and ".join(causes)
    if before.get("grader") != now.get("grader"):
        return "tflite-edu, Python or a limit was changed"
    return "nothing that it rests on changed: the code may be near a limit, or grades.csv was edited"


def summary(changes: Sequence[MarkChange]) -> str:
    """One student's, as a line."""
    parts = [
        f"{each.exercise.partition('.')[2]} {each.before or 'nothing'} to {each.after or 'no score'}"
        for each in changes
        if each.exercise != TOTAL
    ]
    if (last := changes[-1]).exercise != TOTAL:
        return f"{last.student}: {', '.join(parts)}: {'; '.join(dict.fromkeys(each.why for each in changes))}"
    detail = f" ({', '.join(parts)})" if parts else ""
    return f"{last.student}: {last.before} to {last.after or 'no score'}{detail}: {last.why}"
