"""What IPython does for a notebook, done inside the page's worker. Only Pyodide imports this module.

Requests and replies are JSON. Output is sent as it arises, since a cell may never finish.
"""

import base64
import builtins
import contextlib
import io
import json
import pprint
import sys
import types
from collections.abc import Callable
from pathlib import Path

from markupsafe import Markup
from pyodide.code import eval_code

from tflite_edu import locale
from tflite_edu.common.sources import remember_source
from tflite_edu.course import progress as saved
from tflite_edu.course.edited_notebook import EditedNotebook
from tflite_edu.course.practice_log import KEY as PRACTICE, PracticeLog
from tflite_edu.grading import catalog, outcome_cache, panel
from tflite_edu.grading.judge import Judge
from tflite_edu.locale import tr
from tflite_edu.practice import boxes
from tflite_edu.practice.predictions import HeldOutput
from tflite_edu.site.live import data_files, integers, rewinding, tracebacks
from tflite_edu.widgets.explorer import State
from tflite_edu.widgets.explorers import respond
from tflite_edu.widgets.still import Still

Send = Callable[[str], None]

_MOST_PIECES = 2000
_MOST_TEXT = 200_000
_MOST_MARKUP = 2_000_000


class _CellOutputs:
    """One cell's way to the page. It closes once the cell has said more than a page can draw."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self.begin()

    def begin(self) -> None:
        self._pieces, self._text, self._markup = _MOST_PIECES, _MOST_TEXT, _MOST_MARKUP
        self._places: dict[str, int] = {}  # The length of the HTML in each.
        self.closed = False

    def add(self, kind: str, text: str = "", html: str = "", place: str = "") -> None:
        """An output takes the place of an earlier one with the same `place`."""
        if self.closed:
            return
        if place in self._places:
            self._markup += self._places[place]
            self._pieces += 1
        if place:
            self._places[place] = len(html)
        if len(html) <= self._markup:
            self.force(kind, text[: self._text], html, place)
        self._pieces -= 1
        self._text -= len(text)
        self._markup -= len(html)
        if min(self._pieces, self._text, self._markup) < 0:
            self.closed = True
            self.force("notice", tr("This cell's output is too long, so the rest is not shown."))

    def force(self, kind: str, text: str, html: str = "", place: str = "") -> None:
        self._send(json.dumps({"kind": kind, "text": text, "html": html, "place": place}))


class _CellStream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, kind: str, outputs: _CellOutputs) -> None:
        self._kind, self._outputs, self._waiting = kind, outputs, ""

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        self._waiting += text
        if "\n" in text or len(self._waiting) > 1000:
            self.flush()
        return len(text)

    def flush(self) -> None:
        text, self._waiting = self._waiting, ""
        if text:
            self._outputs.add(self._kind, text)


def _no_input(prompt: object = "") -> str:
    raise RuntimeError(tr("input() cannot ask anything in this page. Assign the value in the cell instead."))


def _plain(value: object) -> str:
    if isinstance(value, type) and type(value).__repr__ is type.__repr__:
        return f"{value.__module__}.{value.__qualname__}".removeprefix("builtins.")
    if isinstance(value, list | tuple | dict | set):
        return pprint.pformat(value, width=79, sort_dicts=False)
    return repr(value)


def _rich(value: object) -> str | None:
    """HTML from the methods through which Jupyter asks an object to draw itself."""
    for form, mime in [
        ("html", None),
        ("svg", "image/svg+xml"),
        ("png", "image/png"),
        ("jpeg", "image/jpeg"),
    ]:
        method = getattr(type(value), f"_repr_{form}_", None)
        if not isinstance(data := method and method(value), str | bytes):
            continue
        if mime is None:
            return str(data)
        encoded = base64.b64encode(data.encode() if isinstance(data, str) else data).decode()
        return Markup('<img alt="The cell\'s picture" src="data:{};base64,{}">').format(mime, encoded)
    return None


def _entries(progress: str) -> saved.Entries:
    """The page's script has already checked this text."""
    return {
        name: saved.ExerciseProgress(**fields) for name, fields in json.loads(progress)["exercises"].items()
    }


def _use_progress(progress: str) -> saved.ProgressStore:
    store = saved.ProgressStore(_entries(progress), PracticeLog.from_json(json.loads(progress)))
    saved.use(store)
    return store


class Shell:
    def __init__(self, send: Send) -> None:
        self._outputs = _CellOutputs(send)
        self._streams = _CellStream("stdout", self._outputs), _CellStream("stderr", self._outputs)
        self._count = 0
        sys.stdout, sys.stderr = self._streams
        sys.modules["__main__"] = self._main = types.ModuleType("__main__")
        data_files.put_in_current_folder()
        self._rewinder = rewinding.Rewinder()
        outcome_cache.keep_in(Path("/var/outcomes"))
        integers.widen()
        vars(builtins).update(display=self.display, input=_no_input)

    def answer(self, request: str) -> str:
        arguments = json.loads(request)
        actions: dict[str, Callable[..., object]] = {
            "run": self.run,
            "resume": self._rewinder.resume,
            "preload": self.preload,
            "prepare": self.prepare,
            "explore": self.explore,
            "practise": self.practise,
            "read_notebook": self.read_notebook,
        }
        action = actions[arguments.pop("action")]
        return json.dumps(action(**arguments))

    def run(self, source: str, progress: str, prediction: State | None = None) -> dict[str, object]:
        """Run a cell, given the text of the progress file. The reply has that text if the cell changed it."""
        self._count += 1
        name = tracebacks.cell_name(self._count)
        remember_source(name, source)
        store = _use_progress(progress)
        self._outputs.begin()
        failure, states = "", self._rewinder.unseeded_states()
        held = prediction and HeldOutput(prediction, vars(self._main))
        try:
            if (value := eval_code(source, vars(self._main), filename=name)) is not None:
                self.display(value)
        except BaseException as error:  # Even SystemExit ends only the cell.
            failure = tracebacks.render(error)
        if held and (state := held.finish(failed=bool(failure))):
            self.display(boxes.StillBox("prediction", state))
        self._flush()
        self._rewinder.note_files()
        if failure:
            self._outputs.force("error", failure)
        after = None if store.read() == _entries(progress) else json.dumps(saved.to_json(store.read()))
        drew = bool(self._rewinder.unseeded_states() - states)
        return {"failed": bool(failure), "progress": after, "drew": drew}

    def preload(self, exercises: list[str], language: str = locale.ENGLISH) -> None:
        """What is read before the first checkpoint need not be read again at every check."""
        locale.choose(language)
        panel.stylesheet()
        with contextlib.suppress(Exception):  # The check meets the same error, and shows it.
            catalog.select(exercises)

    def prepare(self, exercise: str) -> dict[str, object]:
        """Run an exercise's solution before any cell, so that no cell can change what is expected."""
        with contextlib.suppress(Exception):  # The check meets the same error, and shows it.
            Judge(catalog.find(exercise))
        return {}

    def explore(self, name: str, state: State, changes: State) -> dict[str, object]:
        try:
            return {"html": respond(name, state, changes)[1]}
        except Exception as error:
            return {"error": tracebacks.render(error)}

    def practise(self, name: str, state: State, changes: State, progress: str) -> dict[str, object]:
        """Answer a press in a prediction or a drill. The reply has the log of practice if that changed."""
        log = _use_progress(progress).read_practice()
        before = log.to_json()
        try:
            html = boxes.respond(name, state, changes)[1]
        except Exception as error:
            return {"error": tracebacks.render(error)}
        return {"html": html, "practice": None if log.to_json() == before else log.to_json()[PRACTICE]}

    def read_notebook(self, text: str) -> dict[str, object]:
        """The reader's edits in a notebook that is being imported. None of its code runs."""
        try:
            return {"edits": EditedNotebook(text.encode()).edits()}
        except ValueError as error:
            return {"error": str(error)}

    def display(self, *values: object, display_id: str = "", update: bool = False) -> None:
        """As in IPython, HTML with a `display_id` is redrawn in place. Here it needs no `update` for that."""
        self._flush()
        for value in values:
            if isinstance(value, Still):
                self._outputs.add("explorer", html=respond(value.name, value.state, {})[1])
            elif isinstance(value, boxes.StillBox):
                self._outputs.add("explorer", html=boxes.respond(value.name, value.state, {})[1])
            elif (html := _rich(value)) is not None:
                self._outputs.add("html", html=html, place=display_id)
            else:
                self._outputs.add("result", _plain(value))

    def _flush(self) -> None:
        for stream in self._streams:
            stream.flush()


def connect(send: Send) -> Callable[[str], str]:
    """The worker's one way in."""
    return Shell(send).answer
