"""`tflite-edu mark`: mark a class's answers by hand, and share that work out."""

import argparse
import contextlib
import getpass
import re
import webbrowser
from pathlib import Path

from tflite_edu.classroom.byhand import log
from tflite_edu.classroom.byhand.server import MarkingServer
from tflite_edu.classroom.byhand.sitting import MarkingSitting
from tflite_edu.classroom.history import results
from tflite_edu.classroom.intake import decoding
from tflite_edu.cli import arguments, grading
from tflite_edu.common.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("out", type=Path, metavar="OUT", help="the --out folder of `tflite-edu grade`, or an assistant's")
    add("--name", type=_name, help="the marker's name, which is kept with each mark (default: your login)")
    add("--hide-names", action="store_true", help="leave the students' names out")
    add(
        "--share", type=_share, default=(1, 1), metavar="N/M", help="only one share of the answers, as in 2/3"
    )
    action = parser.add_mutually_exclusive_group().add_argument
    action("--export", type=Path, metavar="DIR", help="write a folder for an assistant to mark elsewhere")
    action(
        "--merge", type=Path, nargs="+", metavar="FILE", help="take in assistants' marks, or their folders"
    )
    add("--port", type=arguments.port_number, default=0, help="by default, any free one")
    add("--no-browser", action="store_true", help="print the address without opening it")


def _name(text: str) -> str:
    if not 0 < len(name := decoding.printable(text)) <= 60:
        raise argparse.ArgumentTypeError("a name has 1 to 60 characters")
    return name


def _share(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,3})/(\d{1,3})", text)
    if not (found and 1 <= int(found[1]) <= int(found[2])):
        raise argparse.ArgumentTypeError("write the second of three shares as 2/3")
    return int(found[1]), int(found[2])


def run(args: argparse.Namespace) -> int:
    out: Path = args.out
    sitting = MarkingSitting(out, args.name or getpass.getuser(), args.share, args.hide_names)
    if args.export:
        work = sitting.export(args.export)
        print(
            f"{args.export} holds {counted(work.count(is_written=True), 'answer')} in words and "
            f"{work.count(is_written=False):,} in code. Left to mark there: {sitting.progress().unmarked:,}."
        )
        print(
            f'Send {args.export} to an assistant, who runs: tflite-edu mark "{args.export.name}" --name NAME'
        )
        return 0
    if args.merge:
        print(f"Took in {counted(sitting.merge(args.merge), 'new change')}.")
    else:
        sitting.progress()  # A damaged file is reported here, and not in the page.
        _serve(sitting, args.port, not args.no_browser)

    status, is_instructors = 0, (out / "grades.csv").is_file()
    if is_instructors and not results.load(out).is_up_to_date(out):
        print("Your marks are saved. Bringing them into the grades...", flush=True)
        status = grading.run(grading.as_last_time(out))
    elif not is_instructors and (own := log.path_of(out, sitting.marker)).is_file():
        print(f"Your marks are in {own}. Send that file to the instructor.")
    left = sitting.progress()
    print(
        f"Left to mark: {counted(left.unmarked, 'answer')}. To settle: {counted(left.conflicts, 'conflict')}."
    )
    return status


def _serve(sitting: MarkingSitting, port: int, opens_browser: bool) -> None:
    with MarkingServer(sitting, port) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Marking as {sitting.marker} at {server.url}")
        print("Each mark is saved at once. To stop, press Finish in the page, or Ctrl+C here.", flush=True)
        if opens_browser:
            webbrowser.open(server.url)
        server.serve_forever()
