"""What an answer did on one input, read back from the runner's plain data."""

import re
from dataclasses import dataclass
from typing import Any

from tflite_edu.grading import plain


@dataclass(frozen=True)
class Raised:
    classes: tuple[str, ...]  # Its class, then the base classes that say something.
    message: str
    line: str  # The learner's line that raised it, if that is known.

    @property
    def name(self) -> str:
        return self.classes[0]

    @property
    def gist(self) -> str:
        """Equal for two errors with the same cause, even if their nodes are numbered differently."""
        return self.name + re.sub(r"_\d+", "", self.message.partition("\n")[0])


@dataclass(frozen=True)
class Outcome:
    result: object = None
    error: Raised | None = None
    printed: str = ""
    used: frozenset[str] | None = None  # Op types and function names; None if ops could not be watched.
    sources: tuple[str, ...] = ()
    stretched: tuple[list[int], ...] = ()


def read(data: Any) -> Outcome:
    """Raises ValueError if the data is not an outcome."""
    try:
        error = None
        if "error" in data:
            first, *bases = map(str, data["error"]["classes"])
            error = Raised((first, *bases), str(data["error"]["message"]), str(data["error"]["line"]))
        stretched = tuple([int(size) for size in shape] for shape in data.get("stretched") or ())
        return Outcome(
            result=None if error else plain.decode(data["result"]),
            error=error,
            printed=str(data["printed"]),
            used=frozenset(map(str, data["used"])) if "used" in data else None,
            sources=tuple(map(str, data.get("sources", ()))),
            stretched=stretched if len(stretched) == 3 else (),
        )
    except (AttributeError, KeyError, TypeError, OverflowError) as problem:
        raise ValueError("not an outcome") from problem
