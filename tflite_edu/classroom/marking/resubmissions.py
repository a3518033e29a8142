"""Choose between a student's late file and their earlier ones, and say which counts."""

from typing import Literal

from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.grader import Graded
from tflite_edu.classroom.marking.lateness import TimeSource
from tflite_edu.classroom.marking.scoring import Scoring

Preference = Literal["better", "newest", "earliest"]


def choose(latest: Graded, preference: Preference, scoring: Scoring) -> Graded:
    if not latest.earlier:
        return latest
    # Each is less late than the one before. Equal work keeps its first time: copying may give it another.
    versions = list({each.grade.work: each for each in [latest, *latest.earlier]}.values())
    accepted = [each for each in versions if each.marked and not each.grade.lateness.is_past_cutoff]
    if preference == "newest":
        chosen = (accepted or versions)[0]
    elif preference == "earliest":
        chosen = (accepted or versions)[-1]
    else:
        chosen = max(reversed(accepted or versions), key=lambda each: scoring.worth(each.grade))

    def described(grade: Grade) -> str:
        late = grade.lateness
        when = "past the cut-off" if late.is_past_cutoff else "late" if late.is_late else "on time"
        when = when if late.is_late or late.source > TimeSource.NONE else "not known to be late"
        mark = (
            f"worth {'up to ' if scoring.awaits_a_marker(grade) else ''}{spell(scoring.worth(grade))}"
            if grade.status == "graded"
            else "unreadable"
        )
        return f"{grade.file} ({when}, {mark})"

    if others := [described(each.grade) for each in versions if each is not chosen]:
        chosen.grade.flags.append(
            f"graded {described(chosen.grade)}, and not {' or '.join(others)}; --resubmitted decides"
        )
    elif chosen is not latest:
        chosen.grade.notes.append("the same work came again later")
    return chosen
