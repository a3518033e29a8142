"""A forward pass and the tape's walk back, as plain JSON. Values are text, ready to show."""

from typing import TypedDict

VERSION = 1


class TensorRow(TypedDict):
    name: str
    made: str  # Such as "Mul(x, 2)". Empty for a tensor that no op of this run made.
    value: str
    inputs: list[int]  # Rows.
    line: int  # 0 if it is not known.
    note: str  # Such as "variable" or "not on the tape".
    off_tape: bool


class HandedOn(TypedDict):
    """What an op's gradient rule gave for one of its inputs."""

    row: int
    gradient: str | None
    local: str  # Empty unless the gradient is the upstream gradient times this.
    product: str  # Differs from the gradient if the input was broadcast.
    total: str  # With what the input's other uses have handed on so far.


class WalkStep(TypedDict):
    type: str
    upstream: list[tuple[int, str]]  # The row of each output that a gradient has reached, and that gradient.
    handed: list[HandedOn]


class SourceGradient(TypedDict):
    row: int
    gradient: str | None
    reasons: list[str]  # Why it is None.
    breaks: list[int]  # The rows at which its path breaks.


class TapeRecording(TypedDict):
    version: int
    code: list[str]
    rows: list[TensorRow]
    target: int
    seed: str  # Empty if the tape has no way back from the target.
    steps: list[WalkStep]
    sources: list[SourceGradient]
