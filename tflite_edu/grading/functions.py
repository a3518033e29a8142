"""Judge an answer that is a function, by what the solution and the known mistakes do with the same inputs."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tflite_edu.grading import diagnose, outcome_cache, outcomes, plain, runner
from tflite_edu.grading.backends import Backend
from tflite_edu.grading.compare import Difference, Rules, difference
from tflite_edu.grading.diagnose import Comparison
from tflite_edu.grading.format import LATEST, ExerciseError, FunctionExercise, Rebuild
from tflite_edu.grading.mutants import mutants
from tflite_edu.grading.outcomes import Outcome
from tflite_edu.grading.verdict import Evidence, Misconception, Status, Verdict


@dataclass(frozen=True)
class Terms:
    """What judging a function needs to know of its exercise, other than what the solution does.

    An assignment's notebook carries these in place of the exercise, which would give the solution away.
    """

    name: str
    release: str
    starter_text: str
    rules: Rules
    raises: Sequence[str]
    forbid: Sequence[str]
    require: Sequence[str]
    through_ops: bool
    accept: Callable[..., str | None] | None = None
    method: Callable[..., str | None] | None = None

    @classmethod
    def of(cls, exercise: FunctionExercise) -> "Terms":
        return cls(
            exercise.name,
            exercise.release,
            exercise.starter_text,
            Rules(exercise.tolerance, exercise.static_shape, values=exercise.accept is None),
            exercise.raises,
            exercise.forbid,
            exercise.require,
            isinstance(exercise, Rebuild),
            exercise.accept,
            exercise.method,
        )


def key_for(exercise: FunctionExercise, task: runner.Task, backend: Backend) -> "FunctionKey":
    def run(text: str) -> list[Outcome]:
        return [outcomes.read(data) for data in runner.run_text(task, text, backend)["outcomes"]]

    solution = exercise.text_of(exercise.solution)

    @functools.cache
    def wrong_answers() -> list[tuple[Misconception, str]]:
        known = [
            (Misconception(name, mistake.explanation), exercise.text_of(mistake.function))
            for name, mistake in exercise.mistakes.items()
        ]
        return known + [(diagnose.general(name), text) for name, text in mutants(solution)]

    key = FunctionKey(Terms.of(exercise), task, run, solution, wrong_answers)
    for outcome in key.expected:
        if (error := outcome.error) and not set(error.classes) & set(exercise.raises):
            raise ExerciseError(f"{exercise.id}: its solution raises {error.name}: {error.message}")
    return key


class FunctionKey:
    """Compares outcomes with the solution's. `run` gives those of the solution or of a wrong answer."""

    def __init__(
        self,
        terms: Terms,
        task: runner.Task,
        run: Callable[[str], list[Outcome]],
        solution_text: str,
        wrong_answers: Callable[[], Iterable[tuple[Misconception, str]]],
    ) -> None:
        self._terms, self._rules, self._run, self._wrong_answers = terms, terms.rules, run, wrong_answers
        self._cases = [plain.decode(case) for case in task["cases"] or ()]
        self._outcomes_of = outcome_cache.cached(task, run)
        self._starter = runner.run_text({**task, "cases": []}, terms.starter_text)["fingerprint"]
        self.solution_text = solution_text
        self.expected = self._outcomes_of(solution_text)

    def passes(self, actual: list[Outcome]) -> bool:
        """Quicker than `verdict`, which also looks for the cause of a failure."""
        return not any(each.difference for each in self._comparisons(actual)) and not self._breach(actual)

    def verdict(self, actual: list[Outcome], fingerprint: object) -> Verdict:
        comparisons = self._comparisons(actual)
        failure = next((comparison for comparison in comparisons if comparison.difference), None)
        breach = self._breach(actual)
        if not failure and not breach:
            note = diagnose.general("numpy-for-tensors") if self._bypasses_ops(actual) else None
            inputs = f" on all {len(comparisons)} inputs" if self._cases[0] else ""
            return Verdict("passed", f"Your answer gives the right result{inputs}.", note)

        name = self._terms.name
        empty = all(not outcome.error and outcome.result in (None, plain.BLANK) for outcome in actual)
        evidence = None
        if failure:
            tolerance, one_of_many = self._rules.tolerance, not self._rules.values
            evidence = Evidence(failure.inputs, failure.expected, failure.actual, tolerance, one_of_many)
        if fingerprint == self._starter:
            summary = f"`{name}` is still the starter. Edit it, run its cell, and check again."
            return Verdict("starter", summary, evidence=None if empty else evidence)
        if empty:
            return Verdict("nothing", f"`{name}` returns nothing. End it with `return` and your result.")

        misconception = self._lookalike(comparisons, breach)
        if breach and not (failure and failure.actual.error):
            if not misconception and self._bypasses_ops(actual):
                misconception = diagnose.general("numpy-for-tensors")
            return Verdict("wrong", breach, misconception)
        assert failure is not None and failure.difference is not None
        misconception = misconception or diagnose.from_symptoms(comparisons, self._terms.release != LATEST)
        status: Status = "raised" if failure.actual.error else "wrong"
        return Verdict(status, failure.difference.text, misconception, evidence)

    def _comparisons(self, actual: list[Outcome]) -> list[Comparison]:
        return [
            Comparison(case, expected, outcome, self._difference(case, expected, outcome))
            for case, expected, outcome in zip(self._cases, self.expected, actual)
        ]

    def _difference(self, case: dict[str, Any], expected: Outcome, actual: Outcome) -> Difference | None:
        if expected.error:
            wanted = set(expected.error.classes) & set(self._terms.raises)
            if actual.error and wanted & set(actual.error.classes):
                return None
            return Difference("error", f"This input should raise `{expected.error.name}`.")
        if actual.error:
            return Difference("error", f"Your answer raised `{actual.error.name}`.")
        found = difference(expected.result, actual.result, self._rules)
        if found or self._terms.accept is None:
            return found
        try:
            problem = self._terms.accept(plain.to_numpy(actual.result), **plain.to_numpy(case))
        except (ArithmeticError, LookupError, TypeError, ValueError):  # Such as a solver that meets NaN.
            problem = "Your result does not have the form that the prompt asks for."
        return Difference("value", problem) if problem else None

    def _breach(self, actual: list[Outcome]) -> str | None:
        """The rule about ops that the answer broke, if any."""
        if self.expected[0].used is None:
            return None
        terms = self._terms
        used = set().union(*(outcome.used or () for outcome in actual))
        if shortcuts := [name for name in terms.forbid if name in used]:
            return f"Your answer uses `{shortcuts[0]}`, which this exercise does not allow."
        if terms.require and not used & set(terms.require):
            return f"This exercise asks you to use {' or '.join(f'`{name}`' for name in terms.require)}."
        bypassed = terms.through_ops and self._bypasses_ops(actual)
        if not (bypassed or terms.method) or any(each.difference for each in self._comparisons(actual)):
            return None
        if bypassed:
            return "The values are right, but they have to come from the input through TensorFlow's ops."
        return next(filter(None, map(self._wrong_method, self._cases, actual)), None)

    def _wrong_method(self, case: dict[str, Any], actual: Outcome) -> str | None:
        assert self._terms.method is not None
        try:
            return None if actual.error else self._terms.method(actual.conduct, **plain.to_numpy(case))
        except (ArithmeticError, LookupError, TypeError, ValueError):  # Such as a variable that is not there.
            return "The result is right, but it was not reached in the way that the prompt asks for."

    def _bypasses_ops(self, actual: list[Outcome]) -> bool:
        """Whether the main input never reaches the result through ops, although it does in the solution."""
        pairs = [(wanted.sources[0], given) for wanted, given in zip(self.expected, actual) if wanted.sources]
        return bool(pairs) and not any(name in given.sources for name, given in pairs)

    def _lookalike(self, comparisons: list[Comparison], breach: str | None) -> Misconception | None:
        """The first wrong answer that we know of which does what this one does, on every input."""
        for misconception, text in self._wrong_answers():
            if self._behaves_like(comparisons, text) and self._breach(self._outcomes_of(text)) == breach:
                return misconception
        return None

    def _behaves_like(self, comparisons: list[Comparison], text: str) -> bool:
        theirs = self._outcomes_of(text)
        exact = Rules(self._rules.tolerance, self._rules.static_shape)
        if all(_alike(outcome, comparison.actual, exact) for outcome, comparison in zip(theirs, comparisons)):
            return True
        if self._rules.values or all(_alike(*pair, exact) for pair in zip(theirs, self._run(text))):
            return False
        # Its values are random, so it is known by what `accept` says of them.
        return all(
            _alike(one.actual, other.actual, self._rules) and _complaint(one) == _complaint(other)
            for one, other in zip(self._comparisons(theirs), comparisons)
        )


def _alike(first: Outcome, second: Outcome, rules: Rules) -> bool:
    if first.error or second.error:
        return bool(first.error and second.error and first.error.gist == second.error.gist)
    return not difference(first.result, second.result, rules)


def _complaint(comparison: Comparison) -> str | None:
    return comparison.difference.text if comparison.difference else None
