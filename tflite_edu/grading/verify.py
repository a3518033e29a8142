"""Prove that an exercise is sound: its solution passes, and its starter and known mistakes fail."""

from collections.abc import Iterator, Sequence

from tflite_edu.grading import plain, runner, variants
from tflite_edu.grading.backends import ENGINE, Backend
from tflite_edu.grading.format import Exercise, ExerciseError, Explain, FunctionExercise, Predict
from tflite_edu.grading.judge import PRACTICE_SEEDS, Judge
from tflite_edu.grading.predictions import PredictionKey
from tflite_edu.grading.verdict import Verdict

SEEDS = (PRACTICE_SEEDS, (2,), (3,), (4,), (5,))


def problems(
    exercise: Exercise, seeds: Sequence[Sequence[int]] = SEEDS, backend: Backend = ENGINE
) -> list[str]:
    """What is wrong with the exercise, with each group of seeds taken as one check."""
    if isinstance(exercise, Explain):  # Its rubric was checked as it was loaded.
        return []
    found: dict[str, str] = {}
    for group in seeds[:1] if isinstance(exercise, Predict) else seeds:
        try:
            for problem in _problems(exercise, group, backend):
                found.setdefault(problem, f"{problem} (seed {', '.join(map(str, group))})")
        except ExerciseError as error:
            return [str(error).removeprefix(f"{exercise.id}: ")]
        except Exception as error:  # From the author's own code, such as inputs.
            return [f"{type(error).__name__}: {error}"]
    return list(found.values())


def _problems(exercise: Exercise, seeds: Sequence[int], backend: Backend) -> Iterator[str]:
    judge = Judge(exercise, seeds, backend)

    def verdict(text: str) -> Verdict:
        return judge.verdict(runner.run_text(judge.task, text, backend))

    if repr(judge.task) != repr(runner.task_for(exercise, seeds)):
        yield "inputs gives other values each time; draw them from rng alone"
    if not (solved := verdict(judge.solution_text)).passed:
        yield f"the solution fails: {solved.summary}"
    set_up = f"{variants.VARIABLE} = ''\n" if exercise.needs_a_grader else ""
    starter = runner.run_text(judge.task, set_up + exercise.starter_text, backend)
    if judge.verdict(starter).status != "starter":
        yield "the starter passes"

    if isinstance(exercise, FunctionExercise):
        if (credit := judge.verdict(starter | {"fingerprint": ""}).credit).share:
            yield f"the starter earns partial credit after any edit. {credit.reason}"
        for name, known in exercise.mistakes.items():
            result = verdict(exercise.text_of(known.function))
            error = result.evidence.actual.error if result.evidence else None
            if result.passed:
                yield f"the mistake {name} passes"
            elif error and error.name == "NameError":
                yield f"the mistake {name} raises NameError: {error.message}"
            elif not result.misconception or result.misconception.name != name:
                other = result.misconception.name if result.misconception else result.summary
                yield f"the mistake {name} does not get its own explanation, but: {other}"
    elif isinstance(exercise, Predict) and isinstance(judge.key, PredictionKey):
        for name, asked in exercise.questions.items():
            for wrong, explanation in asked.mistakes.items():
                mark, _ = judge.key.mark(name, plain.to_python(plain.decode(plain.encode(wrong))))
                if mark.status == "right":
                    yield f"the mistake {wrong!r} of {name} is the right answer"
                elif mark.comment != exercise.translated(explanation):
                    yield f"the mistake {wrong!r} of {name} does not get its own explanation"
