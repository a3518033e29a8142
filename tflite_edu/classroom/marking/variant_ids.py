"""Flag a student whose questions were picked by an id that may not be theirs."""

from collections import defaultdict
from collections.abc import Sequence

from tflite_edu.classroom.intake import decoding, names
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.common.words import listed
from tflite_edu.grading import variants


def review(grades: Sequence[Grade]) -> None:
    """Their answers are marked for the id that they typed, since those are the questions that they saw."""
    own: dict[str, set[str]] = defaultdict(set)
    users: dict[str, dict[str, str]] = defaultdict(dict)  # By id, each student who typed it, and their team.
    teams = {grade.student: grade.submission.group or grade.student for grade in grades}
    for grade in grades:
        own[teams[grade.student]] |= set(map(variants.spelt, names.aliases(grade.submission)))
        for typed in grade.variants.values():
            users[typed][grade.student] = teams[grade.student]
    for grade in grades:
        team, person = teams[grade.student], grade.submission.person
        for typed in dict.fromkeys(grade.variants.values()):
            said = f"its questions are those of the id {decoding.printable(typed[:40])!r}"
            if others := [student for student, theirs in users[typed].items() if theirs != team]:
                grade.flags.append(f"{said}, as are those of {listed(others)}")
            elif person and person.aliases and typed not in own[team]:
                grade.flags.append(f"{said}, which the class list does not give them")
