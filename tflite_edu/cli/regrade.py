"""`tflite-edu regrade`: grade a class again, from the copies that `grade` kept."""

import argparse
from pathlib import Path

from tflite_edu.cli import grading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("out", type=Path, metavar="OUT", help="the --out folder of `tflite-edu grade`")
    add(
        "--assignment",
        dest="folder",
        type=Path,
        metavar="DIR",
        help="the assignment's folder, if it has moved",
    )
    grading.add_options(parser)


def run(args: argparse.Namespace) -> int:
    return grading.run(grading.as_last_time(**grading.given(args)))
