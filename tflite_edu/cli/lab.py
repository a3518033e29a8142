"""`tflite-edu lab`: lay the course out in a workspace and open it in JupyterLab."""

import argparse
from pathlib import Path

from tflite_edu.cli import arguments, reporting
from tflite_edu.course import lab, workspace
from tflite_edu.locale import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_workspace(parser)
    arguments.add_language(parser, tr("zh is Simplified Chinese; the workspace remembers it"))
    course = parser.add_mutually_exclusive_group()
    course.add_argument(
        "--edition",
        type=Path,
        metavar="DIR",
        help=tr("use an instructor's edition; the workspace remembers it"),
    )
    course.add_argument(
        "--whole-course", action="store_true", help=tr("go back from an edition to every chapter")
    )
    parser.add_argument("--reset", metavar="CHAPTER", help=tr("start this chapter afresh, keeping a backup"))
    parser.add_argument(
        "--update",
        action="store_true",
        help=tr("move your edits into the newer version of each chapter that has one"),
    )
    parser.add_argument(
        "--port",
        type=arguments.port_number,
        default=8888,
        help=tr("the first port to try; 0 takes any free one"),
    )
    parser.add_argument("--no-browser", action="store_true", help=tr("print the address without opening it"))
    parser.add_argument("--no-start", action="store_true", help=tr("lay the workspace out, and stop there"))


def run(args: argparse.Namespace) -> None:
    lab.check_installed()
    from tflite_edu.site.edition import carrying  # It needs what has just been checked.

    folder = workspace.locate(args.folder)
    laid = carrying.lay_out(
        folder, args.edition, whole_course=args.whole_course, reset=args.reset, update=args.update
    )
    reporting.print_changes(folder, laid.changes, laid.title)
    if not args.edition:
        reporting.mention_edition_here()
    reporting.print_travel(laid.moved)
    if not args.no_start:
        lab.serve(folder, laid.first_page, args.port, not args.no_browser, _announce)


def _announce(address: str) -> None:
    print(tr("\nJupyterLab is at {}", address))
    print(tr("Leave this window open while you work. Press Ctrl+C twice to stop."), flush=True)
