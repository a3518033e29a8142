"""The files that a live page needs beside it, apart from course.zip."""

import hashlib
import shutil
from pathlib import Path

from tflite_edu import locale
from tflite_edu.playground import frame
from tflite_edu.site.live import runtime
from tflite_edu.widgets.still import STYLE

_STATIC = Path(__file__).with_name("static")


def copy_to(folder: Path) -> None:
    """The scripts, the styles and the runtime."""
    for source, target in [(_STATIC, folder), (runtime.fetch(), folder / "runtime")]:
        shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for path in (STYLE, frame.STYLE, frame.SCRIPT):
        shutil.copyfile(path, folder / path.name)


def downloads(folder: Path) -> dict[str, dict[str, object]]:
    """What the worker fetches from `folder`, which must hold course.zip and the language's archive by now."""
    paths = [folder / "course.zip", *(folder / "runtime" / name for name in runtime.PYTHON_FILES)]
    if locale.language() != locale.ENGLISH:
        paths.append(folder / f"{locale.language()}.zip")
    return {path.name: _describe(path, folder) for path in paths}


def _describe(path: Path, folder: Path) -> dict[str, object]:
    contents = path.read_bytes()
    fingerprint = hashlib.sha256(contents).hexdigest()[:8]  # Keeps a browser from mixing two builds' files.
    return {"url": f"{path.relative_to(folder).as_posix()}?v={fingerprint}", "size": len(contents)}
