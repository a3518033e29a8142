"""Find a known wrong answer that does what a learner's answer does, on every input."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from tflite_edu.grading.compare import Rules, difference
from tflite_edu.grading.outcomes import Outcome
from tflite_edu.grading.reasons import lookalikes
from tflite_edu.grading.reasons.wording import EXPLANATIONS
from tflite_edu.grading.verdict import Breach, Comparison, Misconception


@dataclass(frozen=True)
class KnownMistakes:
    listed: Callable[[], Iterable[tuple[Misconception, str]]]  # Each with the text of its code.
    outcomes_of: Callable[[str], list[Outcome]]  # Of a text. They are cached.
    run_again: Callable[[str], list[Outcome]]
    compare: Callable[[list[Outcome]], list[Comparison]]
    breach_of: Callable[[list[Outcome]], Breach | None]
    rules: Rules

    def lookalike(self, comparisons: list[Comparison], breach: Breach | None) -> Misconception | None:
        actual, guess = [each.actual for each in comparisons], None
        for found, text in self.listed():
            if not self.has_results_of(text, comparisons, breach):
                continue
            theirs = self.outcomes_of(text)
            if lookalikes.is_contradicted(actual, theirs):
                continue
            if found.name in EXPLANATIONS:  # A slip made in the solution. An error proves too little of it.
                guess = guess or (None if all(each.error for each in actual) else found)
            elif lookalikes.is_confirmed(actual, theirs, [each.expected for each in comparisons]):
                return replace(found, final=not _never_varies(theirs, self.rules))
            else:
                guess = guess or replace(found, is_a_guess=True)
        return guess

    def has_results_of(self, text: str, comparisons: list[Comparison], breach: Breach | None) -> bool:
        return self._behaves_like(comparisons, text) and self.breach_of(self.outcomes_of(text)) == breach

    def _behaves_like(self, comparisons: list[Comparison], text: str) -> bool:
        theirs = self.outcomes_of(text)
        exact = Rules(self.rules.tolerance, self.rules.static_shape)
        if all(_alike(outcome, comparison.actual, exact) for outcome, comparison in zip(theirs, comparisons)):
            return True
        if self.rules.values:
            return False
        # If its values are random, it is known by what `accept` says of them.
        return all(
            _alike(one.actual, other.actual, self.rules) and _complaint(one) == _complaint(other)
            for one, other in zip(self.compare(theirs), comparisons)
        ) and not all(_alike(*pair, exact) for pair in zip(theirs, self.run_again(text)))


def _never_varies(results: list[Outcome], rules: Rules) -> bool:
    """Many slips give one result, such as 0, for every input. So a repair would say more."""
    return len(results) > 1 and all(not each.error and _alike(results[0], each, rules) for each in results)


def _alike(first: Outcome, second: Outcome, rules: Rules) -> bool:
    if first.error or second.error:
        return bool(first.error and second.error and first.error.gist == second.error.gist)
    return not difference(first.result, second.result, rules)


def _complaint(comparison: Comparison) -> str | None:
    return comparison.difference.text if comparison.difference else None
