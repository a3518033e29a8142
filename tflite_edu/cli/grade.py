"""`tflite-edu grade`: grade a class's submissions."""

import argparse
from pathlib import Path

from tflite_edu.classroom.options import GradingOptions
from tflite_edu.cli import grading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the folder that `tflite-edu assign` wrote")
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder, or a Canvas or Moodle zip")
    add("--out", required=True, type=Path, help="the folder for grades, feedback and the report")
    add(
        "--folders",
        choices=["auto", "students", "sections"],
        help="whether a folder is one student's, or holds several (default: tell by the names)",
    )
    grading.add_options(parser)


def run(args: argparse.Namespace) -> int:
    return grading.run(GradingOptions(**grading.given(args)))
