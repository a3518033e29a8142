"""The options and the printing that `grade`, `regrade` and `mark` share."""

import argparse
import dataclasses
import statistics
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

from tqdm import tqdm

from tflite_edu.classroom import assignment as stored, batch
from tflite_edu.classroom.history import record as records
from tflite_edu.classroom.intake import dates
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.grader import Graded
from tflite_edu.classroom.marking.resubmissions import Preference
from tflite_edu.classroom.options import FORGETTABLE, GradingOptions
from tflite_edu.classroom.publishing import GradedClass
from tflite_edu.cli import arguments
from tflite_edu.common.errors import UserError
from tflite_edu.common.words import counted


def add_options(parser: argparse.ArgumentParser) -> None:
    """Each is None, or empty, unless it is given."""
    add = parser.add_argument
    add("--roster", type=Path, metavar="FILE", help="the class list, to add those who sent nothing")
    add("--gradebook", type=Path, metavar="CSV", help="your Canvas or Moodle sheet, to fill in a copy of")
    add("--column", metavar="NAME", help="the sheet's column to fill in, if that is not clear")
    add("--drop", action="append", metavar="EXERCISE", help="leave a faulty exercise out of all scores")
    add("--credit", action="append", metavar="EXERCISE", help="give its points to all who handed in")
    add("--extra-credit", action="store_true", help="allow overrides above an exercise's points")
    add(
        "--forget",
        action="append",
        choices=FORGETTABLE,
        metavar="NAME",
        help=f"drop what earlier runs into this folder were given: {', '.join(FORGETTABLE)}",
    )
    _add_lateness(parser.add_argument_group("late work").add_argument)
    _add_running(parser.add_argument_group("running the code").add_argument)


def _add_running(add: Callable[..., object]) -> None:
    arguments.add_limits(add)
    add("--jobs", type=int, metavar="N", help="submissions at a time (default: the cores, up to 8)")
    add(
        "--sandbox",
        choices=["auto", "require", "off"],
        help="isolate students' code with bubblewrap (default: where it works)",
    )
    add(
        "--no-fork",
        dest="fork",
        action="store_false",
        default=None,
        help="start Python anew for each run of a notebook, as on Windows",
    )
    add("--fresh", action="store_true", help="run every answer again, even those that are unchanged")


def _add_lateness(add: Callable[..., object]) -> None:
    add("--due", type=_moment, metavar="WHEN", help="work after this is late, as in '2027-03-01 17:00'")
    add("--timezone", metavar="ZONE", help="of times without an offset, as in Europe/Berlin (default: here)")
    add(
        "--late-penalty",
        type=lambda text: arguments.number(text.removesuffix("%"), 0, 100),
        metavar="PERCENT",
        help="this much of the maximum is taken off for each day begun",
    )
    add(
        "--grace",
        type=lambda text: arguments.number(text, 0),
        metavar="MINUTES",
        help="work that is no later than this counts as on time",
    )
    add("--cutoff", type=_moment, metavar="WHEN", help="late work after this scores 0")
    add("--extensions", type=Path, metavar="CSV", help="the columns student and due: a date, or excused")
    add("--times", type=Path, metavar="CSV", help="the columns student and submitted: when work really came")
    add(
        "--resubmitted",
        choices=get_args(Preference),
        help="which counts, of a late file and an earlier one (default: better, or newest with no penalty)",
    )


def _moment(text: str) -> datetime:
    try:
        return dates.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def given(args: argparse.Namespace) -> dict[str, Any]:
    names = [field.name for field in dataclasses.fields(GradingOptions)]
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def as_last_time(out: Path, **changed: Any) -> GradingOptions:
    """The options that grade the folder's copies again."""
    record = records.read(out)
    if not (record and record.last_run):
        raise UserError(f"{out} does not record how it was graded; run `tflite-edu grade` into it once more")
    last = record.last_run
    values = {"folder": Path(last["folder"]), "sandbox": last["sandbox"], "fork": last["fork"]} | changed
    if not values["folder"].is_dir():
        raise UserError(
            f"the assignment is no longer in {values['folder']}; "
            "name it in `tflite-edu regrade --assignment DIR`"
        )
    return GradingOptions(submissions=None, out=out, **values)


def run(options: GradingOptions) -> int:
    if options.jobs is not None and options.jobs < 1:
        raise UserError("--jobs must be 1 or more")
    try:
        graded = batch.run(stored.load(options.folder), options, print, _with_progress_bar)
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.", file=sys.stderr)
        return 130
    _summarise(graded)
    out = options.out
    print(f"\nGrades     {out / 'grades.csv'}")
    for path in graded.uploads:
        print(f"To upload  {path}")
    print(f"Feedback   {out / 'feedback'}\nReport     {out / 'report.html'}")
    if graded.similar_pairs:
        print(
            f"To read    {out / 'similar.html'}: {counted(graded.similar_pairs, 'pair')} of similar answers"
        )
    if any(grade.status == "pending" for grade in graded.grades):
        print(f'To mark    tflite-edu mark "{out}"')
    if faults := sum(grade.is_machines_fault for grade in graded.grades):
        raise UserError(
            f"a fault of this machine left {counted(faults, 'submission')} without a score. "
            "Mend it, and run the same command again"
        )
    return 0


def _with_progress_bar(results: Iterator[Graded], total: int) -> Iterable[Graded]:
    return tqdm(results, "Grading", total, unit=" submissions", disable=None)  # None: only on a terminal.


def _summarise(result: GradedClass) -> None:
    grades = result.grades
    graded = [grade for grade in grades if grade.status == "graded"]
    scores = [grade.score or 0 for grade in graded if not grade.is_withheld]
    resumed = sum(grade.resumed for grade in grades)
    pending = sum(grade.status == "pending" for grade in grades)
    mean = f", with a mean of {statistics.mean(scores):.1f} out of {result.max_score:g}" if scores else ""
    waiting = f" Pending, for a marker: {pending}." if pending else ""
    earlier = f" Unchanged, so not run again: {resumed}." if resumed and not pending else ""
    print(f"Graded {len(graded)} of {len(grades)}{mean}.{waiting}{earlier}")
    for grade in grades:
        for remark in _remarks(grade):
            print(f"  {grade.student}: {remark}")


def _remarks(grade: Grade) -> list[str]:
    remarks, late = [], grade.lateness
    if grade.status == "error":
        remarks.append(f"not graded: {grade.reason}")
    elif grade.status in ("missing", "excused"):
        remarks.append(grade.reason or grade.status)
    if late.is_late:
        hours = f" by {counted(late.rounded_hours, 'hour')}" if late.rounded_hours else ""
        cost = (
            ", past the cut-off"
            if late.is_past_cutoff
            else f", for {100 * late.cost:g}% off"
            if late.cost
            else ""
        )
        remarks.append(f"late{hours}{cost}")
    if batch.STRANGER in grade.notes:
        remarks.append(batch.STRANGER)
    return remarks + grade.flags
