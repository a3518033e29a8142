"""`tflite-edu import`: add the work in an export, or in a chapter's notebook, to a workspace."""

import argparse
from pathlib import Path

from tflite_edu.cli import arguments, reporting
from tflite_edu.common.words import counted, listed
from tflite_edu.course import current_edition, lab, travel, workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an export, or a chapter's notebook")
    arguments.add_workspace(parser)
    parser.add_argument("--edition", type=Path, metavar="DIR", help="the instructor's edition, as for `lab`")


def run(args: argparse.Namespace) -> None:
    theirs = travel.read(args.file.expanduser())
    lab.check_installed()
    from tflite_edu.site.edition import carrying  # It needs what has just been checked.

    folder = workspace.locate(args.folder)
    if not workspace.is_workspace(folder):
        print(f"There was no workspace in {folder}, so this import makes one.")
    laid = carrying.lay_out(folder, args.edition)
    reporting.print_changes(folder, laid.changes, laid.title)
    report = travel.merge(folder, theirs)
    edits = sum(map(len, report.placed.values()))
    print(
        f"Imported {counted(report.newly_solved, 'newly solved exercise')} and {counted(edits, 'new edit')}."
    )
    if report.new_answers:
        print(f"Imported {counted(report.new_answers, 'new answer')} to drills and predictions.")
    reporting.print_travel(report)
    with current_edition.using(current_edition.carried_by(folder)):
        unknown = {name.partition(".")[0] for name in theirs.exercises} - current_edition.set_files().keys()
    if unknown:
        print(f"Progress in {listed(sorted(unknown))} is kept, but this workspace has no such exercises.")
        print("If they are from an instructor's edition, import the file again with `--edition DIR`.")
