"""`tflite-edu run`: run a script as Python would, with `import tensorflow` meaning this engine."""

import argparse
import sys
from pathlib import Path

from tflite_edu.common.errors import UserError
from tflite_edu.core import releases
from tflite_edu.scripts import running
from tflite_edu.scripts.guess_release import guess_release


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
        raise UserError("name a script to run, as in `tflite-edu run tutorial.py`")
    script = Path(command[0])
    source = running.read(script)
    release = guess_release(script.resolve(), source) if args.release is None else args.release
    error = running.run(command, source, release)
    if error is None:
        return 0
    sys.excepthook(type(error), error, error.__traceback__)
    other, major = ("1.15", "1.x") if release == "2.21" else ("2.21", "2.x")
    if args.release is None and isinstance(error, AttributeError) and f"is a {major} name" in str(error):
        print(f"tflite-edu: this ran as {release}. For {major}, pass --release {other}", file=sys.stderr)
    return 130 if isinstance(error, KeyboardInterrupt) else 1
