"""`tflite-edu assign`: make an assignment's notebook for students, and the instructor's side of it."""

import argparse
import dataclasses
from pathlib import Path

from tflite_edu.cli import arguments
from tflite_edu.common import files
from tflite_edu.grading.classroom import assignment as stored, gradescope, handout, nbgrader_source
from tflite_edu.grading.classroom.assignment import Assignment
from tflite_edu.grading.classroom.errors import ClassroomError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sets", nargs="+", metavar="SET", help="a set's name, an exercise's id, or your own .py file")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder, which also names the assignment")
    add("--title", help="the notebook's heading (default: the folder's name)")
    add(
        "--points",
        action="append",
        default=[],
        type=_points,
        metavar="EXERCISE=N",
        help="an exercise's points, as in relu6=5; may be repeated",
    )
    arguments.add_limits(parser)
    add("--gradescope", action="store_true", help="also write a Gradescope autograder")
    add("--nbgrader", action="store_true", help="also write a source notebook for nbgrader")
    add("--force", action="store_true", help="replace the assignment in DIR, keeping its seed")


def with_limits(assignment: Assignment, args: argparse.Namespace) -> Assignment:
    return dataclasses.replace(
        assignment,
        time_limit=args.time_limit or assignment.time_limit,
        memory_limit=args.memory_limit or assignment.memory_limit,
    )


def _points(text: str) -> tuple[str, float]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("name the exercise too, as in relu6=5")
    return name.strip(), arguments.number(value, 0)


def run(args: argparse.Namespace) -> None:
    out, name = args.out, args.out.resolve().name
    student, instructor = out / "student" / f"{name}.ipynb", out / "instructor"
    if not args.force and any(
        path.exists() for path in (student, instructor / "solution.ipynb", out / stored.RECORD)
    ):
        raise ClassroomError(f"{out} already holds an assignment; choose another --out, or pass --force")
    assignment = with_limits(stored.choose(name, args.title or name, args.sets, dict(args.points)), args)
    if secret := stored.secret_in(out):
        assignment = dataclasses.replace(assignment, secret=secret)
    assignment = stored.proven(assignment, may_redraw=not secret)

    written = {
        student: handout.notebook(assignment, solved=False),
        instructor / "solution.ipynb": handout.notebook(assignment, solved=True),
    }
    # An export that is already there would otherwise go on grading the old assignment.
    if (path := instructor / "gradescope.zip").exists() or args.gradescope:
        written[path] = gradescope.autograder(assignment)
    if (path := instructor / "nbgrader" / f"{name}.ipynb").exists() or args.nbgrader:
        written[path] = nbgrader_source.notebook(assignment)
    for path, contents in written.items():
        files.write(path, contents)
    stored.save(assignment, out)

    width = max(map(len, assignment.points))
    for exercise_id, points in [*assignment.points.items(), ("in all", assignment.max_score)]:
        print(f"  {exercise_id:{width}}  {points:4g}")
    print("\nEvery solution passes, and every starter fails.")
    for exercise_id, seconds in stored.slow_solutions(assignment).items():
        print(f"The solution of {exercise_id} takes {seconds:.1f} s, so grade with a higher --time-limit.")
    print(f"Hand out      {student}\nKeep private  {instructor}")
    for path in list(written)[2:]:
        print(f"Exported      {path}")
