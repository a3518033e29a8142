"""What an answer did on one input, read back from the runner's plain data."""

import re
from dataclasses import dataclass, field
from typing import Any

from tflite_edu.core.call_site import origin_pattern
from tflite_edu.grading import conduct, plain
from tflite_edu.grading.conduct import Conduct, StepTensor


@dataclass(frozen=True)
class Raised:
    classes: tuple[str, ...]  # Its class, then the base classes that say something.
    message: str
    line: str  # The learner's line that raised it, if that is known.
    part: str = ""  # The expression in that line.
    tensors: dict[str, StepTensor] = field(default_factory=dict)  # Those that the expression names.

    @property
    def name(self) -> str:
        return self.classes[0]

    @property
    def phrase(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def explanation(self) -> str:
        """What the engine adds to TensorFlow's phrase: the cause, and the usual fix."""
        return origin_pattern().sub("", self.message.partition("\n")[2]).strip()

    @property
    def origin(self) -> str:
        """The line that made the node, for an error that came when a graph ran."""
        found = origin_pattern().search(self.message)
        return found and found[1] or ""

    @property
    def in_the_answer(self) -> bool:
        """False if it came later, when the checker ran the answer's graph."""
        return bool(self.line)

    @property
    def gist(self) -> str:
        """Equal for two errors with the same cause, even if their nodes are numbered differently."""
        return self.name + re.sub(r"_\d+", "", self.phrase)


@dataclass(frozen=True)
class Outcome:
    result: object = None
    error: Raised | None = None
    printed: str = ""
    used: frozenset[str] | None = None  # Op types and function names; None if ops could not be watched.
    sources: tuple[str, ...] = ()
    stretched: tuple[list[int], ...] = ()
    broken_path: tuple[str, ...] = ()  # Of the first gradient that was None: the cause, and its line.
    not_finite: str = ""  # If the result holds NaN or infinity, the line that first made one.
    unread: tuple[str, ...] = ()  # Parameters that the function's code never mentions.
    conduct: Conduct = Conduct()


def read(data: Any) -> Outcome:
    """Raises ValueError if the data is not an outcome."""
    try:
        error = _raised(data["error"]) if "error" in data else None
        broken_path = tuple(map(str, data.get("broken_path") or ()))
        stretched = tuple([int(size) for size in shape] for shape in data.get("stretched") or ())
        return Outcome(
            result=None if error else plain.decode(data["result"]),
            error=error,
            printed=str(data["printed"]),
            used=frozenset(map(str, data["used"])) if "used" in data else None,
            sources=tuple(map(str, data.get("sources", ()))),
            stretched=stretched if len(stretched) == 3 else (),
            broken_path=broken_path if len(broken_path) == 2 else (),
            not_finite=str(data.get("not_finite", "")),
            unread=tuple(map(str, data.get("unread", ()))),
            conduct=conduct.read(data["conduct"]) if "conduct" in data else Conduct(),
        )
    except (AttributeError, KeyError, TypeError, OverflowError) as problem:
        raise ValueError("not an outcome") from problem


def _raised(data: Any) -> Raised:
    first, *bases = map(str, data["classes"])
    named = data.get("tensors", {})
    tensors = dict(zip(map(str, named), conduct.tensors(named.values())))
    return Raised(
        (first, *bases), str(data["message"]), str(data["line"]), str(data.get("part", "")), tensors
    )
