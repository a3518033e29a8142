"""`tflite-edu exercises`: list exercises, or prove that they are sound."""

import argparse
import itertools
import json

from tflite_edu.common.words import counted
from tflite_edu.course import current_edition
from tflite_edu.grading import catalog, constant_answer, standalone, verify
from tflite_edu.grading.format import Exercise
from tflite_edu.grading.judge import PRACTICE_SEEDS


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
    names = args.sets or _everything()
    if args.verify:
        return _verify(names)
    exercises = catalog.select(names)
    if args.json:
        print(json.dumps([_facts(exercise) for exercise in exercises], indent=2))
        return 0

    width = max((len(exercise.id) for exercise in exercises), default=2)
    print(f"{'ID':{width}}  KIND     LEVEL   POINTS  RELEASE  TITLE")
    for _, group in itertools.groupby(exercises, lambda exercise: exercise.set_name):
        for each in group:
            print(
                f"{each.id:{width}}  {each.kind:7}  {each.difficulty:6}  {each.points:6g}  {each.release:7}  "
                + each.translated(each.title)
            )
        print()
    print(counted(len(exercises), "exercise"))
    return 0


def _everything() -> list[str]:
    if current_edition.folder():  # It may have only a part of a set.
        placed = {exercise.id for chapter in catalog.by_chapter() for exercise in chapter.exercises}
        return [each.id for group in catalog.course() for each in group.exercises if each.id in placed]
    return [group.name for group in catalog.course()]


def _facts(exercise: Exercise) -> dict[str, object]:
    return {
        "id": exercise.id,
        "set": exercise.set_name,
        "name": exercise.name,
        "title": exercise.translated(exercise.title),
        "kind": exercise.kind,
        "difficulty": exercise.difficulty,
        "points": exercise.points,
        "release": exercise.release,
        "engine_only": not exercise.transfers,
        "prompt": exercise.translated(exercise.prompt),
        "starter": exercise.starter_text,
    }


def _verify(names: list[str]) -> int:
    needs = {name: problems for name in dict.fromkeys(names) if (problems := standalone.problems(name))}
    for name, problems in needs.items():
        _report("FAILED", name, problems)

    exercises = catalog.select(name for name in names if name not in needs)
    unsound = warnings = 0
    for exercise in exercises:
        if problems := verify.problems(exercise):
            unsound += 1
            _report("FAILED", exercise.id, problems)
        elif constant_answer.passes(exercise, PRACTICE_SEEDS):
            warnings += 1
            _report("ok", exercise.id, [f"warning: {constant_answer.WARNING}; {constant_answer.ADVICE}"])
        else:
            _report("ok", exercise.id, [])

    totals = [f"{len(exercises) - unsound} of {len(exercises)} sound"] if exercises else []
    if warnings:
        totals.append(counted(warnings, "warning"))
    if needs:
        totals.append(f"{counted(len(needs), 'file')} cannot be used alone")
    print(f"\n{', '.join(totals)}")
    return 1 if unsound or needs else 0


def _report(status: str, subject: str, details: list[str]) -> None:
    print(f"{status:6}  {subject}")
    for detail in details:
        print(f"        {detail}")
