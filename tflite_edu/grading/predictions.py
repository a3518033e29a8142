"""Judge predictions. The truth comes from running each question's code."""

import dataclasses
import re
import unicodedata
from collections.abc import Mapping

from tflite_edu.grading import outcomes, plain, runner, source, variants
from tflite_edu.grading.backends import Backend
from tflite_edu.grading.compare import same_python
from tflite_edu.grading.format import ExerciseError, Predict, Question
from tflite_edu.grading.outcomes import Outcome
from tflite_edu.grading.verdict import JudgedPrediction, Misconception, Verdict
from tflite_edu.locale import tr

NO_ERROR = "no error"
_TOLERANCE = 2e-3  # People write three digits.
_SLIPS_OF_THE_AUTHOR = {"NameError", "ImportError"}
_PUNCTUATION = str.maketrans("【】「」〔〕、", "[][][],")  # Besides the full-width forms of ASCII.
_FAILS = "报错|報錯|出错|出錯|(运行)?失败|(抛出|引发)?(错误|錯誤|异常)"
_IN_CHINESE = {
    "error": re.compile(f"[会會]?({_FAILS})了?"),
    NO_ERROR: re.compile(f"(不[会會]?|[没沒]有?|[无無])({_FAILS}|错|錯)"),
    "unknown": re.compile("未知"),
}


class PredictionKey:
    def __init__(self, exercise: Predict, backend: Backend) -> None:
        self._exercise = exercise
        self._truths: dict[str, Outcome] = {}
        for name, asked in exercise.questions.items():
            text = source.renamed(asked.function, "question")
            truth = outcomes.read(runner.run_question(text, asked.asks, exercise.release_of(asked), backend))
            if truth.error and _SLIPS_OF_THE_AUTHOR & set(truth.error.classes):
                raise ExerciseError(f"{exercise.id}: {name} raises {truth.error.name}: {truth.error.message}")
            self._truths[name] = truth

    @property
    def solution_text(self) -> str:
        lines = [f"{self._exercise.name} = {{"]
        if self._exercise.pick:
            lines.append(f"    {variants.KEY!r}: {variants.SAMPLE!r},")
        for label, name in self._exercise.questions_for(variants.SAMPLE).items():
            asked = self._exercise.questions[name]
            if asked.explanation:
                lines.append(f"    # {asked.explanation}")
            text = repr(_right_answer(asked, self._truths[name]))
            text = re.sub(r"('[^']*')|\b(nan|inf)\b", lambda found: found[1] or f"float('{found[2]}')", text)
            lines.append(f"    {label!r}: {text},")
        return "\n".join([*lines, "}"])

    def verdict(self, answer: object) -> Verdict:
        name, labels = self._exercise.name, self._exercise.labels
        if not isinstance(answer, dict):
            if len(labels) > 1:
                return Verdict("wrong", tr("`{}` should be a dictionary with the keys `{}`.", name, labels))
            answer = dict.fromkeys(labels, answer)

        variant = variants.spelt(plain.to_python(answer.get(variants.KEY))) if self._exercise.pick else ""
        questions = self._exercise.questions_for(variant)
        judged = [self.mark(questions[key], plain.to_python(answer.get(key, plain.BLANK))) for key in labels]
        marks = tuple(dataclasses.replace(mark, question=key) for key, (mark, _) in zip(labels, judged))
        if all(mark.status == "blank" for mark in marks):
            return Verdict("starter", tr("Replace each `...` in `{}`, run its cell, and check again.", name))
        if self._exercise.pick and not variant:
            return Verdict("wrong", _why_no_id(name, answer), lacks_id=True)
        right = sum(mark.status == "right" for mark in marks)
        if right == len(marks):
            return Verdict("passed", tr("Every prediction is right."), marks=marks, variant=variant)
        misconception = next((found for _, found in judged if found), None)
        summary = tr(
            "{} of {} predictions is right." if right == 1 else "{} of {} predictions are right.",
            right,
            len(marks),
        )
        return Verdict("wrong", summary, misconception, marks=marks, variant=variant)

    def mark(self, name: str, given: object) -> tuple[JudgedPrediction, Misconception | None]:
        asked, truth = self._exercise.questions[name], self._truths[name]
        if given == plain.BLANK:
            return JudgedPrediction(name, given, "blank", tr("Not answered yet.")), None
        answer = _spelt(given, asked, truth)
        # Mistakes come before the tolerance, since one may be closer to the truth than that.
        if not _is_right(answer, asked, truth, tolerance=0):
            for listed, explanation in asked.mistakes.items():
                wrong = _spelt(plain.to_python(listed), asked, truth)
                expects_an_error = wrong == "error" and _names_an_error(answer) and not truth.error
                if expects_an_error or same_python(wrong, answer, 0):
                    why = self._exercise.translated(explanation)
                    return JudgedPrediction(name, given, "wrong", why), Misconception(name, why)
        if _is_right(answer, asked, truth, _TOLERANCE):
            return JudgedPrediction(name, given, "right", self._exercise.translated(asked.explanation)), None
        return JudgedPrediction(name, given, "wrong", _nudge(answer, asked, truth)), None


def _why_no_id(name: str, answer: Mapping[str, object]) -> str:
    if variants.KEY not in answer:
        entry = f'"{variants.KEY}": {variants.VARIABLE}'
        return tr("`{}` has lost its line `{}`, so its questions are not known.", name, entry)
    return tr(
        "`{}` is empty, or is not a student number or login, so your questions are not known.",
        variants.VARIABLE,
    )


def _right_answer(asked: Question, truth: Outcome) -> object:
    if truth.error:
        return truth.error.name
    return NO_ERROR if asked.asks == "error" else plain.to_python(truth.result)


def _is_right(answer: object, asked: Question, truth: Outcome, tolerance: float) -> bool:
    if truth.error:
        return answer in truth.error.classes or (answer == "error" and asked.asks != "error")
    return same_python(_right_answer(asked, truth), answer, tolerance)


def _spelt(answer: object, asked: Question, truth: Outcome) -> object:
    """One spelling for "tf.float32" and "float32", "Error" and "error", and the like."""
    if answer is None and asked.asks in ("error", "shape"):
        return NO_ERROR if asked.asks == "error" else "unknown"
    if not isinstance(answer, str) or (asked.asks == "value" and answer == plain.to_python(truth.result)):
        return answer
    word = unicodedata.normalize("NFKC", answer).translate(_PUNCTUATION).strip()
    for english, chinese in _IN_CHINESE.items():
        if chinese.fullmatch(word.rstrip("。.!")):  # A string's value has no translation.
            return answer if asked.asks == "value" and english == plain.to_python(truth.result) else english
    if word.lower() in ("error", NO_ERROR, "unknown"):
        return word.lower()
    if asked.asks == "shape" and re.fullmatch(r"[\[(](\s*(\d{1,9}|None|\?)\s*(,|(?=[\])])))*\s*[\])]", word):
        return [int(size) if size.isdigit() else None for size in re.findall(r"\d+|None|\?", word)]
    name = word.rpartition(".")[2]
    if asked.asks == "dtype":
        return {"double": "float64", "half": "float16"}.get(name, name)
    return name if _names_an_error(word) else answer


def _names_an_error(answer: object) -> bool:
    return isinstance(answer, str) and answer.lower().endswith("error") and answer != NO_ERROR


def _nudge(answer: object, asked: Question, truth: Outcome) -> str:
    """Help with how to write an answer, without giving the truth away."""
    if asked.asks == "error" and answer == "error":
        return tr('Name the error, such as `"KeyError"`, or write `"no error"`.')
    if _names_an_error(answer):
        return tr(
            "It does raise an error, but of another class." if truth.error else "This code raises no error."
        )
    if asked.asks == "shape" and not isinstance(answer, list) and answer != "unknown":
        return tr("Write a shape as a list: `[5]` for a vector of five, `[]` for a scalar.")
    if asked.asks == "dtype" and answer in ("int", "float", "complex", "str"):
        return tr("Give TensorFlow's name for the dtype, with its number of bits if it has one.")
    if answer in ("True", "False", "None"):
        return tr("That is text. For Python's own `{}`, leave out the quotes.", answer)
    return tr("That is not what happens.")
