"""Flag an override, or a row of --times, that no longer stands for the work on which it was set."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.history.previous import PreviousGrades, changed_parts
from tflite_edu.classroom.history.record import GradingRecord
from tflite_edu.classroom.intake.overrides import TOTAL, Override
from tflite_edu.classroom.marking.grade import Grade

UNRECORDED = "unrecorded"  # In place of a digest, for other work that the first release graded.
_ADVICE = "it still counts, and editing its score or comment confirms it"


def review(
    grades: Sequence[Grade],
    by_hand: Mapping[str, Mapping[str, Override]],
    assignment: Assignment,
    record: GradingRecord,
    previous: PreviousGrades,
) -> None:
    """Adds the flags, and notes in the record how things stand for each override that is new or edited."""
    earlier, record.overrides = record.overrides, {}
    most = {**assignment.points, TOTAL: assignment.max_score}
    for grade in grades:
        rows = {name: row for name, row in by_hand.get(grade.student, {}).items() if row.score is not None}
        for name, row in rows.items():
            label, written = f"{grade.student}: {name}", [row.score, row.comment]
            when_set = earlier.get(label)
            if not when_set or when_set["row"] != written:
                # The instructor wrote it while looking at the last run's results.
                scores = grade.scores | previous.scores(grade.student)
                scores |= {part: grade.scores[part] for part in rows if part != TOTAL}
                when_set = {
                    "row": written,
                    "work": record.work.get(grade.student, grade.work),
                    "scores": scores,
                }
            record.overrides[label] = when_set
            short = name.rpartition(".")[2]
            if when_set["work"] != grade.work:
                grade.flags.append(
                    f"the submission has changed since the override of {short} was set; {_ADVICE}"
                )
            if (then := when_set.setdefault("most", most[name])) != most[name]:
                grade.flags.append(
                    f"the override of {short} was set out of {then:g}, "
                    f"and is now out of {most[name]:g}; {_ADVICE}"
                )
            if name == TOTAL and (parts := changed_parts(when_set["scores"], grade.scores)):
                grade.flags.append(f"the override of the total hides a later change ({parts}); {_ADVICE}")
    record.work = {grade.student: grade.work for grade in grades}


def of_time(latest: Grade, given: datetime, record: GradingRecord) -> list[str]:
    row, work = record.times.get(latest.student, ["", ""])
    if not latest.work or row != given.isoformat():
        record.times[latest.student] = [given.isoformat() if latest.work else "", latest.work]
        return []
    return [] if work == latest.work else ["the submission has changed, but its row in --times has not"]
