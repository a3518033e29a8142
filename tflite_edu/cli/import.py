"""`tflite-edu import`: add the work in an export, or in a chapter's notebook, to a workspace."""

import argparse
from pathlib import Path

from tflite_edu.cli import arguments, reporting
from tflite_edu.common.words import counted, listed
from tflite_edu.course import current_edition, lab, travel, workspace
from tflite_edu.locale import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("an export, or a chapter's notebook"))
    arguments.add_workspace(parser)
    parser.add_argument(
        "--edition", type=Path, metavar="DIR", help=tr("the instructor's edition, as for `lab`")
    )


def run(args: argparse.Namespace) -> None:
    theirs = travel.read(args.file.expanduser())
    lab.check_installed()
    from tflite_edu.site.edition import carrying  # It needs what has just been checked.

    folder = workspace.locate(args.folder)
    if not workspace.is_workspace(folder):
        print(tr("There was no workspace in {}, so this import makes one.", folder))
    laid = carrying.lay_out(folder, args.edition)
    reporting.print_changes(folder, laid.changes, laid.title)
    reporting.print_travel(laid.moved)
    report = travel.merge(folder, theirs)
    edits = sum(map(len, report.placed.values()))
    print(
        tr(
            "Imported {} and {}.",
            counted(report.newly_solved, "newly solved exercise"),
            counted(edits, "new edit"),
        )
    )
    if report.new_answers:
        print(tr("Imported {} to drills and predictions.", counted(report.new_answers, "new answer")))
    reporting.print_travel(report)
    with current_edition.using(current_edition.carried_by(folder)):
        unknown = {name.partition(".")[0] for name in theirs.exercises} - current_edition.set_files().keys()
    if unknown:
        print(
            tr("Progress in {} is kept, but this workspace has no such exercises.", listed(sorted(unknown)))
        )
        print(tr("If they are from an instructor's edition, import the file again with `--edition DIR`."))
