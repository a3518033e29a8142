"""The time and the memory of each model, at its usual size and at ten times that, beside TensorFlow's.

    python benchmarks/scaling.py

It needs Linux, which can reset a process's peak memory.
"""

import importlib
import multiprocessing
import os
import re
import timeit
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from model_workloads import MODELS

STEPS = 1000


class Cost(NamedTuple):
    growth: float  # How far the peak rose above the memory in use before the first call, in MB.
    later_growth: float  # How much more it rose in the further calls.


def _peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def measure(engine: str, name: str, scale: int, further_calls: int) -> Cost:
    tf = importlib.import_module(engine)
    tf.add(1, 2)
    work = MODELS[name](tf, scale)
    Path("/proc/self/clear_refs").write_text("5")
    before = _peak_megabytes()
    for _ in range(10):
        work()
    after = _peak_megabytes()
    for _ in range(further_calls):
        work()
    return Cost(after - before, _peak_megabytes() - after)


def time_at_ten_times(name: str) -> float:
    """The two sizes take turns, so that a slow spell of the machine does not fall on one alone."""
    works = [MODELS[name](importlib.import_module("tflite_edu"), scale) for scale in (1, 10)]
    turns = [[min(timeit.repeat(work, number=1, repeat=3)) for work in works] for _ in range(5)]
    usual, large = map(min, zip(*turns))
    return large / usual


def in_a_new_process(engine: str, name: str, scale: int, further_calls: int = 0) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure, engine, name, scale, further_calls).result()


def main() -> None:
    os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", CUDA_VISIBLE_DEVICES="-1", TFLITE_EDU_DEFAULT_DEVICE="cpu")
    print(
        "| Model | Time at 10 x the size | Memory | TensorFlow's | Memory at 10 x | TensorFlow's "
        f"| After {STEPS:,} more steps |\n" + "| --- " * 7 + "|"
    )
    for name in MODELS:
        steps = 0 if "fit" in name else STEPS
        usual, large = (
            in_a_new_process("tflite_edu", name, 1, steps),
            in_a_new_process("tflite_edu", name, 10),
        )
        theirs = [in_a_new_process("tensorflow", name, scale) for scale in (1, 10)]
        memory = " | ".join(f"{each.growth:.1f} MB" for each in (usual, theirs[0], large, theirs[1]))
        later = f"+{usual.later_growth:.1f} MB" if steps else ""
        print(f"| {name} | {time_at_ten_times(name):.1f} x | {memory} | {later} |", flush=True)


if __name__ == "__main__":
    main()
