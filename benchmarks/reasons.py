"""How many wrong answers get a reason, and how long a check takes. Whether a reason is true must be read.

python -m benchmarks.reasons [ANSWERS.jsonl]
"""

import json
import statistics
import sys
import time
from pathlib import Path

from tflite_edu.grading import catalog, repairing, runner, source
from tflite_edu.grading.judge import Judge

HELD_OUT = Path(__file__).parents[1] / "tests" / "grading" / "answers" / "held-out.jsonl"


def main(path: Path) -> None:
    answers = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    seconds, in_class, in_notebook = [], 0, 0
    for answer in (each for each in answers if not each["right"]):
        start = time.perf_counter()
        exercise, namespace = catalog.find(answer["id"]), source.run_cell(answer["code"])
        judge = Judge(exercise)
        verdict = judge.verdict(runner.run(judge.task, namespace))
        reason = repairing.with_repair(judge, verdict, namespace[exercise.name]).misconception
        seconds.append(time.perf_counter() - start)
        in_class += verdict.misconception is not None
        in_notebook += reason is not None
        print(f"{exercise.id}: {answer['mistake']}\n    {reason.text if reason else 'NO REASON'}")
    print(f"\nOf {len(seconds)}, {in_notebook} get a reason, and {in_class} without the search for a repair.")
    print(
        f"A check takes {statistics.median(seconds):.2f} s in the median, and at most {max(seconds):.1f} s."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else HELD_OUT)
