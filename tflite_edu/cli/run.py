"""`tflite-edu run`: run a script as Python would, with `import tensorflow` meaning this engine."""

import argparse
import builtins
import os
import sys
from pathlib import Path
from types import ModuleType

import numpy as np

from tflite_edu._aliasing import as_tensorflow
from tflite_edu.cli import CommandError
from tflite_edu.cli.guess_release import guess_release
from tflite_edu.core import releases


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] [--release R] SCRIPT [ARGUMENT ...]"
    parser.add_argument(
        "--release",
        metavar="R",
        help=f"one of {', '.join(releases.RELEASES)} (default: the one whose names the script uses)",
    )
    parser.add_argument(
        "command", nargs=argparse.REMAINDER, metavar="SCRIPT", help="a Python file, then its own arguments"
    )


def run(args: argparse.Namespace) -> int:
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise CommandError("name a script to run, as in `tflite-edu run tutorial.py`")
    script = Path(command[0])
    source = _read(script)
    release = guess_release(script.resolve(), source) if args.release is None else args.release
    try:
        as_tensorflow(release)
    except ValueError:
        raise CommandError(f"no release {release!r}; choose from {', '.join(releases.RELEASES)}") from None
    if not releases.find(release).is_v2:
        _restore_old_numpy()

    sys.argv = command
    if not sys.flags.safe_path:
        sys.path[0] = str(script.resolve().parent)
    error = _execute(os.path.abspath(script), source)
    if error is None:
        return 0
    sys.excepthook(type(error), error, error.__traceback__)
    other, major = ("1.15", "1.x") if release == "2.21" else ("2.21", "2.x")
    if args.release is None and isinstance(error, AttributeError) and f"is a {major} name" in str(error):
        print(f"tflite-edu: this ran as {release}. For {major}, pass --release {other}", file=sys.stderr)
    return 130 if isinstance(error, KeyboardInterrupt) else 1


def _restore_old_numpy() -> None:
    """A 1.x script was written for NumPy 1, which had these names and printed 0.5 for np.float32(0.5)."""
    vars(np).update(float=float, int=int, object=object, mat=np.asmatrix, NaN=np.nan, Inf=np.inf)
    np.set_printoptions(legacy="1.25")


def _read(script: Path) -> bytes:
    if script.suffix.lower() == ".ipynb":  # Its JSON would pass for Python, and do nothing.
        raise CommandError(
            f"{script} is a notebook. Open it, and first run: "
            'import tflite_edu; tflite_edu.as_tensorflow("1.15")'
        )
    try:
        return script.read_bytes()
    except OSError as error:
        raise CommandError(f"can't open file {str(script)!r}: {error.strerror}") from None


def _execute(filename: str, source: bytes) -> BaseException | None:
    """Run the source as the program's main module, and give the exception that ended it, if any."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__=filename, __builtins__=builtins, __cached__=None)
    try:
        exec(compile(source, filename, "exec", dont_inherit=True), vars(main))
    except SystemExit:
        raise
    except BaseException as error:
        here = error.__traceback__
        return error.with_traceback(here.tb_next if here else None)  # The traceback starts in the script.
    return None
