"""One request as JSON in, and reports as JSON out."""

import builtins
import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass

from tflite_edu.locale import tr
from tflite_edu.playground import report, running
from tflite_edu.playground.settings import PlaygroundSettings
from tflite_edu.widgets.controls import InvalidValue


@dataclass
class _Message:
    text: str

    def _repr_html_(self) -> str:
        return self.text


def answer(request: str, send: Callable[[str], None]) -> None:
    """Send the report so far about once a second, and at last the whole one."""
    try:
        settings = PlaygroundSettings(**json.loads(request))
    except InvalidValue as error:
        return send(json.dumps(report.problem(str(error))))
    if not settings.code.strip():
        return send(
            json.dumps(report.problem(tr("There is no code to run. Paste some, or choose an example.")))
        )

    def send_report(experiment: running.Experiment) -> None:
        send(json.dumps(report.draw(experiment)))

    send_report(running.run(settings, send_report))


def answer_in_the_page(request: str) -> None:
    """For site/live/static/playground.js. The worker's shell passes on whatever is displayed as HTML."""
    display = vars(builtins)["display"]
    answer(request, lambda text: display(_Message(text), display_id="playground"))


def main() -> None:
    """The other end of process.py."""
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="ascii")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # So that nothing else can write among the reports.

    def send(text: str) -> None:
        try:
            print(text, file=reports, flush=True)
        except OSError:  # The notebook has gone, and the code may never end.
            os._exit(1)

    answer(sys.stdin.read(), send)
    os._exit(0)  # Without waiting for threads that the code started.
