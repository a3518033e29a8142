"""Time every op and its gradient at a large size, here and on TensorFlow, and list the slowest first.

python benchmarks/sweep.py [--dtype int32] [name ...]
"""

import argparse
import importlib
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # For the recipes, which are among the tests.

from large_calls import NAMES, LargeCall, evaluate, large_calls

LIMIT = 20  # Times slower than TensorFlow. docs/speed.md gives a reason for each op beyond it.
_REPEATS, _PATIENCE = 7, 0.5  # The best of so many runs, or of those that fit in so many seconds.


class Row(NamedTuple):
    name: str
    call: str
    theirs: float
    ours: float

    @property
    def slower(self) -> float:
        return self.ours / self.theirs


def best_seconds(work: Callable[[], Any]) -> float:
    times: list[float] = []
    while len(times) < 2 or (len(times) < _REPEATS and sum(times) < _PATIENCE):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(engine: str, call: LargeCall) -> dict[str, float]:
    """The time of the call, and of the call with its gradient, as far as the engine can compute them."""
    tf = importlib.import_module(engine)
    tf.get_logger().setLevel("ERROR")
    tensors = call.tensors(tf)
    code = compile(call.code, call.name, "eval")
    sources = list(filter(_is_inexact, tf.nest.flatten(tensors, expand_composites=True)))
    times = {}

    def gradient() -> list[Any]:
        with tf.GradientTape() as tape:
            tape.watch(sources)
            results = evaluate(tf, code, tensors)
        return tape.gradient(list(filter(_is_inexact, results)), sources, seeds)

    try:
        seeds = [tf.constant(y.numpy()) for y in evaluate(tf, code, tensors) if _is_inexact(y)]
        times[call.name] = best_seconds(lambda: evaluate(tf, code, tensors))
        if sources and seeds and any(each is not None for each in gradient()):
            times[f"{call.name}, with gradient"] = best_seconds(gradient)
    except (LookupError, NotImplementedError, TypeError, ValueError, tf.errors.OpError) as error:
        if not times:
            print(f"{engine} refuses {call.describe()}: {str(error)[:100]!r}", file=sys.stderr)
    return times


def _is_inexact(x: Any) -> bool:
    return x.dtype.is_floating or x.dtype.is_complex


def sweep(names: list[str], count: int, dtype: str) -> Iterator[Row]:
    """Each engine has its own process, since they would share memory and threads. They take turns."""
    os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", CUDA_VISIBLE_DEVICES="-1", TFLITE_EDU_DEFAULT_DEVICE="cpu")
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as first, ProcessPoolExecutor(1, spawn) as second:
        for name in names:
            calls = large_calls(name, count, dtype)
            if not calls:
                print(f"{name} has no large call.", file=sys.stderr)
                continue
            time.sleep(0.1)  # NumPy's threads keep a core busy for a moment after a matrix product.
            theirs = [first.submit(measure, "tensorflow", call).result() for call in calls]
            ours = [second.submit(measure, "tflite_edu", call).result() for call in calls]
            for call, a, b in zip(calls, theirs, ours):
                yield from (Row(key, call.describe(), a[key], b[key]) for key in a if key in b)


def report(rows: list[Row], shown: int) -> None:
    worst = {row.name: row for row in sorted(rows, key=lambda row: row.slower)}
    print("| Op | Times slower | TensorFlow | tflite_edu | Its slowest call |\n" + "| --- " * 5 + "|")
    for row in sorted(worst.values(), key=lambda row: -row.slower)[:shown]:
        times = f"{row.theirs * 1e3:.2f} ms | {row.ours * 1e3:.2f} ms"
        print(f"| {row.name} | {row.slower:.1f} | {times} | `{row.call}` |")
    ratios = [row.slower for row in rows]
    print(
        f"\n{len(rows)} timings of {len(worst)} ops and gradients. Times slower: geometric mean "
        f"{geometric_mean(ratios):.2f}, median {median(ratios):.2f}. "
        f"Over {LIMIT}: {sum(row.slower > LIMIT for row in worst.values())}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="name", help="such as math.top_k; by default, every op")
    parser.add_argument("--calls", type=int, default=3, help="how many to draw for each op")
    parser.add_argument("--dtype", default="float32", help="used wherever an op takes it")
    parser.add_argument("--show", type=int, default=40, help="how many ops to list")
    args = parser.parse_args()
    if unknown := set(args.names) - set(NAMES):
        parser.error(f"there is no recipe for {', '.join(sorted(unknown))}")
    if not (rows := list(sweep(args.names or NAMES, args.calls, args.dtype))):
        sys.exit("There is nothing to time.")
    report(rows, args.show)


if __name__ == "__main__":
    main()
