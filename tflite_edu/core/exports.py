"""`@export`: a definition says what TensorFlow calls it, and in which releases.

The public modules are written from these records by `scripts/write_namespaces.py`, and the op reference
reads them too.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from tflite_edu.core.habits import with_keyword_advice

Definition = TypeVar("Definition", bound=Callable[..., Any])


class Export(NamedTuple):
    """One public function, class or constant. `export` describes the fields."""

    names: Sequence[str]
    v1: Sequence[str]
    since: str | Mapping[str, str]
    v0: str = ""
    formerly: str = ""
    instead: str = ""
    shape: str | Callable[..., Any] = ""
    data: Sequence[str] | None = None
    probe: bool = True


EXPORTS: dict[tuple[str, str], Export] = {}  # By the defining module, and the name there.


def export(
    *names: str,
    v1: Sequence[str] | None = None,
    since: str | Mapping[str, str] = "0.12",
    v0: str = "",
    formerly: str = "",
    instead: str = "",
    shape: str | Callable[..., Any] = "",
    data: Sequence[str] | None = None,
    probe: bool = True,
) -> Callable[[Definition], Definition]:
    """Make a definition public, under `names` in 2.21, such as "math.log".

    v1        Its names in 1.x and in compat.v1, if they differ.
    since     The first of our releases to have those, though not before their module; or the release of each.
    v0        A further name, which only 0.12 has.
    formerly  A name that it had before 1.0, which no release here has.
    instead   What to write in 2.x, if that has dropped it.

    For the op reference:

    shape     The result's shape, as a sentence or a shape rule, if it is not the rule of a single op.
    data      The parameters that carry its data, if their names mislead.
    probe     False if its example cannot show which ops it runs, and on which dtypes.
    """
    record = Export(names, names if v1 is None else v1, since, v0, formerly, instead, shape, data, probe)

    def register(definition: Definition) -> Definition:
        EXPORTS[definition.__module__, definition.__name__] = record
        return with_keyword_advice(definition)

    return register


def export_constant(
    module: str, attribute: str, *names: str, v1: Sequence[str] | None = None, since: str = "0.12"
) -> None:
    """The same for a value, which cannot be decorated."""
    EXPORTS[module, attribute] = Export(names, names if v1 is None else v1, since)
