"""Three kernels change method on large inputs. Time ordinary work with each switch, and without it.

python benchmarks/size_switches.py
"""

import math
import timeit
from collections.abc import Callable
from unittest import mock

import numpy as np

import tflite_edu as tf
from tflite_edu.ops.common import grouping
from tflite_edu.ops.linalg import products, solvers

rng = np.random.default_rng(0)


def normal(*shape: int) -> tf.Tensor:
    return tf.constant(rng.normal(size=shape), tf.float32)


def milliseconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=3, repeat=15)) / 3 * 1e3


def main() -> None:
    rows, ids = normal(1000, 64), tf.constant(rng.integers(0, 10, 1000))
    matrix, rhs = normal(200, 200), normal(200, 1)
    batch, weights = normal(32, 20, 64), normal(64, 64)
    switches = {
        "Sum 1,000 rows of 64 by class": (
            lambda: tf.math.unsorted_segment_sum(rows, ids, 10),
            mock.patch.object(grouping, "_LARGE", math.inf),
        ),
        "Solve 200 float32 equations": (
            lambda: tf.linalg.solve(matrix, rhs),
            mock.patch.object(solvers, "_LARGE", math.inf),
        ),
        "A dense layer by `einsum` on 32 x 20 x 64": (
            lambda: tf.einsum("bti,io->bto", batch, weights),
            mock.patch.object(products, "_WORTH_PLANNING", math.inf),
        ),
    }
    print("| Work | With the switch | Without |\n| --- | --- | --- |")
    for name, (work, switched_off) in switches.items():
        usual = milliseconds(work)
        with switched_off:
            print(f"| {name} | {usual:.2f} ms | {milliseconds(work):.2f} ms |")


if __name__ == "__main__":
    main()
