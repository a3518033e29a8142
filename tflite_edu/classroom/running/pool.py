"""Start and end the processes in which jobs run."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass

import psutil

from tflite_edu.classroom.errors import MachineFault
from tflite_edu.classroom.running import sandbox, watch
from tflite_edu.classroom.running.job import Job, Limits
from tflite_edu.classroom.running.sandbox import Confinement
from tflite_edu.classroom.running.watch import Messages

_LOADED_ON_FIRST_USE = ["scipy.special", "scipy.linalg", "ml_dtypes"]
_LEAST_FREE_BYTES = 2**20
_CLEAN_UP_SECONDS = 5


class Cancelled(Exception):
    """The pool was closed during a job, whose result therefore says nothing about the student."""


@dataclass(frozen=True)
class _ForkServer:
    process: subprocess.Popen[bytes]
    socket: socket.socket
    resources: contextlib.ExitStack


class Pool:
    """Any number of threads may call `run`. With `fork`, each gets fork servers of its own."""

    def __init__(self, confinement: Confinement, fork: bool, limits: Limits) -> None:
        self._confinement, self._fork = confinement, fork
        self._servers: dict[tuple[int, tuple[str, ...]], _ForkServer] = {}  # By thread and modules.
        self._running: set[subprocess.Popen[bytes]] = set()
        self._cancelled = False
        self.limits, self.isolated = limits, bool(confinement.prefix)

    def run(self, job: Job) -> Messages:
        """Raises MachineFault, and Ungradable for a job that takes too long in all."""
        try:
            self._need_space()
            messages = self._forked(job) if self._fork else self._spawned(job)
            self._need_space()
        except OSError as error:
            raise MachineFault(str(error)) from error
        finally:
            if self._cancelled:
                raise Cancelled
        return messages

    def cancel(self) -> None:
        self._cancelled = True
        for process in list(self._running):
            _kill(process)

    def close(self) -> None:
        """End the fork servers. A later job starts another."""
        while self._servers:
            self._servers.popitem()[1].resources.close()

    def _need_space(self) -> None:
        """Without a sandbox, the files that a notebook writes go to the temporary folder."""
        if not self.isolated and shutil.disk_usage(folder := tempfile.gettempdir()).free < _LEAST_FREE_BYTES:
            raise MachineFault(f"the temporary folder, {folder}, is full")

    def _start(
        self,
        resources: contextlib.ExitStack,
        command: str,
        modules: tuple[str, ...],
        source: int,
        channel: int,
    ) -> subprocess.Popen[bytes]:
        if self._cancelled:
            raise Cancelled
        scratch = sandbox.SCRATCH
        if not self.isolated:
            scratch = resources.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            if self._confinement.user is not None:
                shutil.chown(scratch, self._confinement.user)
        process = subprocess.Popen(
            [*self._confinement.prefix, sys.executable, "-m", f"{__package__}.{command}", scratch, *modules],
            stdin=source,
            stdout=channel,
            stderr=subprocess.PIPE,
            cwd="/" if self.isolated else scratch,
            env=sandbox.environment(scratch),
            start_new_session=True,  # Ctrl-C must reach the grader alone, or it would pass for a crash.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **self._confinement.identity,
        )
        assert process.stderr is not None
        self._running.add(process)
        resources.callback(self._running.discard, process)
        resources.callback(process.stderr.close)
        resources.callback(process.wait)
        resources.callback(_kill, process)
        return process

    def _spawned(self, job: Job) -> Messages:
        with contextlib.ExitStack() as resources:
            process = self._start(resources, "child", _to_load(job), subprocess.PIPE, subprocess.PIPE)
            assert process.stdin is not None and process.stdout is not None
            messages = watch.follow(process.pid, job, process.stdin, process.stdout, self.limits)
            if not messages.started:
                raise _did_not_start(process)
            return messages

    def _new_server(self, modules: tuple[str, ...]) -> _ForkServer:
        with contextlib.ExitStack() as resources:
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            resources.enter_context(ours)
            with theirs:
                process = self._start(resources, "forkserver", modules, theirs.fileno(), subprocess.DEVNULL)
            if not _is_ready(ours, watch.START_SECONDS):
                raise _did_not_start(process)
            return _ForkServer(process, ours, resources.pop_all())

    def _forked(self, job: Job) -> Messages:
        owner = threading.get_ident(), _to_load(job)
        server = self._servers.pop(owner, None) or self._new_server(owner[1])
        with contextlib.ExitStack() as unless_reused:
            unless_reused.enter_context(server.resources)
            (their_source, source), (channel, their_channel) = os.pipe(), os.pipe()
            pipes = open(source, "wb"), open(channel, "rb")  # noqa: SIM115
            with open(their_source, "rb"), open(their_channel, "wb"):
                socket.send_fds(server.socket, [b"run"], [their_source, their_channel])
            messages = watch.follow(server.process.pid, job, *pipes, self.limits)
            if not messages.started:
                raise _did_not_start(server.process)
            if not messages.stop and _is_ready(server.socket, _CLEAN_UP_SECONDS):
                self._servers[owner] = server
                unless_reused.pop_all()
            return messages


def _to_load(job: Job) -> tuple[str, ...]:
    """Slow imports to make beforehand, where they take none of the student's time."""
    modules = [name for name in _LOADED_ON_FIRST_USE if name in sys.modules]  # The solutions used these.
    draws = any("matplotlib" in cell["text"] for cell in job["program"]["cells"])
    return (*modules, "matplotlib.pyplot") if draws else tuple(modules)


def _is_ready(server: socket.socket, seconds: float) -> bool:
    server.settimeout(seconds)
    with contextlib.suppress(OSError):
        return server.recv(64) == b"ready"
    return False


def _did_not_start(process: subprocess.Popen[bytes]) -> MachineFault:
    _kill(process)
    assert process.stderr is not None
    said = process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2][-300:]
    return MachineFault(f"Python did not start: {said}" if said else "Python did not start")


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is not None:
        return
    for member in watch.family(process.pid):
        with contextlib.suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
