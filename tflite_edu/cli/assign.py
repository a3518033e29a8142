"""`tflite-edu assign`: make an assignment's notebook for students, and the instructor's side of it."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from tflite_edu import locale
from tflite_edu.classroom.assigning import choosing, drills, settings
from tflite_edu.classroom.assigning.folder import AssignmentFolder
from tflite_edu.classroom.assignment import Assignment
from tflite_edu.cli import arguments
from tflite_edu.common.errors import UserError
from tflite_edu.course import wheel
from tflite_edu.grading import constant_answer
from tflite_edu.site import homework

_NOT_GIVEN = object()  # `main` would put the variable's language in place of None, as if it had been typed.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sets",
        nargs="+",
        metavar="SET",
        help="a set's name, an exercise's id, your own .py file, or drill:SKILL",
    )
    add("--out", required=True, type=Path, metavar="DIR", help="the folder, which also names the assignment")
    add("--title", help="the notebook's heading (default: the folder's name)")
    arguments.add_language(
        parser, f"of all that students read; zh is Simplified Chinese (default: {locale.VARIABLE}, or en)"
    )
    parser.set_defaults(language=_NOT_GIVEN, default_language=locale.language())
    add(
        "--points",
        action="append",
        default=[],
        type=_points,
        metavar="EXERCISE=N",
        help="an exercise's points, as in relu6=5; may be repeated",
    )
    arguments.add_limits(add)
    add("--page", action="store_true", help="also write a web page on which students work with no install")
    add("--gradescope", action="store_true", help="also write a Gradescope autograder")
    add("--nbgrader", action="store_true", help="also write a source notebook for nbgrader")
    add(
        "--wheel-url",
        type=_wheel_url,
        metavar="URL",
        help="where you will put the package's wheel, for the notebook to install it from",
    )
    add(
        "--force",
        action="store_true",
        help="replace the assignment in DIR, keeping its seed and language, and the title, points "
        "and limits that you set",
    )


def _points(text: str) -> tuple[str, float]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("name the exercise too, as in relu6=5")
    return name.strip(), arguments.number(value, 0)


def _wheel_url(text: str) -> str:
    if not arguments.web_address(text).endswith(f"/{wheel.NAME}"):
        raise argparse.ArgumentTypeError(f"the address must end in /{wheel.NAME}, or pip will refuse it")
    return text


def run(args: argparse.Namespace) -> None:
    folder = AssignmentFolder(args.out)
    if folder.is_used() and not args.force:
        raise UserError(f"{args.out} already holds an assignment; choose another --out, or pass --force")
    language = None if args.language is _NOT_GIVEN else args.language
    given = settings.Settings(args.title, args.time_limit, args.memory_limit, dict(args.points), language)
    kept = settings.stored_in(folder.path, args.default_language).without(given)
    with tempfile.TemporaryDirectory() as scratch:  # An exercise's text is read from its file when needed.
        sets = drills.as_files(args.sets, folder.path, Path(scratch))
        chosen = choosing.choose(folder.name, args.title or folder.name, sets, given.points)
        _assign(args, folder, replace(chosen, language=language or args.default_language), kept)


def _assign(
    args: argparse.Namespace, folder: AssignmentFolder, chosen: Assignment, kept: settings.Settings
) -> None:
    if args.gradescope and not chosen.checked:
        raise UserError("--gradescope: these are all written questions, which an autograder cannot mark")
    assignment = folder.proven(kept.applied_to(chosen).with_limits(args.time_limit, args.memory_limit))
    if has_page := args.page or folder.page.exists():  # An old page would go on showing the old exercises.
        homework.prepare()
        homework.check_destination(folder.page)
    exports = folder.write(
        assignment, for_gradescope=args.gradescope, for_nbgrader=args.nbgrader, wheel_url=args.wheel_url or ""
    )
    if has_page:
        with locale.using(assignment.language):
            homework.write(folder.handout.read_bytes(), folder.name, folder.page)
    _print_points(assignment)
    _print_kept(assignment, kept)
    _print_files(folder, assignment, exports, args.wheel_url, has_page)


def _print_points(assignment: Assignment) -> None:
    """With what the proof found."""
    width = max(map(len, assignment.points))
    for exercise_id, points in [*assignment.points.items(), ("in all", assignment.max_score)]:
        print(f"  {exercise_id:{width}}  {points:4g}")
    print("\nEvery solution passes, and every starter fails.")
    for exercise_id, seconds in choosing.slow_solutions(assignment).items():
        print(f"The solution of {exercise_id} takes {seconds:.1f} s, so grade with a higher --time-limit.")
    for exercise_id in choosing.passed_by_a_constant(assignment):
        print(f"Warning: in {exercise_id}, {constant_answer.WARNING}; {constant_answer.ADVICE}.")


def _print_kept(assignment: Assignment, kept: settings.Settings) -> None:
    for phrase in kept.describe(assignment):
        print(f"Kept          {phrase}")
    for exercise_id, points in kept.points.items():
        if exercise_id not in assignment.points:
            print(f"Left out      {exercise_id}, whose points were {points:g}")


def _print_files(
    folder: AssignmentFolder,
    assignment: Assignment,
    exports: list[Path],
    wheel_url: str | None,
    has_page: bool,
) -> None:
    print(f"Hand out      {folder.handout}")
    if wheel_url:
        print(f"Publish       {folder.wheel}\n              at {wheel_url}")
    else:
        print(f"With it       {folder.wheel}, for students who lack the package")
    if has_page:
        print(f"Or publish    {folder.page}, on any static web host")
    print(f"Keep private  {folder.instructor}")
    for path in exports:
        print(f"Exported      {path}")
        if path.suffix == ".zip" and assignment.written:
            print("              without the written questions: mark those in Gradescope's own rubric")
