"""What a learner calls in a notebook. Each function returns a panel, which the notebook displays."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator

from tflite_edu.common.files import NewerFormatError
from tflite_edu.course import mastery, progress as saved
from tflite_edu.course.progress import ExerciseProgress, ProgressStore
from tflite_edu.grading import catalog, feedback, last_check, overview, panel, repairing, runner
from tflite_edu.grading.format import Exercise, Predict
from tflite_edu.grading.judge import Judge
from tflite_edu.grading.panel import Block, Panel, Result
from tflite_edu.locale import tr

_NOT_GIVEN = object()
_judge = functools.cache(Judge)


def check(exercise_id: str, answer: object = _NOT_GIVEN) -> Result:
    """Check the answer given, or else the one that the notebook has defined under the exercise's name."""
    exercise = _find(exercise_id)
    caller = sys._getframe(1)
    if answer is not _NOT_GIVEN:
        namespace = {exercise.name: answer}
    elif caller.f_locals is not caller.f_globals and exercise.name in caller.f_locals:
        namespace = dict(caller.f_locals)  # A copy, since the runner writes `tf` into it.
    else:
        namespace = caller.f_globals
    judge = _judge(exercise)
    attempt = runner.run(judge.task, namespace)
    verdict = repairing.with_repair(judge, judge.verdict(attempt), namespace.get(exercise.name))

    def count(entry: ExerciseProgress) -> None:
        if not entry.solved:  # Running a finished notebook again is not another attempt.
            entry.attempts += 1
            entry.solved = verdict.passed

    entry, closing = _record(exercise, count) if verdict.attempted else (_entry(exercise), [])
    is_repeat = last_check.note(exercise.id, attempt, feedback.verdict_panel(verdict))
    if not verdict.passed:
        if entry.hints:
            closing.append(panel.labelled(tr("Your hints"), _hints(exercise, entry)))
        if entry.hints < len(exercise.hints):
            closing.append(panel.paragraph(tr('For a hint, run `hint("{}")`.', exercise.id), "aside"))
    elif not isinstance(exercise, Predict):  # Right predictions are the solution already.
        advice = tr('Compare it with the course\'s: `show_solution("{}")`', exercise.id)
        closing.append(panel.paragraph(advice, "aside"))
    result = feedback.verdict_panel(verdict, closing)
    return last_check.with_reminder(result) if is_repeat and verdict.attempted else result


def hint(exercise_id: str) -> Panel:
    """Show one more hint than last time, with the feedback of the last check if that failed."""
    exercise = _find(exercise_id)
    total = len(exercise.hints)
    entry, notices = _record(exercise, lambda entry: setattr(entry, "hints", min(entry.hints + 1, total)))
    last = tr('That was the last hint. `show_solution("{}")` shows the answer.', exercise.id)
    advice = panel.paragraph(tr("Ask again for the next one.") if entry.hints < total else last, "aside")
    blocks = (*_hints(exercise, entry), advice, *notices, *last_check.failure(exercise.id))
    return Panel("info", tr("Hint {} of {}", entry.hints, total), blocks)


def _hints(exercise: Exercise, entry: ExerciseProgress) -> list[Block]:
    taken = exercise.hints[: entry.hints]
    return [panel.paragraph(f"{number}. {exercise.translated(text)}") for number, text in enumerate(taken, 1)]


def show_solution(exercise_id: str) -> Panel:
    """Show the course's own answer."""
    exercise = _find(exercise_id)
    _, notices = _record(exercise, lambda entry: setattr(entry, "solution_seen", True))
    blocks = (panel.preformatted(_judge(exercise).solution_text), *_translated_comments(exercise), *notices)
    return Panel("info", tr("A solution: {}", exercise.translated(exercise.title)), blocks)


def _translated_comments(exercise: Exercise) -> Iterator[Block]:
    """A solution is the same in every language, and a prediction's has its explanations as comments."""
    for name, asked in exercise.questions.items() if isinstance(exercise, Predict) else ():
        if (explanation := exercise.translated(asked.explanation)) != asked.explanation:
            yield panel.paragraph(tr("{}: {}", f"`{name}`", explanation))


def progress(route: str | None = None) -> Panel:
    """Show which exercises are solved, in the whole course or on one route, such as "old-code"."""
    store = saved.current()
    try:
        entries, practice = store.read(), store.read_practice()
    except (OSError, NewerFormatError) as error:
        return Panel("wrong", tr("Your progress cannot be read."), (panel.paragraph(str(error)),))
    if store is saved.UNSAVED:
        store.notices = [
            tr("This notebook is outside a workspace, so progress lasts only as long as its kernel.")
        ]
    closing = [panel.paragraph(mastery.summary(practice), "aside"), *_notices(store)]
    return overview.progress_panel(entries, route, closing)


def _find(exercise_id: str) -> Exercise:
    if not isinstance(exercise_id, str):
        raise TypeError(tr('name the exercise by its id, in quotes, as in check("clipping.relu6")'))
    return catalog.find(exercise_id)


def _entry(exercise: Exercise) -> ExerciseProgress:
    with contextlib.suppress(OSError, NewerFormatError):  # The next attempt reports it.
        return saved.current().read().get(exercise.id, ExerciseProgress())
    return ExerciseProgress()


def _record(
    exercise: Exercise, change: Callable[[ExerciseProgress], None]
) -> tuple[ExerciseProgress, list[Block]]:
    """Update progress. A file that cannot be written must not keep a learner from their feedback."""
    store = saved.current()
    try:
        with store.editing(exercise.id) as entry:
            change(entry)
    except (OSError, NewerFormatError) as error:
        store.notices.append(tr("Your progress was not saved: {}", error))
        with saved.UNSAVED.editing(exercise.id) as entry:
            change(entry)
    return entry, _notices(store)


def _notices(store: ProgressStore) -> list[Block]:
    notices, store.notices = store.notices, []
    return [panel.paragraph(notice, "note") for notice in notices]
