"""Replace a chapter's `<!-- exercises: NAME -->` lines with prompts, starter cells and check cells."""

import re
from collections.abc import Iterator

from tflite_edu.common.words import counted, sentences
from tflite_edu.grading import catalog, partial_credit, source
from tflite_edu.grading.format import Exercise, ExerciseError, FunctionExercise, Predict, spelt
from tflite_edu.locale import N_, tr

KINDS = {
    "write": N_("Write a function"),
    "repair": N_("Repair"),
    "graph": N_("Build a graph"),
    "rebuild": N_("Rebuild an op"),
    "predict": N_("Predict"),
    "explain": N_("Explain in words"),
}
_QUESTIONS = {
    "shape": N_("what shape?"),
    "dtype": N_("what dtype?"),
    "value": N_("what value?"),
    "error": N_("which error, if any?"),
}
_SPELLINGS = {
    "shape": N_("a shape as a list, such as `[4, 7]`"),
    "dtype": N_('a dtype as `tf.int8` or `"int8"`'),
    "value": N_("a value as a Python number, string or list"),
    "error": N_('an error by its name, such as `"KeyError"`, or `"no error"`'),
}


def expand(markdown_text: str) -> str:
    """The chapter with its exercises in place. A marker inside a code block is left as it is."""
    lines = []
    fence, level = "", 1
    for line in markdown_text.split("\n"):
        text = line.strip()
        if fence:
            if text.startswith(fence) and not text.strip(fence[0]):
                fence = ""
        elif opening := re.match(r"`{3,}(?!.*`)|~{3,}", text):
            fence = opening[0]
        elif heading := re.match(r"(#+) ", line):
            level = len(heading[1])
        elif marker := catalog.MARKER.fullmatch(text):
            exercises = catalog.select(marker[1].split())
            line = "\n\n".join(_section(exercise, min(level + 1, 6)) for exercise in exercises) + "\n"
        lines.append(line)
    return "\n".join(lines)


def prompt(exercise: Exercise) -> str:
    """Everything that the learner needs to read, as MyST, without a heading."""
    facts = [tr(KINDS[exercise.kind]), tr(exercise.difficulty), counted(exercise.points or 0, "point")]
    if len(exercise.releases) == 1:
        facts.append(f"TensorFlow {min(exercise.releases)}")
    parts = [f"*{' · '.join(facts)}*", exercise.translated(exercise.prompt)]
    if isinstance(exercise, Predict):
        parts += [*_questions(exercise), _how_to_answer(exercise)]
    elif isinstance(exercise, FunctionExercise):
        parts += _terms(exercise)
    return "\n\n".join(parts)


def wording(exercise: Predict, name: str) -> tuple[str, str]:
    """What follows a question's label, and its code."""
    asked = exercise.questions[name]
    what, code = tr(_QUESTIONS[asked.asks]), source.body(asked.function)
    if len(exercise.releases) > 1:
        return tr(" in {}: {}", exercise.release_of(asked), what), code
    return tr(": {}", what, context="after a label"), code


def _terms(exercise: FunctionExercise) -> Iterator[str]:
    if exercise.forbid:
        names = tr(", ", context="list").join(f"`{name}`" for name in spelt(exercise.forbid))
        yield tr("Not allowed: {}.", names)
    if exercise.require:
        yield tr("Must use: {}.", tr(" or ").join(f"`{name}`" for name in spelt(exercise.require)))
    if exercise.groups:
        yield partial_credit.offer(exercise)


def _questions(exercise: Predict) -> list[str]:
    if exercise.pick:
        return [tr("Each student has other questions. Run the next cell to see yours.")]
    parts = []
    for name in exercise.questions:
        asks_what, code = wording(exercise, name)
        parts += [f"**`{name}`**{asks_what}", f"```python\n{code}\n```"]
    return parts


def _how_to_answer(exercise: Predict) -> str:
    asks = dict.fromkeys(asked.asks for asked in exercise.questions.values())
    advice = [tr("Write {}.", tr("; ").join(tr(_SPELLINGS[what]) for what in asks), context="an answer")]
    if "shape" in asks and any(not release.startswith("2") for release in exercise.releases):
        advice.append(
            tr(
                "In a graph, give the static shape: `None` for an unknown size, "
                '`"unknown"` for an unknown rank.'
            )
        )
    if set(asks) != {"error"}:
        advice.append(tr('If the code fails before it has a result, write `"error"`.'))
    return sentences(*advice)


def _section(exercise: Exercise, level: int) -> str:
    if exercise.needs_a_grader:
        raise ExerciseError(f"{exercise.id} cannot check itself in a chapter; hand it out with `assign`")
    check = f'from tflite_edu.grading import check, hint, show_solution\n\ncheck("{exercise.id}")'
    cells = [
        f"+++\n\n{'#' * level} {exercise.translated(exercise.title)}\n\n{prompt(exercise)}",
        _cell(exercise.starter_text, "answer", exercise),
        _cell(check, "check", exercise),
    ]
    return "\n\n".join(cells)


def _cell(code: str, tag: str, exercise: Exercise) -> str:
    return f"```{{code-cell}} ipython3\n---\ntags: [{tag}]\nexercise: {exercise.id}\n---\n{code}\n```"
