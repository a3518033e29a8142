"""Choose between a student's late file and their earlier ones, and say which counts."""

from collections.abc import Callable
from typing import Literal

from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.grader import Graded
from tflite_edu.classroom.marking.lateness import TimeSource

Preference = Literal["better", "newest", "earliest"]


def choose(latest: Graded, preference: Preference, worth: Callable[[Grade], float]) -> Graded:
    """`worth` is a file's mark after its penalty."""
    if not latest.earlier:
        return latest
    found = [latest, *latest.earlier]  # Each is less late than the one before.
    # Equal work has the surest of its times, and of those the first: the others may come from copying it.
    surest = {each.grade.work: each for each in sorted(found, key=lambda each: each.grade.lateness.source)}
    versions = [each for each in found if surest[each.grade.work] is each]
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
        when = when if late.is_late or late.source > TimeSource.NONE else "not known to be late"
        mark = f"worth {spell(worth(grade))}" if grade.status == "graded" else "unreadable"
        return f"{grade.file} ({when}, {mark})"

    if others := [described(each.grade) for each in versions if each is not chosen]:
        chosen.grade.flags.append(
            f"graded {described(chosen.grade)}, and not {' or '.join(others)}; --resubmitted decides"
        )
    elif chosen is not latest:
        chosen.grade.notes.append("the same work came again later")
    return chosen
