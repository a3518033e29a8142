"""Remember what an exercise's solution and known mistakes did, so that each is run only once."""

import functools
import hashlib
import json
import pickle
from collections.abc import Callable
from pathlib import Path

from tflite_edu import locale
from tflite_edu.grading.outcomes import Outcome

Run = Callable[[str], list[Outcome]]

_folder: Path | None = None


def keep_in(folder: Path) -> None:
    """Use files too from now on. The live page does, because it rewinds Python's memory between checks."""
    global _folder
    folder.mkdir(parents=True, exist_ok=True)
    _folder = folder


def cached(task: object, run: Run) -> Run:
    """`run` gives the outcomes of an answer's text on this task."""

    @functools.cache
    def outcomes_of(text: str, language: str) -> list[Outcome]:
        if _folder is None:
            return run(text)
        path = _folder / hashlib.sha256(json.dumps([task, text, language]).encode()).hexdigest()
        if not path.exists():
            path.write_bytes(pickle.dumps(run(text)))
        return pickle.loads(path.read_bytes())

    # A mistake's errors are compared with the answer's, so they must be in the same language.
    return lambda text: outcomes_of(text, locale.language())
