"""The playground as a widget. This is the only module of the package that imports anywidget."""

import dataclasses
import threading
from typing import Any

import anywidget
import traitlets

from tflite_edu.playground import frame, report
from tflite_edu.playground.process import PlaygroundProcess
from tflite_edu.playground.settings import PlaygroundSettings
from tflite_edu.widgets.controls import InvalidValue

_LONGEST_WAIT = 5  # Seconds. A first result that comes so soon is saved with the notebook.


class PlaygroundWidget(anywidget.AnyWidget):
    """The browser sends "run" or "stop". It keeps `draft` up to date, so that a reload loses nothing."""

    _esm = frame.SCRIPT.read_text(encoding="utf-8")
    _css = frame.stylesheet()

    controls = traitlets.Unicode().tag(sync=True)
    draft = traitlets.Dict().tag(sync=True)
    # {"html", "pictures", "settings": those that made it, "status": "running", "stopped" or "done"}
    result = traitlets.Dict().tag(sync=True)

    def __init__(self, settings: PlaygroundSettings) -> None:
        super().__init__(controls=str(frame.live()), draft=dataclasses.asdict(settings))
        self._process: PlaygroundProcess | None = None
        self._thread: threading.Thread | None = None
        self.on_msg(self._hear)
        self._run(self.draft)
        self._wait()

    def close(self) -> None:
        self._stop()
        super().close()

    def _hear(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        self._stop()
        if message["action"] == "run":
            self._run(message["settings"])

    def _run(self, asked: dict[str, str]) -> None:
        try:
            self._process = PlaygroundProcess(PlaygroundSettings(**asked))
        except InvalidValue as error:
            self.result = {**report.problem(str(error)), "settings": asked, "status": "done"}
            return
        self.result = {"html": "", "pictures": [], "settings": asked, "status": "running"}
        # In a thread, so that the kernel can still hear "stop".
        self._thread = threading.Thread(target=self._follow, args=[self._process], daemon=True)
        self._thread.start()

    def _follow(self, process: PlaygroundProcess) -> None:
        for drawn in process.reports():
            self.result = {**self.result, **drawn}
        self.result = {**self.result, "status": "stopped" if process.was_stopped else "done"}

    def _stop(self) -> None:
        if self._process is not None:
            self._process.stop()
        self._wait()

    def _wait(self) -> None:
        if self._thread is not None:
            self._thread.join(_LONGEST_WAIT)

    def __repr__(self) -> str:
        return "<playground>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        bundle = super()._repr_mimebundle_(**kwargs)
        if bundle is not None:  # For viewers of a saved notebook, which have no kernel.
            drawn = report.DrawnReport(html=self.result["html"], pictures=self.result["pictures"])
            bundle[0]["text/html"] = frame.StillPlayground(drawn)._repr_html_()
        return bundle
