"""Run jobs in processes of their own, within limits, and bring back what they report as plain data."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any

import psutil

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.running import child, sandbox
from tflite_edu.classroom.running.job import Job, ProgramStep
from tflite_edu.grading.runner import Task

_START_SECONDS = 120
_LOADED_ON_FIRST_USE = ["scipy.special", "scipy.linalg", "ml_dtypes"]
_REASONS = ("input", "exit", "memory")


class Cancelled(Exception):
    """The pool was closed during a job, whose result therefore says nothing about the student."""


@dataclass(frozen=True)
class RunResult:
    """The student's process wrote all of this but `stopped`, which is always one of our own words."""

    attempt: object = None
    error: str = ""
    stopped: str = ""  # "time", "memory", "output", "input", "exit" or "crash"
    reached: str = ""


class Pool:
    """Any number of threads may call `run`. With `fork`, each gets a fork server of its own."""

    def __init__(self, prefix: Sequence[str], fork: bool, seconds: float, megabytes: int) -> None:
        self._prefix, self._fork, self._seconds, self._megabytes = list(prefix), fork, seconds, megabytes
        self._servers: dict[int, tuple[socket.socket, contextlib.ExitStack]] = {}
        self._running: set[subprocess.Popen[bytes]] = set()
        self._cancelled = False
        self.isolated = bool(prefix)

    def run(self, task: Task, steps: list[ProgramStep]) -> RunResult:
        asked = Job(
            task=task, steps=steps, seconds=self._seconds, megabytes=self._megabytes, isolated=self.isolated
        )
        with tempfile.TemporaryFile() as job, tempfile.TemporaryFile() as result:
            job.write(json.dumps(asked).encode())
            job.seek(0)
            ending = (self._forked if self._fork else self._spawned)(job, result)
            if self._cancelled:
                raise Cancelled
            result.seek(0)
            return _read(result.read(child.LARGEST_OUTPUT), ending)

    def cancel(self) -> None:
        self._cancelled = True
        for process in list(self._running):
            _kill(process)

    def close(self) -> None:
        for _, resources in self._servers.values():
            resources.close()

    def _start(
        self, resources: contextlib.ExitStack, module: str, source: IO[bytes] | int, result: IO[bytes] | int
    ) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
        if self._cancelled:
            raise Cancelled
        folder = resources.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        complaints = resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        scratch = sandbox.SCRATCH if self._prefix else folder
        wanted = [name for name in _LOADED_ON_FIRST_USE if name in sys.modules]  # The solutions used these.
        process = subprocess.Popen(
            [*self._prefix, sys.executable, "-m", f"{__package__}.{module}", scratch, *wanted],
            stdin=source,
            stdout=result,
            stderr=complaints,
            cwd=folder,
            env=sandbox.environment(scratch),
            start_new_session=True,  # Ctrl-C must reach the grader alone, or it would pass for a crash.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._running.add(process)
        resources.callback(self._running.discard, process)
        resources.callback(process.wait)
        resources.callback(_kill, process)
        return process, complaints

    def _failure(self, complaints: IO[bytes]) -> Exception:
        if self._cancelled:
            return Cancelled()
        complaints.seek(0)
        said = complaints.read().decode(errors="replace").strip()[-1000:]
        return ClassroomError(f"the process that runs answers did not start. {said}")

    def _server(self) -> socket.socket:
        thread = threading.get_ident()
        if thread not in self._servers:
            resources = contextlib.ExitStack()
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            self._servers[thread] = resources.enter_context(ours), resources
            with theirs:
                _, complaints = self._start(resources, "forkserver", theirs.fileno(), subprocess.DEVNULL)
            ours.settimeout(_START_SECONDS + self._seconds)
            if ours.recv(64) != b"ready":
                raise self._failure(complaints)
        return self._servers[thread][0]

    def _forked(self, job: IO[bytes], result: IO[bytes]) -> str:
        server = self._server()
        try:
            socket.send_fds(server, [str(self._seconds).encode()], [job.fileno(), result.fileno()])
            reply = server.recv(64).decode()
        except OSError:
            reply = ""
        if not reply or reply.endswith("last"):
            self._servers.pop(threading.get_ident())[1].close()
        return "time" if reply.startswith("time") else ""

    def _spawned(self, job: IO[bytes], result: IO[bytes]) -> str:
        with contextlib.ExitStack() as resources:
            process, complaints = self._start(resources, "child", job, result)
            started, deadline = False, time.monotonic() + _START_SECONDS
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.02)
                size = os.fstat(result.fileno()).st_size
                if size and not started:  # Loading the engine is not the student's time.
                    started, deadline = True, time.monotonic() + self._seconds
                if process.returncode is not None or time.monotonic() > deadline:
                    if not started and process.returncode != 0:
                        raise self._failure(complaints)
                    return "time" if process.returncode is None else ""
                if size >= child.LARGEST_OUTPUT:
                    return "output"
                if _megabytes(process) > self._megabytes:
                    return "memory"


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    """The process and its descendants. In a virtual environment on Windows, Python is such a descendant."""
    with contextlib.suppress(psutil.Error):
        first = psutil.Process(process.pid)
        return [first, *first.children(recursive=True)]
    return []


def _megabytes(process: subprocess.Popen[bytes]) -> float:
    if sys.platform == "linux":  # There the kernel enforces the limit.
        return 0
    with contextlib.suppress(psutil.Error):  # A process has just ended.
        return sum(member.memory_info().rss for member in _family(process)) / 2**20
    return 0


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is not None:
        return
    if sys.platform == "win32":
        for member in _family(process):
            with contextlib.suppress(psutil.Error):
                member.kill()
    else:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)


def _read(data: bytes, ending: str) -> RunResult:
    found: dict[str, Any] = {}
    for line in data.split(b"\n", 1000):
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(message := json.loads(line), dict):
                found |= message
    reached = str(found.get("reached", ""))[:200]
    if len(data) >= child.LARGEST_OUTPUT:
        ending = "output"
    if ending or "attempt" not in found:
        claimed = found.get("stopped")
        return RunResult(stopped=ending or (claimed if claimed in _REASONS else "crash"), reached=reached)
    return RunResult(found["attempt"], str(found.get("error", ""))[:2000], reached=reached)
