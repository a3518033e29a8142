"""Time ever longer chains of ops. If the time is linear in the length, each row of the table is level.

python benchmarks/long_chains.py
"""

import gc
import time
from collections.abc import Callable
from typing import Any

import tflite_edu

LENGTHS = (12_500, 25_000, 50_000, 100_000)


def chain(tf: Any, x: Any, length: int) -> Any:
    """Every round uses x again, so its gradient is a sum of as many terms."""
    y = x
    for _ in range(length // 2):
        y = tf.sin(y) + x
    return y


def measure(length: int) -> dict[str, float]:
    seconds = {}

    def timed(name: str, work: Callable[[], Any]) -> Any:
        gc.collect()
        start = time.process_time()
        result = work()
        seconds[name] = time.process_time() - start
        return result

    with tflite_edu.release("1.15") as tf, tf.Session() as session:
        x = tf.placeholder(tf.float32, [None])
        y = timed("Build the graph", lambda: chain(tf, x, length))
        gradients = timed("Add its gradient", lambda: tf.gradients(y, x))
        timed("Plan and run both", lambda: session.run([y, gradients], {x: [0.5]}))
        timed("Run both again, and set up shortcuts", lambda: session.run([y, gradients], {x: [0.5]}))
        timed("Each later run", lambda: session.run([y, gradients], {x: [0.5]}))

    source = tflite_edu.Variable([0.5])
    with tflite_edu.GradientTape() as tape:
        target = timed("Record on a tape", lambda: chain(tflite_edu, source, length))
    timed("Walk the tape back", lambda: tape.gradient(target, source))
    return seconds


def main() -> None:
    columns = {length: measure(length) for length in LENGTHS}
    print("| Microseconds an op |", " | ".join(f"{length:,} ops" for length in LENGTHS), "|")
    print("| --- " * (1 + len(LENGTHS)) + "|")
    for name in columns[LENGTHS[0]]:
        cells = (f"{seconds[name] / length * 1e6:.0f}" for length, seconds in columns.items())
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
