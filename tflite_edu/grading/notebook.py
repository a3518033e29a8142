"""What a learner calls in a notebook. Each function returns a panel, which the notebook displays."""

import functools
import sys
from collections.abc import Callable

from tflite_edu.common.files import NewerFormatError
from tflite_edu.course import progress as saved
from tflite_edu.course.progress import ExerciseProgress, ProgressStore
from tflite_edu.grading import catalog, feedback, panel, runner
from tflite_edu.grading.format import Exercise, Predict
from tflite_edu.grading.judge import Judge
from tflite_edu.grading.panel import Block, Panel, Result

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
    verdict = judge.verdict(runner.run(judge.task, namespace))

    def count(entry: ExerciseProgress) -> None:
        if not entry.solved:  # Running a finished notebook again is not another attempt.
            entry.attempts += 1
            entry.solved = verdict.passed

    closing = _record(exercise, count)[1] if verdict.attempted else []
    if not verdict.passed:
        closing.append(panel.paragraph(f'For a hint, run `hint("{exercise.id}")`.', "aside"))
    elif not isinstance(exercise, Predict):  # Right predictions are the solution already.
        advice = f'Compare it with the course\'s: `show_solution("{exercise.id}")`'
        closing.append(panel.paragraph(advice, "aside"))
    return feedback.verdict_panel(verdict, closing)


def hint(exercise_id: str) -> Panel:
    """Show one more hint than last time."""
    exercise = _find(exercise_id)
    total = len(exercise.hints)
    entry, notices = _record(exercise, lambda entry: setattr(entry, "hints", min(entry.hints + 1, total)))
    blocks = [
        panel.paragraph(f"{number}. {text}") for number, text in enumerate(exercise.hints[: entry.hints], 1)
    ]
    last = f'That was the last hint. `show_solution("{exercise.id}")` shows the answer.'
    blocks.append(
        panel.paragraph("Run this again for the next one." if entry.hints < total else last, "aside")
    )
    return Panel("info", f"Hint {entry.hints} of {total}", (*blocks, *notices))


def show_solution(exercise_id: str) -> Panel:
    """Show the course's own answer."""
    exercise = _find(exercise_id)
    _, notices = _record(exercise, lambda entry: setattr(entry, "solution_seen", True))
    return Panel(
        "info",
        f"A solution: {exercise.title}",
        (panel.preformatted(_judge(exercise).solution_text), *notices),
    )


def progress() -> Panel:
    """Show which exercises are solved."""
    store = saved.current()
    try:
        entries = store.read()
    except (OSError, NewerFormatError) as error:
        return Panel("wrong", "Your progress cannot be read.", (panel.paragraph(str(error)),))
    if store is saved.UNSAVED:
        store.notices = [
            "This notebook is outside a workspace, so progress lasts only as long as its kernel."
        ]
    return feedback.progress_panel(catalog.course(), entries, _notices(store))


def _find(exercise_id: str) -> Exercise:
    if not isinstance(exercise_id, str):
        raise TypeError('name the exercise by its id, in quotes, as in check("clipping.relu6")')
    return catalog.find(exercise_id)


def _record(
    exercise: Exercise, change: Callable[[ExerciseProgress], None]
) -> tuple[ExerciseProgress, list[Block]]:
    """Update progress. A file that cannot be written must not keep a learner from their feedback."""
    store = saved.current()
    try:
        with store.editing(exercise.id) as entry:
            change(entry)
    except (OSError, NewerFormatError) as error:
        store.notices.append(f"Your progress was not saved: {error}")
        with saved.UNSAVED.editing(exercise.id) as entry:
            change(entry)
    return entry, _notices(store)


def _notices(store: ProgressStore) -> list[Block]:
    notices, store.notices = store.notices, []
    return [panel.paragraph(notice, "why") for notice in notices]
