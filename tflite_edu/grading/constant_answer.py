"""Find out whether an exercise's inputs are so alike that an answer may ignore them."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.grading import calling, functions, outcomes, plain, runner
from tflite_edu.grading.backends import ENGINE
from tflite_edu.grading.format import Exercise, FunctionExercise

WARNING = "an answer that ignores its arguments and returns a constant passes"
ADVICE = "draw inputs from `rng` that give different results, or make `accept` or `tolerance` stricter"


def passes(exercise: Exercise, seeds: Sequence[int]) -> bool:
    """Whether what the solution gives on one case passes on all. The exercise must be sound."""
    if not isinstance(exercise, FunctionExercise):
        return False
    task = runner.task_for(exercise, seeds)
    cases = [plain.decode(case) for case in task["cases"] or ()]
    if not any(cases):  # With no inputs, the result is meant to be constant.
        return False
    key = functions.key_for(exercise, task, ENGINE)
    fed = {name: value for name, value in cases[0].items() if name not in exercise.parameters}
    results = {repr(plain.encode(each.result)): each.result for each in key.expected if not each.error}
    attempts = (runner.run(task, _answer(exercise.name, result, fed)) for result in results.values())
    return any(key.passes([outcomes.read(data) for data in each["outcomes"]]) for each in attempts)


def _answer(name: str, result: object, fed: runner.Data) -> runner.Namespace:
    """A notebook whose answer returns `result`. It makes the placeholders in `fed`, and does not use them."""
    namespace: runner.Namespace = {}

    def rebuilt(leaf: object) -> object:
        if isinstance(leaf, plain.PlainArray) and leaf.is_tensor:
            return calling.as_tensor(namespace["tf"], leaf)
        return plain.to_numpy(leaf)

    def constant(*_: object) -> object:
        tf = namespace["tf"]
        for placeholder, value in fed.items():
            array: Any = value if isinstance(value, plain.PlainArray) else plain.array(value)
            tf.placeholder(tf.as_dtype(array.dtype), name=placeholder)
        return plain.map_leaves(rebuilt, result)

    namespace[name] = constant
    return namespace
