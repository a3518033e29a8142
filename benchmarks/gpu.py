"""Check the engine on a real GPU, and time it there: `python benchmarks/gpu.py`.

It needs NumPy, SciPy, ml_dtypes, CuPy and pytest, but no install of the project.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TESTS = ["test_recorded.py", "test_differences.py", "test_placement.py"]


def run_tests(on_the_double: bool, processes: int, deadline: float) -> bool:
    """CuPy compiles each kernel on first use, on one core, so the tests are shared among processes."""
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]
    command += ["-m", "slow or not slow", *(str(ROOT / "tests" / "gpu" / name) for name in TESTS)]
    environment = {**os.environ, "TFLITE_EDU_TEST_GPU": "double" if on_the_double else "real"}
    passed = True
    with ExitStack() as cleanup:
        parts = []
        for part in range(processes):
            log = cleanup.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
            environment["TFLITE_EDU_TEST_SHARE"] = f"{part}/{processes}"
            process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=log, stderr=log)
            cleanup.enter_context(process)
            cleanup.callback(process.kill)
            parts.append((process, log))
        for number, (process, log) in enumerate(parts, 1):
            try:
                status = process.wait(max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                status = None
                print(f"Part {number} ran out of time. CuPy keeps what it has compiled, so run this again.")
            log.seek(0)
            output = log.read().strip()
            print(f"Part {number} of {processes}: {output.splitlines()[-1] if status == 0 else output}")
            passed &= status == 0
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=8192, help="side of the timed matrices (needs 2 GB)")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the models' batches and rounds")
    parser.add_argument("--processes", type=int, default=min(8, os.cpu_count() or 1))
    parser.add_argument("--minutes", type=float, default=7.5, help="when to give up")
    parser.add_argument("--double", action="store_true", help="rehearse on the test double, with no GPU")
    args = parser.parse_args()
    if min(args.processes, args.size, args.scale) < 1:
        parser.error("--processes, --size and --scale must be at least 1")
    deadline = time.monotonic() + 60 * args.minutes

    sys.path.insert(0, str(ROOT))
    import gpu_timings

    from tflite_edu.core.devices import machine

    if args.double:
        from tests.gpu.double import MODULES

        sys.modules.update(MODULES)
        print("This is a rehearsal on the test double. Its timings mean nothing.")
    if machine.cupy is None:
        print(f"There is no GPU to check: {machine.why_no_gpu}.", file=sys.stderr)
        return 2
    gpu_timings.report(args.size)
    gpu_timings.report_models(args.scale, deadline)
    if not args.double:
        name = machine.cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
        print(f"{name}, CuPy {machine.cupy.__version__}")
        machine.cupy.get_default_memory_pool().free_all_blocks()  # The tests' processes need the room.
    passed = run_tests(args.double, args.processes, deadline)
    print("All results agree." if passed else "FAILED")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
