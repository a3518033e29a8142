"""`tflite-edu progress`: show the solved exercises and the mastered skills of a workspace."""

import argparse
import sys

from tflite_edu.cli import arguments
from tflite_edu.common.errors import UserError
from tflite_edu.course import current_edition, mastery, workspace
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.course.progress import ProgressFile, ProgressStore
from tflite_edu.grading import overview
from tflite_edu.locale import tr
from tflite_edu.practice.drills import DRILLS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_workspace(parser)
    parser.add_argument("--route", help=tr("show one route only: tensorflow-2, old-code or articles"))


def run(args: argparse.Namespace) -> None:
    folder = workspace.locate(args.folder)
    exists = workspace.is_workspace(folder)
    if args.folder and not exists:
        raise UserError(tr("{} is not a workspace; `tflite-edu lab DIR` makes one", folder))
    store = ProgressFile(folder) if exists else ProgressStore()
    entries, practice = store.read(), store.read_practice()
    for notice in store.notices:
        print(f"tflite-edu: {notice}", file=sys.stderr)
    with current_edition.using(current_edition.carried_by(folder)):
        print(overview.progress_panel(entries, args.route))
        _print_mastery(practice)
    print(
        tr("\nWorkspace: {}", folder)
        if exists
        else tr("\nThere is no workspace yet: start with `tflite-edu lab`.")
    )


def _print_mastery(practice: PracticeLog) -> None:
    print(f"\n{mastery.summary(practice)}")
    due = mastery.due(practice)
    for name, skill in DRILLS.items():
        if (standing := mastery.standing(practice, name)).answered:
            points = tr("{} of {} points", standing.points, mastery.MASTERED)
            line = tr("{}: {}, {}, due" if name in due else "{}: {}, {}", tr(skill.title), standing, points)
            print(f"  {line}")
