"""Some calls of a `tf.function`, as plain JSON. Lines and traces are numbered from 1."""

from typing import TypedDict

VERSION = 1


class RecordedTrace(TypedDict):
    takes: list[str]  # For each parameter.
    lines: list[int]  # Those that added ops to its graph.
    statements: list[tuple[int, str]]  # For an `if` or a loop: "If", "While", "branch" or "unrolled".


class RecordedCall(TypedDict):
    text: str
    trace: int  # 0 if the call failed before it had one.
    is_new: bool
    differences: list[list[str]]  # If the trace is new: for each earlier trace, why the call does not fit it.
    advice: list[str]
    python: list[tuple[int, int]]  # A line, and how often Python ran it.
    graph: list[tuple[int, str, int]]  # A line, a type of op, and how often the graph ran it.
    python_printed: str
    graph_printed: str
    result: str
    error: tuple[str, str] | None  # Its class and its message.


class CallsRecording(TypedDict):
    version: int
    code: list[str]
    rewritten: str  # By AutoGraph. Empty if it is off, or was not asked for.
    traces: list[RecordedTrace]
    calls: list[RecordedCall]
