"""Choose between a student's late file and their earlier ones, and say which counts."""

from collections.abc import Callable
from typing import Literal

from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.grader import Graded

Preference = Literal["better", "newest", "earliest"]


def choose(latest: Graded, preference: Preference, worth: Callable[[Grade], float]) -> Graded:
    """`worth` is a file's mark after its penalty."""
    if not latest.earlier:
        return latest
    versions = [latest, *latest.earlier]  # Each is less late than the one before.
    # Of equal work only the first copy matters: the others' dates may come from copying it.
    versions = list({each.grade.work: each for each in versions}.values())
    accepted = [each for each in versions if each.marked and not each.grade.lateness.is_past_cutoff]
    if preference == "newest":
        chosen = (accepted or versions)[0]
    elif preference == "earliest":
        chosen = (accepted or versions)[-1]
    else:
        chosen = max(reversed(accepted or versions), key=lambda each: worth(each.grade))

    def described(grade: Grade) -> str:
        late = grade.lateness
        when = "past the cut-off" if late.is_past_cutoff else "late" if late.is_late else "on time"
        mark = f"worth {spell(worth(grade))}" if grade.status == "graded" else "unreadable"
        return f"{grade.file} ({when}, {mark})"

    if others := [described(each.grade) for each in versions if each is not chosen]:
        chosen.grade.flags.append(
            f"graded {described(chosen.grade)}, and not {' or '.join(others)}; --resubmitted decides"
        )
    else:
        chosen.grade.notes.append("the same work came again later")
    return chosen
