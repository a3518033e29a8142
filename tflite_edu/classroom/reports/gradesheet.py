"""Write grades.csv."""

from collections.abc import Sequence

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.intake import tables
from tflite_edu.classroom.marking.grade import Grade


def dumps(assignment: Assignment, grades: Sequence[Grade]) -> bytes:
    exercises = list(assignment.points)
    header = ["student", "status", "score", "max_score", *exercises]
    rows = [[*header, "late", "reason", "flags", "notes", "id", "file"]]
    for grade in grades:
        scores = [grade.score, assignment.max_score, *map(grade.scores.get, exercises)]
        late = "late" if grade.late else ""
        remarks = [late, grade.reason, "; ".join(grade.flags), "; ".join(grade.notes)]
        rows.append(
            [
                grade.student,
                grade.status,
                *map(tables.spell, scores),
                *remarks,
                grade.submission.id,
                grade.file,
            ]
        )
    return tables.dumps(rows)
