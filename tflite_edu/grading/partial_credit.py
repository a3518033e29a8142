"""The part of its points that a wrong function earns, where the author has asked for that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tflite_edu.grading.format import FunctionExercise
from tflite_edu.locale import tr


@dataclass(frozen=True)
class Credit:
    share: float = 0
    reason: str = ""  # In the author's words and ours alone, so it says nothing of a secret input.


def for_groups(weights: Mapping[str, float], passed: Sequence[str]) -> Credit:
    share = sum(weights[name] for name in passed) / sum(weights.values())
    reason = tr("It is right on every input of: {}.", tr(", ", context="list").join(passed))
    return Credit(share, reason) if share else Credit()


def for_mistake(share: float) -> Credit:
    return Credit(share, tr("It gives the results of a known mistake that earns a part of the points."))


def offer(exercise: FunctionExercise) -> str:
    """What the prompt says of the groups. Naming the mistakes would give hints."""
    total = sum(exercise.groups.values())
    shares = {name: f"{weight / total:.0%}" for name, weight in exercise.groups.items() if weight}
    parts = [tr("{} ({})", name, share, context="share") for name, share in shares.items()]
    return tr("Each kind of input earns a part of the points: {}.", tr(", ", context="list").join(parts))
