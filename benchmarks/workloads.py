"""Time the same work on one engine, and print JSON: for each workload, the best seconds a call.

    python benchmarks/workloads.py tensorflow | tflite_edu

Workloads named small/ are what a lesson does all day; large/ ones are bound by the kernel; model/ ones train
something. Where NumPy or SciPy has one call for the job, that is timed too, under plain/. engine_speed.py
compares the two engines.
"""

import importlib
import json
import math
import sys
import time
import timeit
from collections.abc import Callable
from itertools import groupby
from typing import Any

SWEEPS, TURNS = 12, 5

Workloads = dict[str, tuple[Callable[[], Any], int]]  # What to call, and how many calls make one timing.


def peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def small(tf: Any, rng: Any) -> Workloads:
    a, w = tf.constant(rng.random((3, 3), "f4")), tf.Variable(rng.random((3, 3), "f4"))
    v1 = tf.compat.v1

    def tape_step() -> None:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(tf.matmul(a, w) - a))
        w.assign_sub(0.01 * tape.gradient(loss, w))

    def chain() -> None:
        with tf.Graph().as_default():
            x = v1.placeholder(tf.float32, [None, 3])
            for _ in range(300):
                x = tf.abs(x) + x

    with tf.Graph().as_default():
        x, y = v1.placeholder(tf.float32, [None, 3]), v1.placeholder(tf.float32, [None, 1])
        loss = tf.reduce_mean(tf.square(tf.matmul(x, v1.Variable(tf.ones([3, 1]))) - y))
        step = v1.train.GradientDescentOptimizer(0.01).minimize(loss)
        session = v1.Session()
        session.run(v1.global_variables_initializer())
    feed = {x: rng.random((32, 3), "f4"), y: rng.random((32, 1), "f4")}
    return {
        "small/add": (lambda: a + a, 500),
        "small/matmul": (lambda: tf.matmul(a, a), 500),
        "small/reduce_sum": (lambda: tf.reduce_sum(a, 1), 500),
        "small/clip_by_value": (lambda: tf.clip_by_value(a, 0.2, 0.8), 200),
        "small/slice": (lambda: a[1:, 0], 200),
        "small/gradient tape step": (tape_step, 30),
        "small/build a 600-op graph": (chain, 1),
        "small/Session.run training step": (lambda: session.run(step, feed), 100),
    }


def large(tf: Any, rng: Any) -> Workloads:
    import numpy as np
    from scipy import linalg, sparse

    big, square, rows = (rng.random(shape, "f4") for shape in ((4000, 1000), (1000, 1000), (200_000, 16)))
    ids, system = rng.integers(0, 1000, 200_000), square + 1000 * np.eye(1000, dtype="f4")
    ordered = np.sort(ids)
    t_big, t_square, t_rows, t_ids, t_system, t_ordered = map(
        tf.constant, (big, square, rows, ids, system, ordered)
    )

    def by_sparse_columns() -> Any:
        ones = (np.ones(len(rows), "f4"), ids, np.arange(len(rows) + 1))
        return sparse.csc_array(ones, shape=(1000, len(rows))) @ rows

    def by_sparse_rows() -> Any:
        ones = (np.ones(len(rows), "f4"), np.arange(len(rows)), np.searchsorted(ordered, np.arange(1001)))
        return sparse.csr_array(ones, shape=(1000, len(rows))) @ rows

    pairs = {
        "add": (lambda: t_big + t_big, lambda: big + big),
        "clip_by_value": (lambda: tf.clip_by_value(t_big, 0.2, 0.8), lambda: np.clip(big, 0.2, 0.8)),
        "reduce_sum": (lambda: tf.reduce_sum(t_big, 1), lambda: big.sum(1)),
        "matmul": (lambda: tf.matmul(t_square, t_square), lambda: square @ square),
        "solve": (lambda: tf.linalg.solve(t_system, t_square), lambda: linalg.lapack.sgesv(system, square)),
        "segment_sum": (lambda: tf.math.segment_sum(t_rows, t_ordered), by_sparse_rows),
        "unsorted_segment_sum": (
            lambda: tf.math.unsorted_segment_sum(t_rows, t_ids, 1000),
            by_sparse_columns,
        ),
        "unique": (lambda: tf.unique(t_ids), lambda: np.unique(ids, return_index=True, return_inverse=True)),
    }
    kinds = ["large", "plain"] if tf.__name__ == "tflite_edu" else ["large"]
    return {f"{kind}/{name}": (work, 2) for name, pair in pairs.items() for kind, work in zip(kinds, pair)}


def large_without_a_twin(tf: Any, rng: Any) -> Workloads:
    big, ids = tf.constant(rng.random((4000, 1000), "f4")), tf.constant(rng.integers(0, 1000, 200_000))
    low, high, far_apart = tf.constant(0.2), tf.constant(0.8), ids * 1_000_003
    words = [tf.sparse.from_dense(rng.integers(1, 9, (1, 1000))) for _ in range(2)]
    table, wanted = tf.Variable(tf.zeros([200_000, 64])), ids[:256]

    def gradient_of_gather() -> Any:
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.gather(table, wanted))
        return tape.gradient(loss, table)

    works = {
        "clip_by_value, tensor bounds": lambda: tf.clip_by_value(big, low, high),
        "unique, far-apart ids": lambda: tf.unique(far_apart),
        "random integers": lambda: tf.random.uniform([2_000_000], 0, 255, tf.int32),
        "seeded normal": lambda: tf.random.normal([1_000_000], seed=1),
        "seeded shuffle": lambda: tf.random.shuffle(ids, seed=1),
        "edit_distance": lambda: tf.edit_distance(*words),
        "gradient of gather": gradient_of_gather,
    }
    return {f"large/{name}": (work, 1) for name, work in works.items()}


def best_times(workloads: Workloads, sweeps: int = SWEEPS) -> dict[str, float]:
    """Timings are spread out, and a plain twin takes turns with its workload, to outlast slow spells."""
    best = dict.fromkeys(workloads, math.inf)
    twins = [list(names) for _, names in groupby(workloads, lambda name: name.partition("/")[2])]
    for names in twins * sweeps:
        for name in names * TURNS:
            work, calls = workloads[name]
            best[name] = min(best[name], timeit.timeit(work, number=calls) / calls)
    return best


def main(engine: str) -> None:
    start = time.perf_counter()
    tf = importlib.import_module(engine)
    tf.add(1, 2).numpy()
    results = {"start/seconds": time.perf_counter() - start, "start/megabytes": peak_megabytes()}
    rng = importlib.import_module("numpy").random.default_rng(0)  # Only now, so that the engine paid for it.
    for workloads in (small, large, large_without_a_twin):
        results |= best_times(workloads(tf, rng))
    models = importlib.import_module("model_workloads").MODELS
    results |= best_times({f"model/{name}": (make(tf, 1), 1) for name, make in models.items()}, sweeps=4)
    print(json.dumps({**results, "end/megabytes": peak_megabytes()}))


if __name__ == "__main__":
    main(sys.argv[1])
