"""Judge the changed answers that `reasons.repairs` proposes."""

from dataclasses import replace

from tflite_edu.grading import functions, outcomes, plain, runner
from tflite_edu.grading.backends import ENGINE, Backend
from tflite_edu.grading.judge import Judge
from tflite_edu.grading.outcomes import Outcome
from tflite_edu.grading.reasons import lookalikes, repairs, usual_slips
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
    for changed, found in repairs.search(answer, key.solution_text, list(dtypes), fits):
        repaired = run(changed, task["cases"] or [], ENGINE)
        if not key.passes(repaired):
            continue
        if found.name == "wrong-part" and reason and not reason.is_a_guess:  # It says where, but not what.
            both = f"{reason.explanation} {found.explanation}"
            return replace(verdict, misconception=replace(reason, explanation=both, quotes_the_answer=True))
        is_new_op = found.name in usual_slips.NEW_OPS
        if not (is_new_op and lookalikes.is_a_detour(repaired, [evidence.actual], key.expected)):
            return replace(verdict, misconception=found)
        if reason is None or reason.name == "explained-error":
            reason = replace(found, is_a_guess=True)
    return replace(verdict, misconception=reason)
