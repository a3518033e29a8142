"""`tflite-edu import`: add the work in an export, or in a chapter's notebook, to a workspace."""

import argparse
from pathlib import Path

from tflite_edu import _paths
from tflite_edu.cli import arguments, reporting
from tflite_edu.common.words import counted
from tflite_edu.course import lab, travel, workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an export, or a chapter's notebook")
    arguments.add_workspace(parser)


def run(args: argparse.Namespace) -> None:
    theirs = travel.read(args.file.expanduser())
    lab.check_installed()
    from tflite_edu.site.notebooks import course_files  # It needs what has just been checked.

    folder = workspace.locate(args.folder)
    if not workspace.is_workspace(folder):
        print(f"There was no workspace in {folder}, so this import makes one.")
    reporting.print_changes(folder, workspace.lay_out(folder, course_files(_paths.BOOK)))
    report = travel.merge(folder, theirs)
    edits = sum(map(len, report.placed.values()))
    print(
        f"Imported {counted(report.newly_solved, 'newly solved exercise')} and {counted(edits, 'new edit')}."
    )
    if report.new_answers:
        print(f"Imported {counted(report.new_answers, 'new answer')} to drills and predictions.")
    reporting.print_travel(report)
