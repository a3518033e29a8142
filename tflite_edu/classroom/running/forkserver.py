"""A process with the engine loaded, which forks a child for each job. Linux only.

Jobs and results travel through pipes that are handed to the child, so no student's work is ever in this
process's memory, where a later child could find it. In a sandbox this is process 1, which its children cannot
signal. If one leaves a process or a file behind, it ends, and the kernel discards the whole sandbox.
"""

import contextlib
import ctypes
import gc
import os
import shutil
import signal
import socket
import sys

from tflite_edu import as_tensorflow
from tflite_edu.classroom.running import child
from tflite_edu.core import releases
from tflite_edu.grading import plain, runner

_PR_SET_DUMPABLE = 4


def main(scratch: str, modules: list[str]) -> None:
    os.chdir(scratch)
    child.load(modules)
    _warm_up()
    _clean_up()
    ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)  # Children cannot trace this process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    grader = socket.socket(fileno=0)
    grader.sendall(b"ready")
    while True:
        request, handles, _, _ = socket.recv_fds(grader, 64, 2)
        if not request:
            return
        if (pid := os.fork()) == 0:
            os.setsid()
            for standard, handle in enumerate(handles):  # This also closes the child's copy of the socket.
                os.dup2(handle, standard)
                os.close(handle)
            child.main()
        for handle in handles:
            os.close(handle)
        _wait(pid)
        if not _clean_up():
            return
        grader.sendall(b"ready")


def _warm_up() -> None:
    """Do once what every child would otherwise do first."""
    import numpy.random  # noqa: F401

    case = plain.encode({"x": plain.array([1.0, 2.0])})
    for release in releases.RELEASES:
        as_tensorflow(release)
        task = runner.Task(name="f", release=release, parameters=["x"], placeholders={}, cases=[case])
        runner.run_text(task, "def f(x): return tf.reduce_sum(x * 2)")
    gc.freeze()  # Collecting would touch, and so copy, every page in every child.


def _wait(pid: int) -> None:
    """Until the child ends. Its process group is gone afterwards."""
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def _clean_up() -> bool:
    """Empty the scratch folder, and say whether the next child can start afresh."""
    try:
        for entry in os.scandir():
            (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
    except (OSError, RecursionError):
        return False
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return os.access(".", os.R_OK | os.W_OK | os.X_OK)
    return False


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
