"""Running pasted code under one or two releases, in this process."""

import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tflite_edu.common.sources import remember_source
from tflite_edu.core import inspection
from tflite_edu.core.errors import OpError
from tflite_edu.core.graph.graph import Operation
from tflite_edu.locale import N_, tr
from tflite_edu.playground import pasted
from tflite_edu.playground.findings import CodeFailure, RunFindings
from tflite_edu.playground.line_watcher import LineWatcher
from tflite_edu.playground.settings import AUTOMATIC, NOTHING, PlaygroundSettings
from tflite_edu.playground.statements import SourceStatement, statements_by_line
from tflite_edu.playground.surroundings import surroundings

_LONGEST_MESSAGE, _MOST_PICTURES, _MOST_PICTURE_TEXT = 3000, 12, 500_000
_PACKAGES_IN_THE_PAGE = N_(
    "The page has NumPy, mpmath and Python's own library. Remove the lines that need more. "
    "For plots, write `from tflite_edu import pictures`."
)


@dataclass
class Experiment:
    """One press of Run."""

    source: str
    notes: list[str]  # What the playground guessed or skipped.
    runs: list[RunFindings]
    statements: dict[int, SourceStatement]


def run(
    settings: PlaygroundSettings, on_progress: Callable[[Experiment], None] = lambda _: None
) -> Experiment:
    """`on_progress` is called about once a second, since the code may never end."""
    source, notes = pasted.tidied(settings.code)
    release = settings.release
    if release == AUTOMATIC:
        release = pasted.likely_release(source)
        notes.append(tr("Release {} is a guess from the names that the code uses.", release))
    releases = dict.fromkeys(each for each in (release, settings.compare_with) if each != NOTHING)
    if len(releases) == 1 and settings.compare_with != NOTHING:
        notes.append(tr("Both releases are {}, so the code ran once.", release))
    experiment = Experiment(source, notes, [RunFindings(each) for each in releases], {})
    remember_source(pasted.file_name(), source)
    for findings in experiment.runs:
        try:
            experiment.statements = statements_by_line(pasted.parse(source))
            _run_once(experiment, findings, partial(on_progress, experiment))
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                findings.failure = _failure(error)
        findings.has_ended = True
    return experiment


def _run_once(experiment: Experiment, findings: RunFindings, on_progress: Callable[[], None]) -> None:
    display = partial(_display, findings)
    with surroundings(experiment.source, findings, display) as names:
        code = compile(pasted.prepared(experiment.source), pasted.file_name(), "exec", dont_inherit=True)
        watcher = LineWatcher(experiment.statements, findings, on_progress)
        names[pasted.SEE] = watcher.see
        names[pasted.SHOW] = lambda value: value is None or display(value)
        try:
            with watcher.watching():
                exec(code, names)
        except OpError as error:
            if failed := _failed_node(error):
                watcher.ops.ran(failed[0].inputs, failed[1])
            raise


def _display(findings: RunFindings, *values: object, display_id: str = "", update: bool = False) -> None:
    """IPython's `display`. A picture with a `display_id` takes the place of the last one with that id."""
    for value in values:
        draw = getattr(type(value), "_repr_html_", None)
        key = str(display_id or len(findings.pictures))
        if not isinstance(html := draw and draw(value), str):
            print(repr(value))
            continue
        pictures = {**findings.pictures, key: html}
        if len(pictures) > _MOST_PICTURES or sum(map(len, pictures.values())) > _MOST_PICTURE_TEXT:
            print(tr("A picture is not shown, because it is too large or there are too many."))
        else:
            findings.pictures = pictures


def _failed_node(error: BaseException) -> tuple[Operation, list[object]] | None:
    """The node that was running, and its inputs. A failed op has no event, so the traceback must tell."""
    scopes = [frame.f_locals for frame, _ in traceback.walk_tb(error.__traceback__)]
    for scope in reversed(scopes):
        if isinstance(scope.get("node"), Operation) and isinstance(scope.get("inputs"), list):
            return scope["node"], scope["inputs"]
    return None


def _message(error: BaseException) -> str:
    try:
        text = (error.msg if isinstance(error, SyntaxError) else str(error)).strip()
    except Exception:
        text = tr("(its message could not be written)")
    is_ours = "\n" in text  # The engine explains the modules of TensorFlow that it leaves out.
    if isinstance(error, ModuleNotFoundError) and sys.platform == "emscripten" and not is_ours:
        text += f"\n{tr(_PACKAGES_IN_THE_PAGE)}"
    return text[:_LONGEST_MESSAGE]


def _failure(error: BaseException) -> CodeFailure:
    file = pasted.file_name()
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        lines.append(error.lineno or 1)
    failure = CodeFailure(type(error).__name__, _message(error), lines[-1:] if len(lines) > 50 else lines)
    if isinstance(error, OpError) and (failed := _failed_node(error)):
        site = inspection.call_site(failed[0])
        failure.op_line = site.line if site.file == file else 0
    return failure
