"""Parse the command line and hand over to one subcommand."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence
from importlib import metadata

from tflite_edu.common.errors import UserError

COMMANDS = {
    "lab": "lay the course out in a workspace and open it in JupyterLab",
    "book": "build the book as a website, or serve it",
    "run": "run a TensorFlow script, unchanged, on this engine",
    "exercises": "list the exercises",
    "progress": "show which exercises you have solved",
    "export": "save a workspace's progress, answers and edits as one file",
    "import": "add the work in such a file, or in a notebook, to a workspace",
    "assign": "make an assignment to hand out to a class",
    "grade": "grade a class's submissions",
    "regrade": "grade a class again, after a change to an exercise, a date or a mark",
    "mark": "mark written answers, and comment on code, in a local page",
    "term": "add the grades of several assignments up",
    "edition": "start a course of your own, from our chapters and yours",
}


def _version() -> str:
    try:
        return metadata.version("tflite-edu")
    except metadata.PackageNotFoundError:
        return "(not installed)"


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else list(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack a name's characters.

    parser = argparse.ArgumentParser(prog="tflite-edu", description="Learn how TensorFlow really behaves.")
    parser.add_argument("--version", action="version", version=f"tflite-edu {_version()}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if argv[:1] == [name]:  # Only the chosen command's imports are paid for.
            module = importlib.import_module(f"tflite_edu.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)

    args = parser.parse_args(argv or ["--help"])
    try:
        return args.run(args) or 0
    except (UserError, OSError) as error:
        print(f"tflite-edu: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
