"""A drill's question: code that a skill writes from a seed, and that the engine runs to find the answer."""

import functools
import operator
import random
from dataclasses import dataclass

from markupsafe import Markup

from tflite_edu import locale
from tflite_edu.course.mastery import LEVELS
from tflite_edu.locale import tr
from tflite_edu.practice.drills import DRILLS
from tflite_edu.practice.drills.drafts import Draft, Execution, engine
from tflite_edu.practice.judging import Ask, error_text, subject, truth_of
from tflite_edu.practice.reading import ERROR
from tflite_edu.widgets.markup import join

SKILLS = tuple(DRILLS)


@dataclass(frozen=True)
class DrillQuestion:
    skill: str
    seed: int
    level: int
    code: str  # It uses `tf`, and perhaps `np`, and sets `result`.
    kind: str  # What is asked of `result`: its "shape", "dtype" or "value".
    answer: str  # As a learner would type it, or "an error" in every language.
    error: str  # The class and the message of that error.

    @property
    def prompt(self) -> str:
        return subject(self.kind, "result")

    def is_right(self, typed: str) -> bool:
        """Raises UnreadableAnswer for text that is no answer of this kind."""
        return as_ask(self).judge(typed).right


def question(skill: str, seed: int) -> DrillQuestion:
    """The same skill and seed always give the same question. Its level is `seed % 3 + 1`."""
    if not isinstance(skill, str) or skill not in DRILLS:
        raise ValueError(tr("there is no skill {!r}. The skills are: {}", skill, ", ".join(SKILLS)))
    if isinstance(seed, bool) or not hasattr(seed, "__index__") or seed < 0:
        raise ValueError(tr("a seed is a whole number, 0 or more, not {!r}", seed))
    return _question(skill, operator.index(seed), locale.language())


def fresh_seed(level: int) -> int:
    return random.SystemRandom().randrange(300_000) * LEVELS + level - 1


def as_ask(asked: DrillQuestion) -> Ask:
    return Ask(asked.kind, asked.prompt, asked.answer, asked.error)


def worked_picture(asked: DrillQuestion) -> Markup:
    draft = _draft(asked.skill, asked.seed)
    with engine():
        return join(draft.work(Execution(draft.code)))


def _draft(skill: str, seed: int) -> Draft:
    return DRILLS[skill].write(random.Random(f"{skill} {seed}"), seed % LEVELS + 1)


@functools.lru_cache(maxsize=32)
def _question(skill: str, seed: int, language: str) -> DrillQuestion:
    """`language` is only for the cache: the engine explains an error in the current one."""
    draft = _draft(skill, seed)
    run = Execution(draft.code)
    answer, error = (ERROR, error_text(run.error)) if run.error else (truth_of(draft.kind, run.result), "")
    return DrillQuestion(skill, seed, seed % LEVELS + 1, draft.code, draft.kind, answer, error)
