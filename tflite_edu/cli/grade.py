"""`tflite-edu grade`: grade a class's submissions."""

import argparse
import dataclasses
import statistics
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from tflite_edu.classroom import assignment as stored, batch
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.grader import Graded
from tflite_edu.classroom.options import FORGETTABLE, GradingOptions
from tflite_edu.cli import arguments
from tflite_edu.common.errors import UserError
from tflite_edu.common.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the folder that `tflite-edu assign` wrote")
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder, or a Canvas or Moodle zip")
    add("--out", required=True, type=Path, help="the folder for grades, feedback and the report")
    add("--roster", type=Path, metavar="FILE", help="the class list, to add those who sent nothing")
    add("--gradebook", type=Path, metavar="CSV", help="your Canvas or Moodle sheet, to fill in a copy of")
    add("--column", metavar="NAME", help="the sheet's column to fill in, if that is not clear")
    add("--due", type=_moment, metavar="WHEN", help="flag files dated later, as in '2027-03-01 17:00'")
    add(
        "--folders",
        choices=["auto", "students", "sections"],
        help="whether a folder is one student's, or holds several (default: tell by the names)",
    )
    add("--extra-credit", action="store_true", help="allow overrides above an exercise's points")
    add(
        "--forget",
        action="append",
        default=[],
        choices=FORGETTABLE,
        metavar="NAME",
        help=f"drop what earlier runs into this folder were given: {', '.join(FORGETTABLE)}",
    )
    arguments.add_limits(parser)
    add("--jobs", type=int, metavar="N", help="submissions at a time (default: the cores, up to 8)")
    add(
        "--sandbox",
        choices=["auto", "require", "off"],
        default="auto",
        help="isolate students' code with bubblewrap (default: where it works)",
    )
    add(
        "--no-fork",
        dest="fork",
        action="store_false",
        help="start Python anew for each run of a notebook, as on Windows",
    )
    add("--fresh", action="store_true", help="run every answer again, even those already marked")


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(f"{text} 23:59:59" if len(text) == len("2027-03-01") else text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write {text!r} as 2027-03-01 or '2027-03-01 17:00'") from None
    return moment.astimezone().replace(tzinfo=None)


def run(args: argparse.Namespace) -> int:
    if args.jobs is not None and args.jobs < 1:
        raise UserError("--jobs must be 1 or more")
    options = GradingOptions(
        **{field.name: getattr(args, field.name) for field in dataclasses.fields(GradingOptions)}
    )
    try:
        assignment = stored.load(args.folder)
        grades, has_upload = batch.run(assignment, options, print, _with_progress_bar)
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.", file=sys.stderr)
        return 130
    _summarise(grades, assignment.max_score)
    print(f"\nGrades     {args.out / 'grades.csv'}")
    if has_upload:
        print(f"To upload  {args.out / 'gradebook.csv'}")
    print(f"Feedback   {args.out / 'feedback'}\nReport     {args.out / 'report.html'}")
    if faults := sum(grade.is_machines_fault for grade in grades):
        raise UserError(
            f"a fault of this machine left {counted(faults, 'submission')} without a score. "
            "Mend it, and run the same command again"
        )
    return 0


def _with_progress_bar(results: Iterator[Graded], total: int) -> Iterable[Graded]:
    return tqdm(results, "Grading", total, unit=" submissions", disable=None)  # None: only on a terminal.


def _summarise(grades: list[Grade], max_score: float) -> None:
    graded = [grade for grade in grades if grade.status == "graded"]
    scores = [grade.score or 0 for grade in graded if not grade.is_withheld]
    resumed = sum(grade.resumed for grade in grades)
    mean = f", with a mean of {statistics.mean(scores):.1f} out of {max_score:g}" if scores else ""
    earlier = f" Already marked: {resumed}." if resumed else ""
    print(f"Graded {len(graded)} of {len(grades)}{mean}.{earlier}")
    for grade in grades:
        for remark in _remarks(grade):
            print(f"  {grade.student}: {remark}")


def _remarks(grade: Grade) -> list[str]:
    remarks = []
    if grade.status == "error":
        remarks.append(f"not graded: {grade.reason}")
    elif grade.status == "missing":
        remarks.append(grade.reason)
    if grade.late:
        remarks.append("late")
    if batch.STRANGER in grade.notes:
        remarks.append(batch.STRANGER)
    return remarks + grade.flags
