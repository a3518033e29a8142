"""`tflite-edu lab`: lay the course out in a workspace and open it in JupyterLab."""

import argparse
from pathlib import Path

from tflite_edu.cli import arguments, reporting
from tflite_edu.course import lab, travel, workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_workspace(parser)
    course = parser.add_mutually_exclusive_group()
    course.add_argument(
        "--edition", type=Path, metavar="DIR", help="use an instructor's edition; the workspace remembers it"
    )
    course.add_argument(
        "--whole-course", action="store_true", help="go back from an edition to every chapter"
    )
    parser.add_argument("--reset", metavar="CHAPTER", help="start this chapter afresh, keeping a backup")
    parser.add_argument(
        "--update",
        action="store_true",
        help="move your edits into the newer version of each chapter that has one",
    )
    parser.add_argument(
        "--port", type=arguments.port_number, default=8888, help="the first port to try; 0 takes any free one"
    )
    parser.add_argument("--no-browser", action="store_true", help="print the address without opening it")
    parser.add_argument("--no-start", action="store_true", help="lay the workspace out, and stop there")


def run(args: argparse.Namespace) -> None:
    lab.check_installed()
    from tflite_edu.site.edition import carrying  # It needs what has just been checked.

    folder = workspace.locate(args.folder)
    laid = carrying.lay_out(folder, args.edition, whole_course=args.whole_course, reset=args.reset)
    changes = laid.changes
    if args.update:
        report = travel.update(folder, laid.course, changes.outdated)
        changes.outdated = [name for name in changes.outdated if name not in report.backups]
    reporting.print_changes(folder, changes, laid.title)
    if not args.edition:
        reporting.mention_edition_here()
    if args.update:
        reporting.print_travel(report)
    if not args.no_start:
        lab.serve(folder, laid.first_page, args.port, not args.no_browser, _announce)


def _announce(address: str) -> None:
    print(f"\nJupyterLab is at {address}")
    print("Leave this window open while you work. Press Ctrl+C twice to stop.", flush=True)
