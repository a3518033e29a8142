"""`tflite-edu export`: save a workspace's progress, answers and edits as one file."""

import argparse
from pathlib import Path

from tflite_edu.cli import arguments
from tflite_edu.common import files
from tflite_edu.common.errors import UserError
from tflite_edu.common.words import counted
from tflite_edu.course import travel, workspace

_NAME = Path("tflite-edu-work.json")
_LARGEST_FOR_THE_PAGE = 2_000_000  # As in site/live/static/importing.js.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_workspace(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help=f"a new file (default: {_NAME})")


def run(args: argparse.Namespace) -> None:
    folder = workspace.locate(args.folder)
    if not workspace.is_workspace(folder):
        advice = "name the file with --out" if folder.suffix == ".json" else "`tflite-edu lab` makes one"
        raise UserError(f"{folder} is not a workspace; {advice}")
    out = (args.out or _NAME).expanduser()
    if out.exists():
        if args.out:
            raise UserError(f"{out} is already there, and may hold other work; choose another --out")
        out = files.unused_name(out.parent, out.stem, out.suffix)
    work, notices = travel.export(folder)
    files.write_json(out, work.to_json())

    solved = counted(sum(entry.solved for entry in work.exercises.values()), "solved exercise")
    print(f"Saved {solved} and {counted(len(work.edits), 'edit')} in {out.resolve()}")
    if answers := work.practice.count():
        print(f"It also holds {counted(answers, 'answer')} to drills and predictions.")
    for notice in notices:
        print(notice)
    if out.stat().st_size > _LARGEST_FOR_THE_PAGE:
        print("It is too large for the book's Import. `tflite-edu import` adds it to another workspace.")
    else:
        print("Press Import in the book, or run `tflite-edu import` with it in another workspace.")
