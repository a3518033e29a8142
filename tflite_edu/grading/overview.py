"""The view of a learner's progress: each route, and then each chapter's exercises."""

from collections.abc import Iterable, Mapping, Sequence

from markupsafe import Markup

from tflite_edu import _paths, locale
from tflite_edu.common.words import counted
from tflite_edu.course import current_edition, routes
from tflite_edu.course.progress import ExerciseProgress
from tflite_edu.grading import catalog, panel
from tflite_edu.grading.catalog import ExerciseSet
from tflite_edu.grading.format import Exercise
from tflite_edu.grading.panel import Block, Panel
from tflite_edu.locale import tr

_Entries = Mapping[str, ExerciseProgress]
_BAR = Markup('<progress value="{}" max="{}" aria-hidden="true"></progress>')


def progress_panel(entries: _Entries, route: str | None = None, closing: Iterable[Block] = ()) -> Panel:
    """With the name of a route, it leaves out the other routes and their chapters."""
    chapters = catalog.by_chapter()
    shown = [] if current_edition.folder() else routes.read(_paths.BOOK)  # An edition has one order.
    if route is not None:
        shown = [routes.find(shown, route)]
        chapters = _on_route(chapters, shown[0])
    blocks = [_route(each, _on_route(chapters, each), entries) for each in shown]
    blocks += [_chapter(chapter, entries) for chapter in chapters]

    everything = _exercises(chapters)
    solved = _solved(everything, entries)
    earned, possible = (sum(each.points or 0 for each in some) for some in (solved, everything))
    title = tr(
        "{} of {} exercises solved, {:g} of {:g} points", len(solved), len(everything), earned, possible
    )
    return Panel("info", title, (*blocks, *closing))


def _on_route(chapters: Sequence[ExerciseSet], route: routes.Route) -> list[ExerciseSet]:
    return [chapter for chapter in chapters if chapter.name in route.chapters]


def _exercises(chapters: Sequence[ExerciseSet]) -> list[Exercise]:
    return [exercise for chapter in chapters for exercise in chapter.exercises]


def _solved(exercises: Iterable[Exercise], entries: _Entries) -> list[Exercise]:
    return [exercise for exercise in exercises if entries.get(exercise.id, ExerciseProgress()).solved]


def _route(route: routes.Route, chapters: Sequence[ExerciseSet], entries: _Entries) -> Block:
    exercises = _exercises(chapters)
    done = len(_solved(exercises, entries))
    unfinished = [each for each in chapters if len(_solved(each.exercises, entries)) < len(each.exercises)]
    name = tr('Route "{}"', locale.label(route.title))
    if unfinished:
        rest = tr(": {} of {}. Next: {}", done, len(exercises), unfinished[0].title)
    else:
        rest = tr(": {} of {}. Finished", done, len(exercises))
    markup = Markup("<div>{}<b>{}</b>{}</div>").format(_BAR.format(done, len(exercises)), name, rest)
    return Block(name + rest, markup)


def _chapter(chapter: ExerciseSet, entries: _Entries) -> Block:
    done, total = len(_solved(chapter.exercises, entries)), len(chapter.exercises)
    items = [_exercise(each, entries.get(each.id, ExerciseProgress())) for each in chapter.exercises]
    heading = tr("{}: {} of {}", chapter.title, done, total)
    markup = Markup("<details><summary>{}{}</summary>{}</details>").format(
        _BAR.format(done, total), heading, panel.html_of(items)
    )
    return Block("\n  ".join([heading, *(item.text for item in items)]), markup)


def _exercise(exercise: Exercise, entry: ExerciseProgress) -> Block:
    if entry.solved:
        tone, word = "right", tr("solved", context="exercise")
    elif entry.attempts:
        tone, word = "wrong", tr("tried ", context="exercise")
    else:
        tone, word = "blank", tr("to do ", context="exercise")
    facts = [
        counted(entry.attempts, "attempt") if entry.attempts else "",
        counted(entry.hints, "hint") if entry.hints else "",
        tr("solution seen") if entry.solution_seen else "",
    ]
    return panel.item(
        tone, exercise.translated(exercise.title), word, tr(", ", context="facts").join(filter(None, facts))
    )
