"""What you need to define an op of your own, and to watch ops as they run. See docs/architecture.md."""

from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.primitives.events import Event, observe
from tflite_edu.core.primitives.op import CONDITION, DATA, INDEX, INT, INTS, NO_GRADIENT, Op
from tflite_edu.core.values.dtypes import ALL, BOOL, COMPLEX, FLOATS, INTEGERS, NUMBERS, REALS
from tflite_edu.ops.common.elementwise import binary, unary

__all__ = [
    "ALL",
    "BOOL",
    "COMPLEX",
    "CONDITION",
    "DATA",
    "FLOATS",
    "INDEX",
    "INT",
    "INTEGERS",
    "INTS",
    "NO_GRADIENT",
    "NUMBERS",
    "REALS",
    "Event",
    "Op",
    "Refusal",
    "apply",
    "binary",
    "observe",
    "unary",
]
