"""Running the code in a Python of its own, which can be stopped and cannot change the notebook's state."""

import dataclasses
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tflite_edu.locale import tr
from tflite_edu.playground import report
from tflite_edu.playground.report import DrawnReport
from tflite_edu.playground.settings import PlaygroundSettings
from tflite_edu.widgets.display import STILL_VARIABLE

# The notebook may have found this package through a `sys.path` that a new Python would not have.
_START = "import sys; sys.path.append(sys.argv[1]); from tflite_edu.playground.serving import main; main()"


class PlaygroundProcess:
    def __init__(self, settings: PlaygroundSettings) -> None:
        self._request = json.dumps(dataclasses.asdict(settings))
        self.was_stopped = False
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, str(Path(__file__).parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, STILL_VARIABLE: "1", "MPLBACKEND": "agg"},
            encoding="ascii",
        )

    def reports(self) -> Iterator[DrawnReport]:
        """Each is the whole report so far."""
        with self._process as process:
            assert process.stdin and process.stdout
            try:
                with suppress(OSError), process.stdin:  # It may have been stopped already.
                    process.stdin.write(self._request)
                yield from (json.loads(line) for line in process.stdout if line.endswith("\n"))
                if process.wait() and not self.was_stopped:
                    yield report.problem(tr("Python ended suddenly. The code may have used too much memory."))
            finally:
                process.kill()

    def stop(self) -> None:
        self.was_stopped = True
        self._process.kill()
