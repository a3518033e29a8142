"""Judge the changed answers that `reasons.repairs` proposes."""

from dataclasses import replace

from tflite_edu.common.words import sentences
from tflite_edu.grading import functions, outcomes, plain, runner
from tflite_edu.grading.backends import ENGINE, Backend
from tflite_edu.grading.judge import Judge
from tflite_edu.grading.outcomes import Outcome
from tflite_edu.grading.reasons import lookalikes, repairs
from tflite_edu.grading.reasons.usual_slips import NEW_OPS
from tflite_edu.grading.reasons.wording import EXPLANATIONS
from tflite_edu.grading.verdict import Verdict


def with_repair(judge: Judge, verdict: Verdict, answer: object) -> Verdict:
    """The verdict with a better reason, if a small change makes the answer pass. This runs the answer."""
    key, reason, evidence = judge.key, verdict.misconception, verdict.evidence
    if verdict.status not in ("wrong", "raised") or not evidence or (reason and reason.final):
        return verdict
    assert isinstance(key, functions.FunctionKey)
    task: runner.Task = {**judge.task, "earlier_release": None}
    order = list(enumerate(task["cases"] or ()))

    def run(function: object, cases: list[object], backend: Backend) -> list[Outcome]:
        attempt = runner.run({**task, "cases": cases}, {task["name"]: function}, backend)
        return [outcomes.read(each) for each in attempt["outcomes"]]

    def fits(changed: object, backend: Backend) -> bool:
        for position, (number, case) in enumerate(order):
            if not key.fits(number, *run(changed, [case], backend)):
                order.insert(0, order.pop(position))  # It is likely to refuse the next change too.
                return False
        return True

    values = plain.leaves([evidence.inputs, evidence.expected.result])
    dtypes = dict.fromkeys(
        [*(x.dtype for x in values if isinstance(x, plain.PlainArray)), "float32", "int32"]
    )
    # What the results show is certain. A mistake that they only resemble, or an error, may mislead.
    is_certain = bool(reason and reason.name in EXPLANATIONS and reason.name != "explained-error")
    detour = None
    for changed, found in repairs.search(answer, key.solution_text, list(dtypes), fits):
        if detour and found.name == "wrong-part":
            break
        repaired = run(changed, task["cases"] or [], ENGINE)
        if not key.passes(repaired):
            continue
        if found.name in NEW_OPS and lookalikes.is_a_detour(repaired, [evidence.actual], key.expected):
            detour = detour or replace(found, is_a_guess=True)
            continue
        if found.name == "wrong-part" and reason and not reason.is_a_guess:  # It says where, but not what.
            found = replace(found, explanation=sentences(reason.explanation, found.explanation))
        return replace(verdict, misconception=found)
    keeps_its_reason = not detour or is_certain or (reason and reason.is_a_guess)
    return verdict if keeps_its_reason else replace(verdict, misconception=detour)
