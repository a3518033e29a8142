"""Replace a chapter's `<!-- exercises: NAME -->` lines with prompts, starter cells and check cells."""

import re

from tflite_edu.common.words import counted
from tflite_edu.grading import catalog, partial_credit, source
from tflite_edu.grading.format import Exercise, ExerciseError, FunctionExercise, Predict, spelt

KINDS = {
    "write": "Write a function",
    "repair": "Repair",
    "graph": "Build a graph",
    "rebuild": "Rebuild an op",
    "predict": "Predict",
    "explain": "Explain in words",
}
_QUESTIONS = {
    "shape": "what shape?",
    "dtype": "what dtype?",
    "value": "what value?",
    "error": "which error, if any?",
}
_SPELLINGS = {
    "shape": "a shape as a list, such as `[4, 7]`",
    "dtype": 'a dtype as `tf.int8` or `"int8"`',
    "value": "a value as a Python number, string or list",
    "error": 'an error by its name, such as `"KeyError"`, or `"no error"`',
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
    facts = [
        KINDS[exercise.kind],
        exercise.difficulty,
        counted(exercise.points or 0, "point"),
    ]
    if len(exercise.releases) == 1:
        facts.append(f"TensorFlow {min(exercise.releases)}")
    parts = [f"*{' · '.join(facts)}*", exercise.prompt]
    if isinstance(exercise, Predict):
        parts += _questions(exercise)
    elif isinstance(exercise, FunctionExercise) and exercise.forbid:
        parts.append("Not allowed: " + ", ".join(f"`{name}`" for name in spelt(exercise.forbid)) + ".")
    if isinstance(exercise, FunctionExercise) and exercise.require:
        parts.append("Must use: " + " or ".join(f"`{name}`" for name in spelt(exercise.require)) + ".")
    if isinstance(exercise, FunctionExercise) and exercise.groups:
        parts.append(partial_credit.offer(exercise))
    return "\n\n".join(parts)


def wording(exercise: Predict, name: str) -> tuple[str, str]:
    """What follows a question's label, and its code."""
    asked = exercise.questions[name]
    release = f" in {exercise.release_of(asked)}" if len(exercise.releases) > 1 else ""
    return f"{release}: {_QUESTIONS[asked.asks]}", source.body(asked.function)


def _questions(exercise: Predict) -> list[str]:
    parts = []
    if exercise.pick:
        parts.append("Each student has other questions. Run the next cell to see yours.")
    else:
        for name in exercise.questions:
            asks_what, code = wording(exercise, name)
            parts += [f"**`{name}`**{asks_what}", f"```python\n{code}\n```"]

    asks = dict.fromkeys(asked.asks for asked in exercise.questions.values())
    advice = "Write " + "; ".join(_SPELLINGS[what] for what in asks) + "."
    if "shape" in asks and any(not release.startswith("2") for release in exercise.releases):
        advice += (
            ' In a graph, give the static shape: `None` for an unknown size, `"unknown"` for an unknown rank.'
        )
    if set(asks) != {"error"}:
        advice += ' If the code fails before it has a result, write `"error"`.'
    return [*parts, advice]


def _section(exercise: Exercise, level: int) -> str:
    if exercise.needs_a_grader:
        raise ExerciseError(f"{exercise.id} cannot check itself in a chapter; hand it out with `assign`")
    check = f'from tflite_edu.grading import check, hint, show_solution\n\ncheck("{exercise.id}")'
    cells = [
        f"+++\n\n{'#' * level} {exercise.title}\n\n{prompt(exercise)}",
        _cell(exercise.starter_text, "answer", exercise),
        _cell(check, "check", exercise),
    ]
    return "\n\n".join(cells)


def _cell(code: str, tag: str, exercise: Exercise) -> str:
    return f"```{{code-cell}} ipython3\n---\ntags: [{tag}]\nexercise: {exercise.id}\n---\n{code}\n```"
