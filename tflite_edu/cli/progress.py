"""`tflite-edu progress`: show which exercises are solved in a workspace."""

import argparse
import sys

from tflite_edu.cli import arguments
from tflite_edu.common.errors import UserError
from tflite_edu.course import workspace
from tflite_edu.course.progress import ProgressFile, ProgressStore
from tflite_edu.grading import catalog, feedback


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_workspace(parser)


def run(args: argparse.Namespace) -> None:
    folder = workspace.locate(args.folder)
    exists = workspace.is_workspace(folder)
    if args.folder and not exists:
        raise UserError(f"{folder} is not a workspace; `tflite-edu lab DIR` makes one")
    store = ProgressFile(folder) if exists else ProgressStore()
    entries = store.read()
    for notice in store.notices:
        print(f"tflite-edu: {notice}", file=sys.stderr)
    print(feedback.progress_panel(catalog.course(), entries))
    print(f"\nWorkspace: {folder}" if exists else "\nThere is no workspace yet: start with `tflite-edu lab`.")
