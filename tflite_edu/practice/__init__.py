"""Predictions and drills, which a learner answers, and a review of what is due.

Call `skills`, `drill` or `review` as the last expression of a notebook cell. The names in `__all__` are
public; the modules beside this one are internal. docs/practice.md describes them.
"""

from tflite_edu.practice import boxes as _boxes, sittings as _sittings
from tflite_edu.practice.kernel import ask_first
from tflite_edu.practice.questions import SKILLS, DrillQuestion, question
from tflite_edu.practice.reading import UnreadableAnswer

__all__ = [
    "SKILLS",
    "DrillQuestion",
    "UnreadableAnswer",
    "ask_first",
    "drill",
    "question",
    "review",
    "skills",
]


def skills() -> _boxes.ShownBox:
    """Show your mastery of each skill and what is due, with a way into each drill and the review."""
    return _boxes.show("drills", _sittings.begin("skills"))


def drill(skill: str, seed: int | None = None) -> _boxes.ShownBox:
    """Ask fresh questions on one of `SKILLS`, at your level. A `seed` chooses the first question."""
    first = question(skill, 0 if seed is None else seed)  # Refuses an unknown skill or a bad seed.
    return _boxes.show("drills", _sittings.begin("drill", [skill], None if seed is None else first.seed))


def review() -> _boxes.ShownBox:
    """Ask a few questions on what is due: skills, and predictions that you missed."""
    return _boxes.show("drills", _sittings.begin("review"))
