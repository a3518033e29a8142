"""What a recipe is, and the seeded choices that it draws a call with."""

from dataclasses import dataclass

import numpy as np

FLOATS = ["float32", "float64"]
COMPLEX = ["complex64", "complex128"]
INEXACT = [*FLOATS, *COMPLEX]
COMMON = [*FLOATS, "int32", "int64"]
EVERY = [*COMMON, *COMPLEX, "float16", "bool", "int8", "int16", "uint8", "uint16", "uint32"]
EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, np.inf, -np.inf, np.nan]

RECIPES = {}


def recipe(*names):
    """Register `function(d, f)`, which gets a `Drawer` and "tf.<name>", and returns the code of a call."""

    def register(function):
        for name in " ".join(names).split() or [function.__name__]:
            assert name not in RECIPES, f"{name} has two recipes"
            RECIPES[name] = function
        return function

    return register


@dataclass(frozen=True, eq=False)
class Call:
    name: str
    code: str  # An expression in `tf`, `np` and the names of the arrays.
    arrays: dict
    static: dict  # For each array, what a placeholder for it is told of its shape.
    fixed: str = ""  # The names of the arrays for which no gradient is to be taken.

    def __str__(self):
        lines = [
            f"  {key}: {x.dtype} {list(x.shape)}, static {self.static[key]}: {x.tolist()}"
            for key, x in self.arrays.items()
        ]
        return "\n".join([self.code, *lines])


class Drawer:
    """Draws the parts of one call. Each array becomes the next of a, b, c and so on."""

    def __init__(self, rng, turn, smooth):
        self.rng = rng
        self.turn = turn  # How many calls of this op came before.
        self.smooth = smooth  # Only double precision, with no ties, edges or empty axes: for gradients.
        self.arrays = {}

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def flag(self):
        return self.pick(False, True)

    def int(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def stray(self):
        """Whether to make a mistake on purpose."""
        return not self.smooth and self.rng.random() < 0.08

    def dtype(self, choices=EVERY):
        """The choices take turns, so that a few calls try them all."""
        if self.smooth:
            doubles = [each for each in ("float64", "complex128", "float64") if each in choices]
            choices = doubles or choices
        return choices[self.turn % len(choices)]

    def scaled(self, size):
        """Marks a number as a size. The tests leave it small, and benchmarks/sweep.py makes it large."""
        return size

    def length(self, low, high):
        return self.scaled(self.int(low, high))

    def size(self):
        return self.scaled(self.pick(1, 2, 3) if self.smooth else self.pick(0, 1, 1, 2, 2, 2, 3, 3, 3, 4))

    def shape(self, least=0, most=4):
        return [self.size() for _ in range(self.int(least, most))]

    def full_shape(self, least, most):
        return [self.length(1, 3) for _ in range(self.int(least, most))]

    def axis(self, shape):
        """Now and then out of range."""
        return len(shape) if not shape or self.stray() else self.int(-len(shape), len(shape) - 1)

    def axes(self, shape):
        some = [int(i) - len(shape) * self.flag() for i in self.rng.permutation(len(shape))[: self.int(0, 2)]]
        return self.pick(None, self.axis(shape), some)

    def partner(self, shape):
        """A shape that usually broadcasts with this one."""
        tail = shape[self.int(0, len(shape)) :]
        return [self.pick(size, size, 1, size if self.smooth else self.pick(size, size, 2)) for size in tail]

    def keep(self, array):
        name = "abcdef"[len(self.arrays)]
        self.arrays[name] = np.array(array)
        self.arrays[name].flags.writeable = False  # Many tests share one call.
        return name

    def values(self, shape, dtype, low=-4, high=4, edges=False):
        kind = np.dtype(dtype).kind
        values = np.array(self.rng.uniform(max(low, 0) if kind == "u" else low, high, shape))
        if not self.smooth:
            values = np.array(values.round(1 if kind in "fc" else 0))
        if kind == "c":
            values = values + 1j * np.round(self.rng.uniform(0.1, 2, shape), 1)
        if kind == "f" and edges and not self.smooth:
            values = np.where(self.rng.random(shape) < 0.3, self.rng.choice(EDGES, shape), values)
        return np.array(values > 0 if kind == "b" else values).astype(dtype)

    def array(self, shape, dtype=None, **options):
        return self.keep(self.values(shape, dtype or self.dtype(), **options))

    def indices(self, shape, limit, low=0, dtype=None):
        values = self.rng.integers(low, max(limit, 1) + self.stray(), shape)
        return self.keep(values.astype(dtype or self.pick("int32", "int64")))
