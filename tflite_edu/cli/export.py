"""`tflite-edu export`: save a workspace's progress, answers and edits as one file."""

import argparse
from pathlib import Path

from tflite_edu.cli import arguments
from tflite_edu.common import files
from tflite_edu.common.errors import UserError
from tflite_edu.common.words import counted
from tflite_edu.course import travel, workspace
from tflite_edu.locale import tr

_NAME = Path("tflite-edu-work.json")
_LARGEST_FOR_THE_PAGE = 2_000_000  # As in site/live/static/importing.js.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_workspace(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help=tr("a new file (default: {})", _NAME))


def run(args: argparse.Namespace) -> None:
    folder = workspace.locate(args.folder)
    if not workspace.is_workspace(folder):
        advice = (
            tr("name the file with --out") if folder.suffix == ".json" else tr("`tflite-edu lab` makes one")
        )
        raise UserError(tr("{} is not a workspace; {}", folder, advice))
    out = (args.out or _NAME).expanduser()
    if out.exists():
        if args.out:
            raise UserError(tr("{} is already there, and may hold other work; choose another --out", out))
        out = files.unused_name(out.parent, out.stem, out.suffix)
    work, notices = travel.export(folder)
    files.write_json(out, work.to_json())

    solved = counted(sum(entry.solved for entry in work.exercises.values()), "solved exercise")
    print(tr("Saved {} and {} in {}", solved, counted(len(work.edits), "edit"), out.resolve()))
    if answers := work.practice.count():
        print(tr("It also holds {} to drills and predictions.", counted(answers, "answer")))
    for notice in notices:
        print(notice)
    if out.stat().st_size > _LARGEST_FOR_THE_PAGE:
        print(tr("It is too large for the book's Import. `tflite-edu import` adds it to another workspace."))
    else:
        print(tr("Press Import in the book, or run `tflite-edu import` with it in another workspace."))
