"""The definition of an op: its inputs, dtypes, shape rule, kernel and gradient, all in one place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from tflite_edu.core.values import dims
from tflite_edu.core.values.dtypes import ALL, BOOL, INDICES, OPAQUE, DType, DTypes, int16

Rule = Callable[..., Any]
Attrs = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Role:
    """What one input of an op is for."""

    dtypes: DTypes | None = None  # None means the op's own dtype, which all such inputs share.
    ranks: tuple[int, ...] = ()  # Only a setting has these: the ranks that it may have.
    many: bool = False  # Stands for any number of inputs.


DATA = Role()
MANY_DATA = Role(many=True)
INDEX = Role(INDICES)
WIDE_INDEX = Role(INDICES | {int16})
CONDITION = Role(BOOL)
ANYTHING = Role(ALL | OPAQUE, many=True)

# A setting is a small input that steers an op, such as an axis or a shape. It may be a tensor like any
# other, but kernels get it as Python numbers, and shape rules get as much of it as is known.
INT = Role(INDICES, ranks=(0,))
INTS = Role(INDICES, ranks=(1,))
INT_OR_INTS = Role(INDICES, ranks=(1, 0))  # Arrives as a list either way.
INT_TABLE = Role(INDICES, ranks=(2,))
NUMBER = Role(ranks=(0,))

NO_GRADIENT: tuple[Rule | None, ...] = ()  # The result does not vary smoothly, so the gradient is None.


@dataclass(slots=True, eq=False)
class Op:
    """One kind of operation. It never knows whether it runs eagerly, in a graph or under a tape.

    Keyword arguments given to `apply` are the op's attributes, and reach every rule as `**attrs`.
    """

    type: str

    kernel: Rule
    """`kernel(xp, *arrays, **attrs)` computes the result. `xp` is NumPy, or CuPy on a GPU."""

    inputs: dict[str, Role] = field(default_factory=lambda: {"x": DATA})

    dtypes: DTypes = ALL
    """The dtypes that the DATA inputs may have."""

    shape: Rule = dims.unchanged
    """`shape(*shapes, **attrs)` gives the result's shape, or raises a `Refusal`."""

    result: DType | Rule | None = None
    """The result's dtype, if not that of the inputs, or `result(dtype, **attrs)`. A list: several results."""

    gradient: Sequence[Rule | None] | Rule | None = None
    """For each input, `rule(upstream, result, *inputs, **attrs)`; or one rule that returns them all."""

    checks_itself: bool = False
    """The kernel fails on every bad shape, so the shape rule is consulted only to explain a failure."""

    foresee: Rule | None = None
    """`foresee(node, known_inputs)` gives what is known of the result's value while a graph is built."""

    expand: Rule | None = None
    """`expand(*tensors, **attrs)` is called in place of `apply` when a traced graph is replayed."""

    stateful: bool = False
    """Running it twice is not the same as running it once."""

    remembers: bool = False
    """The kernel gets `memory`, a dict that lasts from one run to the next."""

    raw: bool = False
    """The kernel moves the engine's own objects about: it gets no `xp`, and nothing is copied or cast."""

    rounds_as_float16: bool = False
    """The result hinges on how float16 rounds a step on the way, so the kernel must not get float32."""

    cpu_only: bool = False

    also_admits: DTypes = frozenset()
    """Dtypes that TensorFlow's definition admits, but for which it has no kernel. A graph accepts them,
    and they are refused only when the op is to run, with another class of error."""

    runs_subgraphs: bool = False
    """Its attributes are graphs. The kernel gets `gpu`, and `save`: whether its last result will be read."""

    backward: Rule | None = None
    """In place of `gradient`: `backward(step, upstream, wanted)` is told which inputs need one."""

    narrow: Rule | None = None
    """`narrow(indices, **attrs)` gives attributes that compute only those results, and the inputs used."""

    elementwise: bool = False
    """Each result depends only on the inputs' elements at its own place, however they are arranged."""

    random: bool = False
    """Its only state is its own stream of numbers, so a function need not run it if the result is unused."""

    moves_only: bool = False
    """It moves or counts elements and does no arithmetic, so 16-bit floats need not be widened for it."""

    fixed_roles: tuple[Role, ...] = field(init=False)

    def __post_init__(self) -> None:
        roles = tuple(self.inputs.values())
        self.fixed_roles = () if any(role.many for role in roles) else roles

    def roles(self, count: int) -> Sequence[Role]:
        """The role of each of `count` inputs."""
        return self.fixed_roles or _roles(self, count)

    def input_names(self, count: int) -> list[str]:
        if self.fixed_roles:
            return list(self.inputs)
        extra = count - len(self.inputs)
        return [name for name, role in self.inputs.items() for _ in range(1 + extra if role.many else 1)]

    def result_dtype(self, dtype: DType | None, attrs: Attrs) -> Any:
        if self.result is None:
            return dtype
        return self.result if isinstance(self.result, DType) else self.result(dtype, **attrs)


@lru_cache(256)
def _roles(op: Op, count: int) -> tuple[Role, ...]:
    return tuple(op.inputs[name] for name in op.input_names(count))


def from_attr(_: DType | None, /, dtype: DType, **_attrs: object) -> DType:
    """A `result` rule: the attribute `dtype` says it."""
    return dtype


def handed_on(value: Any) -> Any:
    """The kernel of a raw op that changes nothing."""
    return value


def passed_through(upstream: Any, *_tensors: object, **_attrs: object) -> Any:
    """A gradient rule: the input affects the result one for one."""
    return upstream
