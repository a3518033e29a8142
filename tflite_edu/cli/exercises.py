"""`tflite-edu exercises`: list exercises, or prove that they are sound."""

import argparse
import itertools
import json

from tflite_edu.common.words import counted
from tflite_edu.grading import catalog, verify
from tflite_edu.grading.format import Exercise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sets", nargs="*", metavar="SET", help="a set, an id or a .py file (default: all sets)"
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--json", action="store_true", help="print one array, with an object for each exercise"
    )
    action.add_argument(
        "--verify", action="store_true", help="prove that solutions pass, and that starters and mistakes fail"
    )


def run(args: argparse.Namespace) -> int:
    exercises = catalog.select(args.sets or [group.name for group in catalog.course()])
    if args.verify:
        return _verify(exercises)
    if args.json:
        print(json.dumps([_facts(exercise) for exercise in exercises], indent=2))
        return 0

    width = max(len(exercise.id) for exercise in exercises)
    print(f"{'ID':{width}}  KIND     LEVEL   POINTS  RELEASE  TITLE")
    for _, group in itertools.groupby(exercises, lambda exercise: exercise.set_name):
        for each in group:
            print(
                f"{each.id:{width}}  {each.kind:7}  {each.difficulty:6}  {each.points:6g}  {each.release:7}  "
                + each.title
            )
        print()
    print(counted(len(exercises), "exercise"))
    return 0


def _facts(exercise: Exercise) -> dict[str, object]:
    return {
        "id": exercise.id,
        "set": exercise.set_name,
        "name": exercise.name,
        "title": exercise.title,
        "kind": exercise.kind,
        "difficulty": exercise.difficulty,
        "points": exercise.points,
        "release": exercise.release,
        "engine_only": not exercise.transfers,
        "prompt": exercise.prompt,
        "starter": exercise.starter_text,
    }


def _verify(exercises: list[Exercise]) -> int:
    unsound = 0
    for exercise in exercises:
        problems = verify.problems(exercise)
        unsound += bool(problems)
        print(f"{'FAILED' if problems else 'ok':6}  {exercise.id}")
        for problem in problems:
            print(f"        {problem}")
    print(f"\n{len(exercises) - unsound} of {len(exercises)} sound")
    return 1 if unsound else 0
