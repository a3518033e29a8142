"""Time `tflite-edu grade` beside nbgrader on the same answers to five exercises. Linux only.

python benchmarks/grading_speed.py          about three minutes: nbgrader and --no-fork grade a sample
python benchmarks/grading_speed.py --full   both grade all 40
"""

import argparse
import csv
import json
import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tflite_edu.grading import catalog  # noqa: E402

EXERCISES = [
    f"clipping.{name}" for name in ["relu6", "safe_log", "clip_rows", "clip_by_hand", "share_clipped"]
]
CLASS = 40
ENVIRONMENT = os.environ | {
    "PYTHONPATH": str(ROOT),
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
}


def run(folder: Path, module: str, *arguments: str) -> tuple[float, float]:
    """Seconds from start to exit, and the peak megabytes of the command with all that it starts."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        command = [sys.executable, "-m", module, *arguments]
        process = psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        while True:
            try:
                status = process.wait(0.25)
                break
            except psutil.TimeoutExpired:
                peak = max(peak, sum(map(resident, [process, *process.children(recursive=True)])))
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
    return time.perf_counter() - start, peak / 2**20


def resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def answered(template: Path, student: int) -> str:
    """Three answers in four are right. No two students' cells have the same text, so none can be reused."""
    rng, notebook = random.Random(student), json.loads(template.read_bytes())
    for cell in notebook["cells"]:
        if "answer" in cell["metadata"].get("tags", []):
            exercise = catalog.find(cell["metadata"]["exercise"])
            mistake = rng.choice(list(exercise.mistakes.values())).function
            text = exercise.text_of(exercise.solution if rng.random() < 0.75 else mistake)
            cell["source"] = f"{text}  # student {student}"
    return json.dumps(notebook)


def scores(path: Path, column: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[column]: float(row["score"]) for row in csv.DictReader(file)}


def ours(folder: Path, count: int, *options: str) -> tuple[float, dict[str, float]]:
    place = Path(tempfile.mkdtemp(dir=folder))
    (place / "in").mkdir()
    for student in range(count):
        (place / "in" / f"s{student}.ipynb").write_text(answered(folder / "hw/student/hw.ipynb", student))
    seconds, megabytes = run(place, "tflite_edu.cli", "grade", "../hw", "in", "--out", "out", *options)
    show(" ".join(["tflite-edu", *options]), count, seconds, megabytes)
    return seconds, scores(place / "out" / "grades.csv", "student")


def nbgrader(folder: Path, count: int) -> tuple[float, dict[str, float]]:
    shutil.copytree(folder / "hw/instructor/nbgrader", folder / "source/hw")
    run(folder, "nbgrader", "generate_assignment", "hw")
    for student in range(count):
        (place := folder / "submitted" / f"s{student}" / "hw").mkdir(parents=True)
        (place / "hw.ipynb").write_text(answered(folder / "release/hw/hw.ipynb", student))
    seconds, megabytes = run(folder, "nbgrader", "autograde", "hw")
    show("nbgrader", count, seconds, megabytes)
    start_up, _ = run(folder, "nbgrader", "autograde", "hw")  # With nothing left to grade.
    run(folder, "nbgrader", "export")
    whole_class = start_up + (seconds - start_up) * CLASS / count
    return whole_class, scores(folder / "grades.csv", "student_id")


def show(grader: str, count: int, seconds: float, megabytes: float) -> None:
    print(f"{grader:22} {count:11} {seconds:8.1f} {seconds / count:7.3f} {megabytes:8.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--full", action="store_true", help="give nbgrader and --no-fork all 40")
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 1000], help="larger classes to time")
    args = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    print(f"{'grader':22} submissions  seconds    each  peak MB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(folder, "tflite_edu.cli", "assign", *EXERCISES, "--out", "hw", "--nbgrader")
        seconds, our_scores = ours(folder, CLASS)
        their_seconds, their_scores = nbgrader(folder, CLASS if args.full else 5)
        _, unforked_scores = ours(folder, CLASS if args.full else 4, "--no-fork")
        for size in args.sizes:
            ours(folder, size)
    if not their_scores.items() | unforked_scores.items() <= our_scores.items():
        sys.exit(f"The scores differ: {our_scores}, {their_scores}, {unforked_scores}")
    how = "measured" if args.full else "extrapolated"
    print(f"\nThe scores agree. For {CLASS}, nbgrader takes {their_seconds:.0f} s ({how}), ", end="")
    print(f"{their_seconds / seconds:.1f} times as long.")


if __name__ == "__main__":
    main()
