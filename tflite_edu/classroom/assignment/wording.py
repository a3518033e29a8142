"""How an exercise reads in a handout. A student's may be from before the assignment's language changed."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tflite_edu import locale
from tflite_edu.course import plain_markdown
from tflite_edu.grading import chapters, selfcheck
from tflite_edu.grading.format import Exercise, Explain, Predict
from tflite_edu.locale import N_, tr

# A drill's file is English, so that it stays the same file when the language changes.
DRILL_SET = "drill_"
DRILL_TITLE = "Drill: "
DRILL_PROMPT = N_(
    "Say what each piece of code gives in its last line. In a shape, a size that is not known is `None`."
)
_PLACEHOLDER, _KEEP_THE_ID = N_("Write your answer here."), N_("Leave this line as it is.")


@dataclass(frozen=True)
class Wording:
    title: str
    prompt: str  # Without the line of facts.
    starter: str
    pool: dict[str, list[str]]  # The questions from which each student gets some.


Wordings = Mapping[str, Mapping[str, Wording]]  # By exercise id and language.


def title(exercise: Exercise) -> str:
    if _is_drill(exercise):
        return tr("Drill: {}", tr(exercise.title.removeprefix(DRILL_TITLE)))
    return exercise.translated(exercise.title)


def question(number: int, exercise: Exercise) -> str:
    """As Markdown, with its heading."""
    shown = copy.copy(exercise)
    if _is_drill(exercise):
        shown.prompt = tr(exercise.prompt)
    return f"## {number}. {title(exercise)}\n\n{plain_markdown.convert(chapters.prompt(shown))}"


def starter(exercise: Exercise) -> str:
    """Its code is the same in every language."""
    ours = _PLACEHOLDER if isinstance(exercise, Explain) else _KEEP_THE_ID
    return exercise.starter_text.replace(ours, tr(ours))


def in_every_language(exercises: Sequence[Exercise]) -> Wordings:
    """It changes the language for a moment, so no other thread may be running.

    Only written questions and drills are known by their words. Without those, no catalogue is read.
    """
    if not any(each.needs_a_grader for each in exercises):
        return {}
    return {each.id: {code: _wording(each, code) for code in locale.LANGUAGES} for each in exercises}


def _wording(exercise: Exercise, language: str) -> Wording:
    with locale.using(language):
        prompt = plain_markdown.convert(exercise.translated(exercise.prompt))
        pool = selfcheck.pool(exercise) if isinstance(exercise, Predict) else {}
        return Wording(title(exercise), prompt, starter(exercise), pool)


def _is_drill(exercise: Exercise) -> bool:
    return exercise.set_name.startswith(DRILL_SET) and exercise.title.startswith(DRILL_TITLE)
