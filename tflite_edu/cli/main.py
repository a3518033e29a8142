"""Parse the command line and hand over to one subcommand."""

import argparse
import contextlib
import importlib
import io
import os
import sys
from collections.abc import Sequence
from importlib import metadata

from tflite_edu import locale
from tflite_edu.common.errors import UserError
from tflite_edu.locale import N_, tr

COMMANDS = {
    "lab": N_("lay the course out in a workspace and open it in JupyterLab"),
    "book": N_("build the book as a website, or serve it"),
    "run": N_("run a TensorFlow script, unchanged, on this engine"),
    "exercises": N_("list the exercises"),
    "progress": N_("show which exercises you have solved"),
    "export": N_("save a workspace's progress, answers and edits as one file"),
    "import": N_("add the work in such a file, or in a notebook, to a workspace"),
    "assign": N_("make an assignment to hand out to a class"),
    "grade": N_("grade a class's submissions"),
    "regrade": N_("grade a class again, after a change to an exercise, a date or a mark"),
    "mark": N_("mark written answers, and comment on code, in a local page"),
    "term": N_("add the grades of several assignments up"),
    "edition": N_("start a course of your own, from our chapters and yours"),
}
_IN_ENGLISH = ("assign", "grade", "regrade", "mark", "term", "edition")  # An assignment has its own language.


def _language(args: argparse.Namespace) -> str:
    """That of the flag, or else of the environment, or else of the workspace."""
    try:
        named = locale.parse(text) if (text := os.environ.get(locale.VARIABLE)) else None
    except ValueError as error:
        raise UserError(f"{locale.VARIABLE}: {error}") from None
    if "language" in args and args.command != "book":
        named = args.language = args.language or named
    if args.command in _IN_ENGLISH:
        return locale.ENGLISH
    if named is None and args.command in ("lab", "progress", "export", "import", "exercises"):
        from tflite_edu.course import workspace

        folder = workspace.locate(args.folder) if "folder" in args else workspace.enclosing()
        return workspace.language(folder) if folder else locale.ENGLISH
    return named or locale.ENGLISH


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

    parser = argparse.ArgumentParser(
        prog="tflite-edu", description=tr("Learn how TensorFlow really behaves.")
    )
    parser.add_argument("--version", action="version", version=f"tflite-edu {_version()}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in zip(COMMANDS, map(tr, COMMANDS.values())):
        description = tr("{}.", summary[0].upper() + summary[1:])
        command = commands.add_parser(name, help=summary, description=description)
        if argv[:1] == [name]:  # Only the chosen command's imports are paid for.
            module = importlib.import_module(f"tflite_edu.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run, command=name)

    args = parser.parse_args(argv or ["--help"])
    try:
        language = _language(args)
        # Where none was chosen, a notebook that is opened in the lab may choose its own.
        with contextlib.nullcontext() if language == locale.language() else locale.using(language):
            return args.run(args) or 0
    except (UserError, OSError) as error:
        print(f"tflite-edu: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
