"""Run workloads.py on this engine and on TensorFlow 2.21, back to back, and print a table of the ratios.

python benchmarks/engine_speed.py
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

TURNS = 3


def measure(engine: str) -> dict[str, float]:
    environment = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3", "CUDA_VISIBLE_DEVICES": "-1"}
    environment["TFLITE_EDU_DEFAULT_DEVICE"] = "cpu"
    environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def run(*arguments: str) -> str:
        done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{engine} could not be measured:\n{done.stderr}")
        return done.stdout

    run("-c", f"import {engine}")  # Leaves its bytecode cached.
    return json.loads(run(str(Path(__file__).with_name("workloads.py")), engine))


def best_of(runs: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: min(run[name] for run in runs) for name, value in runs[0].items() if value is not None}


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.1f} us" if seconds < 1e-3 else f"{seconds * 1e3:.1f} ms"


def ratio(times: float) -> str:
    return f"{times:.1f}" if times >= 1 else f"{times:.2g}"


def main() -> None:
    # The two take turns, so that a slow spell of the machine does not fall on one alone.
    turns = [(measure("tflite_edu"), measure("tensorflow")) for _ in range(TURNS)]
    ours, theirs = (best_of(runs) for runs in zip(*turns))
    print("| Work | TensorFlow | tflite_edu | Times better | Time against plain NumPy or SciPy |")
    print("| --- | --- | --- | --- | --- |")
    for name, value in theirs.items():
        show = "{:.0f} MB".format if name.endswith("megabytes") else duration
        plain = ours.get(name.replace("large/", "plain/")) if name.startswith("large/") else None
        against = f"{ours[name] / plain:.2f}" if plain else ""
        print(f"| {name} | {show(value)} | {show(ours[name])} | {ratio(value / ours[name])} | {against} |")
    print("\n| Group | Geometric mean | Lowest |\n| --- | --- | --- |")
    for kind in ("small/", "large/", "model/"):
        ratios = {name: theirs[name] / ours[name] for name in theirs if name.startswith(kind)}
        lowest, name = min(zip(ratios.values(), ratios))
        print(f"| {kind} | {ratio(geometric_mean(ratios.values()))} | {ratio(lowest)}: {name} |")


if __name__ == "__main__":
    main()
