"""The command and environment in which students' code runs, inside bubblewrap where that works."""

import contextlib
import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import markupsafe
import numpy as np

import tflite_edu
from tflite_edu import _paths, locale

SCRATCH = "/scratch"
_PACKAGE = Path(tflite_edu.__file__).resolve().parent
_SYSTEM = ["/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/nix/store"]
_KEPT_VARIABLES = ["PATH", "SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"]
_NOBODY = 65534
_DENIED_BY_APPARMOR = re.compile(r"uid map: Permission denied|RTM_NEW\w+: Operation not permitted")
_APPARMOR_ADVICE = (
    "Ubuntu 24.04 and later block it for ordinary users, until an AppArmor profile allows it. "
    "docs/classroom.md gives the profile, under Safety"
)


@dataclass(frozen=True)
class Confinement:
    """How to start students' code."""

    prefix: Sequence[str] = ()  # The command that isolates it.
    user: int | None = None  # Who runs it, if not the grader's own user.
    obstacle: str = ""  # Why there is no prefix.

    @property
    def identity(self) -> dict[str, Any]:
        """As `subprocess` takes it."""
        return {} if self.user is None else {"user": self.user, "group": self.user, "extra_groups": []}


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
        locale.VARIABLE: locale.language(),  # English too, or a notebook's first cell would choose.
        # Without a fork server, each process would otherwise list the machine's fonts again.
        **({} if sys.platform == "linux" else {"MPLCONFIGDIR": str(Path.home() / ".matplotlib")}),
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
    with contextlib.suppress(OSError):  # `find` will say so.
        return b"--size" in subprocess.run([program, "--help"], capture_output=True).stdout
    return False


def find(private: Sequence[Path], user: int | None = None) -> Confinement:
    """Isolation, where this machine allows it."""
    if sys.platform != "linux":
        return Confinement(obstacle="bubblewrap exists only on Linux")
    if not shutil.which("bwrap"):
        return Confinement(user=user, obstacle="bubblewrap is not installed")
    wanted = Confinement(bubblewrap(private), user)
    if not (error := _error_in(wanted, "-S", "-c", "")):
        return wanted
    advice = f". {_APPARMOR_ADVICE}" if _DENIED_BY_APPARMOR.search(error) else ""
    return Confinement(user=user, obstacle=f"bubblewrap does not work here: {error}{advice}")


def find_without_root(private: Sequence[Path]) -> Confinement:
    """Like `find`, for a grader that runs as root. The code then runs as `nobody`, wherever that can be."""
    if not _error_in(Confinement(user=_NOBODY), "-c", f"import {__package__}.child"):
        return find(private, _NOBODY)
    # Python is in a folder that only root may enter. A sandbox can still show it to its own `nobody`.
    if (found := find(private)).prefix:
        program, *options = found.prefix
        mapped = Confinement(
            [program, "--unshare-user", "--uid", str(_NOBODY), "--gid", str(_NOBODY), *options]
        )
        return found if _error_in(mapped, "-S", "-c", "") else mapped
    return Confinement(obstacle=f"{found.obstacle}, and only root can run this Python")


def _error_in(confinement: Confinement, *arguments: str) -> str:
    """Why Python cannot be run like this, if it cannot."""
    try:
        trial = subprocess.run(
            [*confinement.prefix, sys.executable, *arguments],
            capture_output=True,
            cwd="/",
            env=environment(SCRATCH),
            timeout=60,
            **confinement.identity,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (trial.stderr.decode(errors="replace").strip() or "it failed") if trial.returncode else ""
