"""`tflite-edu term`: add the grades of several assignments up."""

import argparse
import dataclasses
from pathlib import Path

from tflite_edu.classroom.term import writing
from tflite_edu.classroom.term.writing import TermOptions
from tflite_edu.cli import arguments
from tflite_edu.common.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "graded",
        nargs="+",
        type=Path,
        metavar="OUT",
        help="the --out folders of `tflite-edu grade`, in order",
    )
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for term.csv and the report")
    add(
        "--weights",
        type=_weights,
        default=[],
        metavar="LIST",
        help="in order, as in 1,1,2, or by name, as in exam=2 (default: 1 each)",
    )
    add("--drop-lowest", type=_count, default=0, metavar="N", help="leave out each student's N lowest marks")
    add(
        "--pass-mark",
        type=lambda text: arguments.number(text, 0, 100),
        default=60,
        metavar="PERCENT",
        help="the report lists those below it (%(default)s)",
    )
    add("--roster", type=Path, metavar="FILE", help="the class list, whose names term.csv then uses")
    add("--gradebook", type=Path, metavar="CSV", help="your Canvas or Moodle sheet, to fill the totals in")
    add("--column", metavar="NAME", help="the sheet's column to fill in (in Canvas, by default Term)")


def _weights(text: str) -> list[tuple[str, float]]:
    parts = [each.rpartition("=") for each in text.split(",")]
    if len({bool(name) for name, _, _ in parts}) > 1:
        raise argparse.ArgumentTypeError("name each assignment, or none")
    return [(name.strip(), arguments.number(weight, 0)) for name, _, weight in parts]


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def run(args: argparse.Namespace) -> None:
    options = TermOptions(**{each.name: getattr(args, each.name) for each in dataclasses.fields(TermOptions)})
    grades = writing.write(options, print)
    print(f"{counted(len(grades), 'student')}, in {counted(len(args.graded), 'assignment')}.")
    for grade in grades:
        if grade.is_pending:
            print(f"  {grade.student.name}: no total yet: {'; '.join(grade.notes)}")
    print(f"\nTotals     {args.out / 'term.csv'}")
    if args.gradebook:
        print(f"To upload  {args.out / 'gradebook.csv'}")
    print(f"Report     {args.out / 'report.html'}")
