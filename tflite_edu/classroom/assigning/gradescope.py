"""Export an assignment as a Gradescope autograder."""

import io
import shlex
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import tflite_edu
from tflite_edu.classroom import assignment as stored
from tflite_edu.classroom.assignment import Assignment
from tflite_edu.course.wheel import REQUIREMENTS

_SETUP = f"""\
#!/usr/bin/env bash
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
python=python3
"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
apt-get update
apt-get install -y bubblewrap "$python" "$python-venv"
"$python" -m venv /autograder/venv
/autograder/venv/bin/pip install {shlex.join(REQUIREMENTS)}
chmod a+rx /autograder /autograder/source  # Answers run as an ordinary user.
chmod -R a+rX /autograder/venv /autograder/source/tflite_edu
"""
_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/source" ] || root="$(dirname "$root")"
python="$root/venv/bin/python"
[ -x "$python" ] || python=python3
PYTHONSAFEPATH=1 PYTHONPATH="$root/source" exec "$python" -m tflite_edu.classroom.autograder "$root"
"""
_LEFT_OUT = {"_course", "book", "cli", "scripts", "site", "__pycache__"}  # The book has catalogues too.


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
        stored.save(assignment.only(assignment.checked), Path(folder))
        for prefix, root in [("assignment", Path(folder)), ("tflite_edu", Path(tflite_edu.__file__).parent)]:
            for path in sorted(root.rglob("*")):
                if path.is_file() and not _LEFT_OUT & set(path.relative_to(root).parts):
                    yield f"{prefix}/{path.relative_to(root).as_posix()}", path.read_bytes()
