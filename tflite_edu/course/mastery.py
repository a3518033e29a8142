"""How well a skill is known, and when it is due. static/practice-log.js has the same schedule."""

from dataclasses import dataclass

from tflite_edu.common.words import counted
from tflite_edu.course import current_edition, practice_log
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.locale import tr

LEVELS = 3
_POINTS_A_LEVEL = 3
MASTERED = LEVELS * _POINTS_A_LEVEL
_COST_OF_A_MISS = 2
HOUR = 3_600_000
# After the first, second, ... right answer that was due. Four hours short, so that "tomorrow" starts early.
_WAITS = [(days * 24 - 4) * HOUR for days in (1, 3, 7, 21, 60)]
_REVIEWS_OF_A_PREDICTION = 2  # After these, the learner would remember the answer, not the rule.


@dataclass(frozen=True)
class Standing:
    points: int = 0
    answered: int = 0
    due: int | None = None  # The time, or None if it never will be.

    @property
    def level(self) -> int:
        """That of the next question."""
        return min(self.points // _POINTS_A_LEVEL + 1, LEVELS)

    def __str__(self) -> str:
        if not self.answered:
            return tr("not started")
        return tr("mastered") if self.points == MASTERED else tr("level {} of {}", self.level, LEVELS)


def standing(log: PracticeLog, name: str) -> Standing:
    answers = log.answers.get(name, {})
    points, reviews, due = 0, 0, None
    for moment, right in sorted(answers.items()):
        points = min(points + 1, MASTERED) if right else max(points - _COST_OF_A_MISS, 0)
        if not right:
            reviews, due = 0, moment
        elif due is None or moment >= due:  # An early answer does not show that it is remembered.
            reviews, due = reviews + 1, moment + _WAITS[min(reviews, len(_WAITS) - 1)]
    if practice_log.is_prediction(name) and (all(answers.values()) or reviews >= _REVIEWS_OF_A_PREDICTION):
        due = None
    return Standing(points, len(answers), due)


def schedule(log: PracticeLog) -> dict[str, int]:
    """When each skill and missed prediction is due, the earliest first."""
    times = [(time, name) for name in log.answers if (time := standing(log, name).due) is not None]
    return {name: time for time, name in sorted(times)}


def due(log: PracticeLog) -> list[str]:
    # An answer's time may be a little ahead of the clock: see `PracticeLog.add`.
    now = practice_log.now() + 1000
    return [name for name, time in schedule(log).items() if time <= now]


def described(names: list[str]) -> str:
    """Such as "2 skills and 1 missed prediction"."""
    predictions = sum(map(practice_log.is_prediction, names))
    skills = len(names) - predictions
    of_skills, of_predictions = counted(skills, "skill"), counted(predictions, "missed prediction")
    if skills and predictions:
        return tr("{} and {}", of_skills, of_predictions, context="counts")
    return of_skills if skills else of_predictions if predictions else ""


def summary(log: PracticeLog) -> str:
    """One paragraph, for a list of the learner's progress."""
    skills = [standing(log, name) for name in log.answers if not practice_log.is_prediction(name)]
    mastered = sum(each.points == MASTERED for each in skills)
    drills = (
        tr("{} started, {} mastered", counted(len(skills), "skill"), mastered)
        if skills
        else tr("none started")
    )
    review = (
        tr("Due for review: {}.", described(names))
        if (names := due(log))
        else tr("Nothing is due for review.")
    )
    where = (
        tr(" The Practice page has the drills and the review.")
        if current_edition.has_page("practice")
        else ""
    )
    return tr("Drills: {}. {}{}", drills, review, where)
