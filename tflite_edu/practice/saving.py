"""Read and update the learner's practice. A file that cannot be used must not keep them from practising."""

from collections.abc import Callable

from tflite_edu.common.files import NewerFormatError
from tflite_edu.common.words import sentences
from tflite_edu.course import progress
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.locale import tr


def log() -> PracticeLog:
    try:
        return progress.current().read_practice()
    except (OSError, NewerFormatError):  # The next answer reports it.
        return progress.UNSAVED.read_practice()


def record(change: Callable[[PracticeLog], None]) -> str:
    """Returns what the learner should be told, if anything."""
    store = progress.current()
    try:
        with store.editing_practice() as saved:
            change(saved)
    except (OSError, NewerFormatError) as error:
        change(progress.UNSAVED.read_practice())
        return tr("Your answer was not saved: {}", error)
    if store is progress.UNSAVED:
        return tr("This notebook is outside a workspace, so your answers last only as long as its kernel.")
    notices, store.notices = store.notices, []
    return sentences(*notices)
