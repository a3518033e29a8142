"""Export an assignment as a Gradescope autograder, and be that autograder."""

import io
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tflite_edu
from tflite_edu.common import files
from tflite_edu.grading.classroom import assignment as stored, batch, intake
from tflite_edu.grading.classroom.assignment import Assignment
from tflite_edu.grading.classroom.errors import Ungradable
from tflite_edu.grading.classroom.gradesheet import Grade
from tflite_edu.grading.classroom.marking import Mark

_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
python=python3
"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
apt-get update
apt-get install -y bubblewrap "$python" "$python-venv"
"$python" -m venv /autograder/venv
/autograder/venv/bin/pip install "numpy>=2.1" "scipy>=1.14" "ml_dtypes>=0.5"
"""
_RUN = f"""\
#!/usr/bin/env bash
set -euo pipefail
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/source" ] || root="$(dirname "$root")"
python="$root/venv/bin/python"
[ -x "$python" ] || python=python3
PYTHONSAFEPATH=1 PYTHONPATH="$root/source" exec "$python" -m {__package__}.gradescope "$root"
"""
_LEFT_OUT = {"_course", "cli", "site", "widgets", "__pycache__"}


def autograder(assignment: Assignment) -> bytes:
    """A zip that carries this very engine, so that Gradescope's scores are the ones you get at home."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in _contents(assignment):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would be ignored in a zip made on Windows.
            entry.external_attr = (0o100755 if contents.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _contents(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    yield "setup.sh", _SETUP.encode()
    yield "run_autograder", _RUN.encode()
    with tempfile.TemporaryDirectory() as folder:
        stored.save(assignment, Path(folder))
        for prefix, root in [("assignment", Path(folder)), ("tflite_edu", Path(tflite_edu.__file__).parent)]:
            for path in sorted(root.rglob("*")):
                if path.is_file() and not _LEFT_OUT & set(path.relative_to(root).parts):
                    yield f"{prefix}/{path.relative_to(root).as_posix()}", path.read_bytes()


def results(root: Path) -> dict[str, Any]:
    folder, handed_in = root / "source" / "assignment", root / "submission"
    assignment = stored.load(folder)
    with intake.opened(handed_in, assignment.name) as found:
        candidates = sorted((file for each in found for file in each.files), key=intake.recency, reverse=True)
        try:
            file, code = batch.choose(assignment, candidates)
        except Ungradable as problem:  # Gradescope insists on a score, and the student can send another file.
            return {"score": 0, "output": f"Not graded: {problem}.", "visibility": "visible", "tests": []}
    private = [folder, handed_in, root / "results"]
    with batch.marking(assignment, "auto", fork=True, private=private) as (marker, _, notices):
        marked = marker.mark(code)
    grade = Grade(found[0])
    grade.take(marked, assignment.points)
    grade.settle({})
    tests: list[dict[str, Any]] = [
        {
            "name": exercise.title,
            "number": str(number),
            "score": grade.scores[exercise.id],
            "max_score": exercise.points,
            "output": _output(marked.marks[exercise.id]),
            "visibility": "after_published",  # Or predictions could be found by handing in again and again.
        }
        for number, exercise in enumerate(assignment.exercises, 1)
    ]
    if for_staff := [*grade.flags, *notices]:
        note = {"name": "For the instructor", "number": str(len(tests) + 1), "score": 0, "max_score": 0}
        tests.append(note | {"output": "\n".join(for_staff), "visibility": "hidden"})
    return {"score": grade.score, "output": f"Graded {file.path}.", "visibility": "visible", "tests": tests}


def _output(mark: Mark) -> str:
    return f"{mark.summary}\n\n{mark.text}".strip()


if __name__ == "__main__":
    files.write_json(Path(sys.argv[1], "results", "results.json"), results(Path(sys.argv[1])))
