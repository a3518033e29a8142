"""The part of its points that a wrong function earns, where the author has asked for that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tflite_edu.grading.format import FunctionExercise


@dataclass(frozen=True)
class Credit:
    share: float = 0
    reason: str = ""  # In the author's words and ours alone, so it says nothing of a secret input.


def for_groups(weights: Mapping[str, float], passed: Sequence[str]) -> Credit:
    share = sum(weights[name] for name in passed) / sum(weights.values())
    return Credit(share, f"It is right on every input of: {', '.join(passed)}.") if share else Credit()


def for_mistake(share: float) -> Credit:
    return Credit(share, "It gives the results of a known mistake that earns a part of the points.")


def offer(exercise: FunctionExercise) -> str:
    """What the prompt says of the groups. Naming the mistakes would give hints."""
    total = sum(exercise.groups.values())
    parts = [f"{name} ({weight / total:.0%})" for name, weight in exercise.groups.items() if weight]
    return f"Each kind of input earns a part of the points: {', '.join(parts)}." if parts else ""
