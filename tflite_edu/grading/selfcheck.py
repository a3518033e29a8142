"""Checks that travel inside a notebook. A student's hold results on public cases, and no solution.

They write nothing to standard error, because nbgrader scores a test cell 0 if anything appears there.
"""

import base64
import dataclasses
import json
import sys
import tempfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tflite_edu.common.files import NewerFormatError
from tflite_edu.common.words import sentences
from tflite_edu.grading import (
    catalog,
    chapters,
    feedback,
    functions,
    judge,
    last_check,
    outcomes,
    panel,
    plain,
    runner,
    streams,
    variants,
)
from tflite_edu.grading.compare import Rules
from tflite_edu.grading.format import Exercise, Explain, FunctionExercise, Predict
from tflite_edu.grading.panel import Block, Panel, Result
from tflite_edu.grading.verdict import Misconception, Verdict
from tflite_edu.locale import N_, tr

VERSION = 3
_LARGEST = 64 * 2**20  # Unpacked. The grader reads these from students' files.
_SOLUTION = ""  # Where its results are kept among those of the mistakes, which go by their names.
_NO_ID = N_("First set `{}`, near the top of the notebook, and run that cell.")


def pack(data: dict[str, Any]) -> str:
    """Data as lines of text for a code cell. This is compression, and hides nothing."""
    return base64.encodebytes(zlib.compress(json.dumps({"version": VERSION, **data}).encode(), 9)).decode()


def unpack(text: str) -> dict[str, Any]:
    try:
        data = json.loads(zlib.decompressobj().decompress(base64.b64decode(text), _LARGEST))
    except (ValueError, zlib.error):
        raise ValueError(tr("This cell has been changed. Copy it back from the original notebook.")) from None
    if data["version"] > VERSION:
        raise NewerFormatError(
            tr("This notebook was made by a newer tflite-edu. Upgrade tflite-edu to use it.")
        )
    return data


def record(exercises: Iterable[Exercise], seeds: Sequence[int]) -> str:
    """What `self_checks` needs. Its prompts and explanations are in the current language, as handed out."""
    return pack({"exercises": {exercise.name: _record(exercise, seeds) for exercise in exercises}})


def as_stored(data: object) -> object:
    return json.loads(json.dumps(data))


def _record(exercise: Exercise, seeds: Sequence[int]) -> dict[str, Any]:
    if isinstance(exercise, Explain):  # So that the grader can tell the question from the answer.
        return {"prompt": exercise.translated(exercise.prompt)}
    task = runner.task_for(exercise, seeds)
    if isinstance(exercise, Predict):
        return {"task": task, "questions": exercise.labels, "pool": pool(exercise)}
    assert isinstance(exercise, FunctionExercise)
    # Where `accept` decides, it stays with the instructor, and mistakes cannot be known by their values.
    mistakes = {} if exercise.accept else exercise.mistakes
    answers = {_SOLUTION: exercise.solution} | {name: known.function for name, known in mistakes.items()}
    results = {
        name: runner.run_text(task, exercise.text_of(function))["outcomes"]
        for name, function in answers.items()
    }
    right = {op for outcome in results[_SOLUTION] for op in outcome["used"]}
    for name, found in results.items():
        for outcome in found:  # Leave out whatever tells how the result was reached.
            named = [] if name == _SOLUTION else [*exercise.forbid, *exercise.require]
            named += [op for op in outcome["used"] if op not in right]  # These show who made this mistake.
            outcome |= {"used": [op for op in outcome["used"] if op in named], "printed": ""}
            outcome["not_finite"] = outcome["not_finite"] and "?"
            del outcome["conduct"]
            outcome["broken_path"] = outcome["broken_path"] and [outcome["broken_path"][0], ""]
            if error := outcome.get("error"):
                gist = "" if name == _SOLUTION else error["message"].partition("\n")[0]
                error |= {"message": gist, "line": "", "part": "", "tensors": {}}
    return {
        "task": task,
        "terms": dataclasses.asdict(
            dataclasses.replace(functions.Terms.of(exercise), accept=None, method=None)
        ),
        "results": results,
        "mistakes": {name: exercise.translated(known.explanation) for name, known in mistakes.items()},
    }


def pool(exercise: Predict) -> dict[str, list[str]]:
    """The wording of each question, unless the prompt has them all."""
    return {name: list(chapters.wording(exercise, name)) for name in exercise.questions if exercise.pick}


def picked_questions(
    wordings: Mapping[str, Sequence[str]], labels: Sequence[str], variant: str
) -> list[Block]:
    blocks = []
    for label, name in variants.picked(list(wordings), labels, variant).items():
        asks_what, code = wordings[name]
        blocks += [panel.paragraph(f"`{label}`{asks_what}"), panel.preformatted(code)]
    return blocks


def solution_outcomes(entry: Mapping[str, Any]) -> list[outcomes.Outcome]:
    return [outcomes.read(data) for data in entry["results"][_SOLUTION]]


class SelfChecks:
    """The `check` of an assignment's notebook."""

    def __init__(self, stored: str) -> None:
        self._exercises = unpack(stored)["exercises"]

    def __call__(self, name: str) -> Panel:
        """Try your answer on the public cases."""
        entry, namespace = self._entry(name), sys._getframe(1).f_globals
        if "prompt" in entry:
            return Panel("info", tr("A person will read this answer. There is nothing to check."), ())
        with streams.discard_stderr():
            attempt = runner.run(entry["task"], namespace)
            result = _count_blanks(entry, attempt) if "questions" in entry else _compare(entry, attempt)
        is_repeat = last_check.note(entry["task"]["name"], attempt, result)
        return last_check.with_reminder(result) if is_repeat else result

    def questions(self, name: str) -> Panel:
        """Show the questions that are yours."""
        entry, typed = self._entry(name), sys._getframe(1).f_globals.get(variants.VARIABLE)
        if not entry.get("pool"):
            raise ValueError(tr("everyone has the same questions in {}; they are in its prompt", name))
        if not (variant := variants.spelt(typed)):
            return Panel("blank", tr(_NO_ID, variants.VARIABLE), ())
        blocks = picked_questions(entry["pool"], entry["questions"], variant)
        return Panel("info", tr("The questions for `{}`", typed), tuple(blocks))

    def _entry(self, name: str) -> dict[str, Any]:
        if (entry := self._exercises.get(str(name).rpartition(".")[2])) is None:
            raise ValueError(
                tr("name one of this notebook's exercises, in quotes: {}", ", ".join(self._exercises))
            )
        return entry


def self_checks(stored: str) -> SelfChecks:
    return SelfChecks(stored)


def _compare(entry: dict[str, Any], attempt: runner.Data) -> Result:
    terms = functions.Terms(**entry["terms"] | {"rules": Rules(**entry["terms"]["rules"])})
    key = functions.FunctionKey(
        terms,
        entry["task"],
        lambda name: [outcomes.read(data) for data in entry["results"][name]],
        _SOLUTION,
        lambda: [(Misconception(name, why), name) for name, why in entry["mistakes"].items()],
    )
    verdict = judge.read_and_judge(entry["task"], key, attempt)
    if verdict.passed and not terms.rules.values:
        note = panel.paragraph(
            tr("Many results are right here, so the values are judged only when it is graded.")
        )
        return Result("info", tr("Your result has the right form."), (note,), True)
    if verdict.passed and entry["task"].get("has_method"):
        note = panel.paragraph(
            tr("Whether it works in the way that the prompt asks is judged when it is graded.")
        )
        return Result("info", tr("Your answer gives the right result."), (note,), True)
    closing = [panel.paragraph(tr("Grading uses other inputs."), "aside")] if verdict.passed else []
    return feedback.verdict_panel(verdict, closing)


def _count_blanks(entry: dict[str, Any], attempt: runner.Data) -> Result:
    """Saying which predictions are right would let anyone find them by trial."""
    name, questions = entry["task"]["name"], entry["questions"]
    answer = plain.decode(attempt["value"]) if "value" in attempt else {}
    if not isinstance(answer, dict):
        answer = {questions[0]: answer} if len(questions) == 1 else {}
    if blank := [f"`{key}`" for key in questions if answer.get(key, plain.BLANK) == plain.BLANK]:
        summary = tr("`{}` has no answer yet for {}.", name, tr(", ", context="list").join(blank))
        return Result("blank", summary, (), False)
    note = panel.paragraph(tr("Whether they are right is judged only when it is graded."))
    if entry.get("pool"):
        if not (variant := variants.spelt(plain.to_python(answer.get(variants.KEY)))):
            advice = sentences(tr(_NO_ID, variants.VARIABLE), tr("Then run your answer's cell again."))
            return Result("blank", advice, (), False)
        return Result("info", tr("Every question for `{}` has an answer.", variant), (note,), True)
    return Result("info", tr("Every prediction has an answer."), (note,), True)


def share(verdict: Verdict) -> float:
    """The part of its points that an answer earns. Each prediction counts."""
    if verdict.marks:
        return sum(mark.status == "right" for mark in verdict.marks) / len(verdict.marks)
    return 1.0 if verdict.passed else verdict.credit.share


def hidden_test(stored: str) -> float:
    """Grade one answer inside nbgrader's kernel, which takes the number returned as its points."""
    data = unpack(stored)
    with tempfile.TemporaryDirectory() as folder, streams.discard_stderr():
        path = Path(folder, data["id"].partition(".")[0] + ".py")
        path.write_bytes(data["source"].encode("latin-1"))
        exercise = next(each for each in catalog.load_set(str(path)).exercises if each.id == data["id"])
        examiner = judge.Judge(exercise, data["seeds"])
        verdict = examiner.verdict(runner.run(examiner.task, sys._getframe(1).f_globals))
    if not share(verdict):
        why = verdict.misconception.text if verdict.misconception else ""
        raise AssertionError(sentences(verdict.summary, why))
    return data["points"] if verdict.passed else round(share(verdict) * data["points"], 2)
