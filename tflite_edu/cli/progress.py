"""`tflite-edu progress`: show which exercises are solved in a workspace."""

import argparse
import sys
from pathlib import Path

from tflite_edu.cli import CommandError, workspace
from tflite_edu.grading import catalog, feedback
from tflite_edu.grading.files import NewerFormatError
from tflite_edu.grading.store import PRIVATE_FOLDER, Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=workspace.FOLDER_HELP)


def run(args: argparse.Namespace) -> None:
    folder = workspace.locate(args.folder)
    exists = (folder / PRIVATE_FOLDER).is_dir()
    if args.folder and not exists:
        raise CommandError(f"{folder} is not a workspace; `tflite-edu lab DIR` makes one")
    store = Store(folder if exists else None)
    try:
        entries = store.read()
    except NewerFormatError as error:
        raise CommandError(str(error)) from error
    for notice in store.notices:
        print(f"tflite-edu: {notice}", file=sys.stderr)
    print(feedback.progress_panel(catalog.course(), entries))
    print(f"\nWorkspace: {folder}" if exists else "\nThere is no workspace yet: start with `tflite-edu lab`.")
