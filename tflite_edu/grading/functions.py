"""Judge an answer that is a function, by what the solution and the known mistakes do with the same inputs."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tflite_edu.grading import outcome_cache, outcomes, partial_credit, plain, runner
from tflite_edu.grading.backends import Backend
from tflite_edu.grading.compare import Difference, Rules, difference
from tflite_edu.grading.format import LATEST, ExerciseError, FunctionExercise, Rebuild, spelt
from tflite_edu.grading.outcomes import Outcome
from tflite_edu.grading.partial_credit import Credit
from tflite_edu.grading.reasons import ranking, shapes
from tflite_edu.grading.reasons.known_mistakes import KnownMistakes
from tflite_edu.grading.reasons.mutants import mutants
from tflite_edu.grading.reasons.wording import general
from tflite_edu.grading.verdict import Breach, Comparison, Evidence, Misconception, Verdict
from tflite_edu.locale import tr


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
    def texts() -> tuple[dict[str, str], list[tuple[str, str]]]:
        known = {name: exercise.text_of(mistake.function) for name, mistake in exercise.mistakes.items()}
        return known, [] if exercise.accept else list(mutants(solution))  # Only their values show these.

    def wrong_answers() -> Iterator[tuple[Misconception, str]]:
        known, slips = texts()
        for name, text in known.items():
            yield Misconception(name, exercise.translated(exercise.mistakes[name].explanation)), text
        yield from ((general(name), text) for name, text in slips)

    key = FunctionKey(Terms.of(exercise), task, run, solution, wrong_answers)
    for outcome in key.expected:
        if (error := outcome.error) and not set(error.classes) & set(exercise.raises):
            raise ExerciseError(f"{exercise.id}: its solution raises {error.name}: {error.message}")
    return key


def first_sentence_and_rest(text: str) -> tuple[str, str]:
    first, *rest = re.split(r"(?<=\.) |(?<=。)", text, maxsplit=1)
    return first, "".join(rest)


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
        self._terms, self._rules = terms, terms.rules
        self._cases = [plain.decode(case) for case in task["cases"] or ()]
        self._has_unknown_sizes = terms.release != LATEST or bool(task.get("placeholders"))
        outcomes_of = outcome_cache.cached(task, run)
        self._starter = runner.run_text({**task, "cases": []}, terms.starter_text)["fingerprint"]
        self.solution_text = solution_text
        self.expected = outcomes_of(solution_text)
        self._known = KnownMistakes(
            wrong_answers, outcomes_of, run, self._comparisons, self._breach, terms.rules
        )

    def passes(self, actual: list[Outcome]) -> bool:
        """Quicker than `verdict`, which also looks for the cause of a failure."""
        return not any(each.difference for each in self._comparisons(actual)) and not self._breach(actual)

    def fits(self, case: int, actual: Outcome) -> bool:
        return not self._difference(self._cases[case], self.expected[case], actual)

    def credit(self, actual: list[Outcome], exercise: FunctionExercise, groups: Sequence[str]) -> Credit:
        """The most that a wrong answer earns. `groups` names the group of each case."""
        comparisons, breach = self._comparisons(actual), self._breach(actual)
        credits = [
            partial_credit.for_mistake(known.credit)
            for known in exercise.mistakes.values()
            if known.credit
            and self._known.has_results_of(exercise.text_of(known.function), comparisons, breach)
        ]
        if exercise.groups and not breach and not (self._terms.through_ops and self._bypasses_ops(actual)):
            failed = {
                group
                for group, each in zip(groups, comparisons)
                if each.difference or self._fault_of_method([each])
            }
            passed = [name for name in exercise.groups if name not in failed]
            credits.append(partial_credit.for_groups(exercise.groups, passed))
        return max(credits, key=lambda credit: credit.share, default=Credit())

    def verdict(self, actual: list[Outcome], fingerprint: object) -> Verdict:
        comparisons = self._comparisons(actual)
        failure = next((comparison for comparison in comparisons if comparison.difference), None)
        breach = self._breach(actual)
        if not failure and not breach:
            predicts = any("predict" in (each.used or ()) for each in actual)  # Keras gives NumPy's arrays.
            note = general("numpy-for-tensors") if self._bypasses_ops(actual) and not predicts else None
            if not self._cases[0]:
                return Verdict("passed", tr("Your answer gives the right result."), note)
            return Verdict(
                "passed", tr("Your answer gives the right result on all {} inputs.", len(comparisons)), note
            )

        name = self._terms.name
        empty = all(not outcome.error and outcome.result in (None, plain.BLANK) for outcome in actual)
        empty = empty and not any(outcome.broken_path for outcome in actual)  # A gradient may be None.
        evidence = None
        if failure:
            tolerance, one_of_many = self._rules.tolerance, not self._rules.values
            steps = shapes.until_the_first_surprise(failure)
            evidence = Evidence(
                failure.inputs, failure.expected, failure.actual, tolerance, one_of_many, steps
            )
        if fingerprint == self._starter:
            summary = tr("`{}` is still the starter. Edit it, run its cell, and check again.", name)
            return Verdict("starter", summary, evidence=None if empty else evidence)
        if empty:
            return Verdict("nothing", tr("`{}` returns nothing. End it with `return` and your result.", name))

        reason = self._known.lookalike(comparisons, breach)
        if breach and not (failure and failure.actual.error):
            return self._verdict_on_breach(breach, reason, actual)
        assert failure is not None and failure.difference is not None
        summary, remark = failure.difference.text, None
        if not self._rules.values:  # After its first sentence, what `accept` says is a reason.
            summary, rest = first_sentence_and_rest(summary)
            remark = general("unaccepted", rest) if rest else None
        reason = ranking.best(comparisons, reason or remark, self._rules, self._has_unknown_sizes)
        return Verdict("raised" if failure.actual.error else "wrong", summary, reason, evidence)

    def _verdict_on_breach(
        self, breach: Breach, reason: Misconception | None, actual: list[Outcome]
    ) -> Verdict:
        if breach.is_of_method:
            summary = tr("The result is right, but not the way in which you reach it.")
            reason = reason if reason and reason.final else general("wrong-method", breach.text)
            return Verdict("wrong", summary, reason)
        if not reason and self._bypasses_ops(actual):
            reason = general("numpy-for-tensors")
        steps = (step for outcome in actual for step in outcome.conduct.steps)
        line = next((step.line for step in steps if {step.type, step.called} & set(self._terms.forbid)), "")
        return Verdict("wrong", breach.text, reason or (general("forbidden-op", line) if line else None))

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
            return Difference("error", tr("This input should raise `{}`.", expected.error.name))
        if actual.error:
            return Difference("error", tr("Your answer raised `{}`.", actual.error.name))
        found = difference(expected.result, actual.result, self._rules)
        if found or self._terms.accept is None:
            return found
        try:
            problem = self._terms.accept(plain.to_numpy(actual.result), **plain.to_numpy(case))
        except (ArithmeticError, LookupError, TypeError, ValueError):  # Such as a solver that meets NaN.
            problem = tr("Your result does not have the form that the prompt asks for.")
        return Difference("value", problem) if problem else None

    def _breach(self, actual: list[Outcome]) -> Breach | None:
        if self.expected[0].used is None:
            return None
        terms = self._terms
        used = set().union(*(outcome.used or () for outcome in actual))
        if shortcuts := [name for name in terms.forbid if name in used]:
            return Breach(tr("Your answer uses `{}`, which this exercise does not allow.", shortcuts[0]))
        if terms.require and not used & set(terms.require):
            names = tr(" or ").join(f"`{name}`" for name in spelt(terms.require))
            return Breach(tr("This exercise asks you to use {}.", names))
        bypassed = terms.through_ops and self._bypasses_ops(actual)
        if not bypassed and terms.method is None:
            return None
        comparisons = self._comparisons(actual)
        if any(each.difference for each in comparisons):
            return None
        if bypassed:
            return Breach(
                tr("The values are right, but they have to come from the input through TensorFlow's ops.")
            )
        fault = self._fault_of_method(comparisons)
        return Breach(fault, is_of_method=True) if fault else None

    def _fault_of_method(self, comparisons: list[Comparison]) -> str | None:
        if (method := self._terms.method) is None:
            return None
        finished = [(each.inputs, each.actual.conduct) for each in comparisons if not each.actual.error]
        try:
            return next(filter(None, (method(did, **plain.to_numpy(case)) for case, did in finished)), None)
        except (ArithmeticError, LookupError, TypeError, ValueError):  # Such as a variable that is not there.
            return tr("It does not work in the way that the prompt asks for.")

    def _bypasses_ops(self, actual: list[Outcome]) -> bool:
        """Whether the main input never reaches the result through ops, although it does in the solution."""
        pairs = [(wanted.sources[0], given) for wanted, given in zip(self.expected, actual) if wanted.sources]
        return bool(pairs) and not any(name in given.sources for name, given in pairs)
