"""Time large ops and models on a GPU, against the engine on the CPU, and the ops against bare CuPy."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from model_workloads import MODELS

import tflite_edu as tf

TARGET = 1.10  # The engine's time over bare CuPy's.
_SEGMENTS = 1000


def _median_seconds(work: Callable[[], Any], wait: Callable[[], None], repeats: int) -> float:
    """A GPU returns before it has finished, so each timing waits for it. The first call compiles."""
    times = []
    for _ in range(repeats + 1):
        wait()
        start = time.perf_counter()
        work()
        wait()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def _engine_ops(a: Any, b: Any, ids: Any) -> dict[str, Callable[[], Any]]:
    return {
        "add": lambda: a + b,
        "clip": lambda: tf.clip_by_value(a, 0.2, 0.8),
        "matmul": lambda: a @ b,
        "reduce": lambda: tf.reduce_sum(a, 1),
        "segment": lambda: tf.math.unsorted_segment_sum(a, ids, _SEGMENTS),
    }


def _bare_ops(cupy: Any, a: Any, b: Any, ids: Any) -> dict[str, Callable[[], Any]]:
    def segment() -> Any:
        totals = cupy.zeros((_SEGMENTS, a.shape[1]), a.dtype)
        cupy.add.at(totals, ids, a)
        return totals

    return {
        "add": lambda: a + b,
        "clip": lambda: cupy.clip(a, 0.2, 0.8),
        "matmul": lambda: a @ b,
        "reduce": lambda: a.sum(axis=1),
        "segment": segment,
    }


def report(size: int) -> None:
    """Print a row for each op on float32 matrices of `size` x `size`, once all three results agree."""
    import cupy

    random = np.random.default_rng(0)
    inputs = [*random.random((2, size, size), np.float32), random.integers(_SEGMENTS, size=size)]
    bare = _bare_ops(cupy, *map(cupy.asarray, inputs))
    wait = cupy.cuda.Device().synchronize
    seconds: dict[str, list[float]] = {name: [_median_seconds(bare[name], wait, 20)] for name in bare}
    for device, repeats in (("GPU:0", 20), ("CPU:0", 2)):
        with tf.device(device):
            for name, work in _engine_ops(*map(tf.constant, inputs)).items():
                result = work()
                assert result.device.endswith(device), f"{name} ran on {result.device}"
                np.testing.assert_allclose(result, bare[name]().get(), rtol=1e-3, err_msg=name)
                seconds[name].append(_median_seconds(work, wait, repeats))

    print(f"{'ms':<8}{'CuPy':>10}{'GPU':>10}{'CPU':>10}{'GPU/CuPy':>10}{'CPU/GPU':>10}")
    for name, (plain, gpu, cpu) in seconds.items():
        times = "".join(f"{1000 * each:10.3f}" for each in (plain, gpu, cpu))
        verdict = "within 10%" if gpu / plain <= TARGET else "MISSES the 10% target"
        print(f"{name:<8}{times}{gpu / plain:10.2f}{cpu / gpu:10.1f}  {verdict}", flush=True)


def report_models(scale: int, deadline: float) -> None:
    """Print a row for each model, once two calls of it give on the GPU what they give on the CPU."""
    import cupy

    print(f"\n{'ms':<36}{'GPU':>10}{'CPU':>10}{'CPU/GPU':>10}")
    for name, make in MODELS.items():
        if time.monotonic() > deadline:
            return  # The tests that follow then report it.
        results, seconds = [], []
        for device in ("GPU:0", "CPU:0"):
            with tf.device(device):
                work = make(tf, scale)
                results.append([work(), work()])  # A training step's second loss shows its gradients.
                seconds.append(_median_seconds(work, cupy.cuda.Device().synchronize, 1))
            ran_on = getattr(results[-1][0], "device", device)
            assert ran_on.endswith(device), f"{name} ran on {ran_on}"
        on_gpu, on_cpu = np.array(results)
        np.testing.assert_allclose(on_gpu, on_cpu, rtol=1e-2, atol=1e-4, err_msg=name)
        gpu, cpu = seconds
        print(f"{name:<36}{1000 * gpu:10.3f}{1000 * cpu:10.3f}{cpu / gpu:10.1f}", flush=True)
