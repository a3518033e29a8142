"""The command and environment in which students' code runs, inside bubblewrap where that works."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import markupsafe
import numpy as np

import tflite_edu
from tflite_edu import _paths

SCRATCH = "/scratch"
_PACKAGE = Path(tflite_edu.__file__).resolve().parent
_SYSTEM = ["/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/nix/store"]
_KEPT_VARIABLES = ["PATH", "SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"]


def _libraries() -> list[str]:
    needed = [str(Path(module.__file__ or "").parents[1]) for module in (np, markupsafe)]
    places = [*site.getsitepackages(), site.getusersitepackages(), *needed]
    return [place for place in dict.fromkeys(places) if os.path.isdir(place)]


def environment(scratch: str) -> dict[str, str]:
    """Without the instructor's own variables, which may hold tokens."""
    return {
        **{name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], scratch),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
        "PYTHONPATH": os.pathsep.join(dict.fromkeys([str(_PACKAGE.parent), *_libraries()])),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONSAFEPATH": "1",
        "MPLBACKEND": "Agg",
        "CUDA_VISIBLE_DEVICES": "",
    }


def bubblewrap(private: Iterable[Path]) -> list[str]:
    """A command prefix that shows only the system, Python and this package, less anything private in them."""
    wanted = [*_SYSTEM, sys.prefix, sys.base_prefix, *_libraries(), str(_PACKAGE)]
    shown: list[Path] = []
    for path in sorted({Path(each) for each in wanted} | {Path(each).resolve() for each in wanted}):
        if path.exists() and path != path.parent and not any(path.is_relative_to(each) for each in shown):
            shown.append(path)
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
    command += ["--as-pid-1", "--cap-drop", "ALL", "--dev", "/dev"]
    for path in shown:
        command += ["--ro-bind", str(path), str(path)]

    courses = [_PACKAGE / "_course", *(Path(place, "tflite_edu", "_course") for place in _libraries())]
    secrets = {
        path.resolve() for path in [*private, *courses, _paths.EXERCISES, _paths.BOOK] if path.exists()
    }
    for secret in sorted(secrets):
        if any(other in secret.parents for other in secrets):
            continue
        for path in shown:
            if secret.is_relative_to(real := path.resolve()):
                inside = str(path / secret.relative_to(real))
                mask = ["--tmpfs", inside, "--remount-ro"] if secret.is_dir() else ["--ro-bind", os.devnull]
                command += [*mask, inside]
    command += ["--size", str(64 * 2**20)] if _knows_size(command[0]) else []
    return [*command, "--tmpfs", SCRATCH, "--chdir", SCRATCH, "--remount-ro", "/dev", "--remount-ro", "/"]


def _knows_size(program: str) -> bool:
    return b"--size" in subprocess.run([program, "--help"], capture_output=True).stdout


def find(private: Sequence[Path]) -> tuple[list[str], str]:
    """The prefix that isolates a command, or an empty one and the reason."""
    if sys.platform != "linux":
        return [], "bubblewrap exists only on Linux"
    if not shutil.which("bwrap"):
        return [], "bubblewrap is not installed"
    try:
        prefix = bubblewrap(private)
        command = [*prefix, sys.executable, "-S", "-c", ""]
        trial = subprocess.run(command, capture_output=True, env=environment(SCRATCH), timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        return [], f"bubblewrap does not work here: {error}"
    if trial.returncode:
        return [], f"bubblewrap does not work here: {trial.stderr.decode(errors='replace').strip()}"
    return prefix, ""
