"""Seeded calls of each op. The same arguments always give the same calls.

    for call in accepted_calls("reduce_sum", 5):
        print(call.code, outcomes.eagerly(tf, call).values)

With `smooth=True` the calls suit gradients: double precision, and no ties, edge values or empty axes.
"""

import os
import zlib
from functools import cache
from itertools import islice

import numpy as np

import tflite_edu
from tests.agreement.drawer import Call, Drawer
from tests.agreement.outcomes import eagerly
from tests.agreement.recipes import RECIPES

DEFAULT_EXAMPLES = 13  # One for each dtype.
EXAMPLES = max(DEFAULT_EXAMPLES, int(os.environ.get("TFLITE_EDU_EXAMPLES", 0)))
DEFAULT_FEWER = 5  # For the checks that cost more for each call.
FEWER = DEFAULT_FEWER if EXAMPLES == DEFAULT_EXAMPLES else EXAMPLES
_TRIES = 60 * EXAMPLES  # An op for booleans alone refuses twelve dtypes of thirteen.


def calls(name, count=EXAMPLES, smooth=False):
    """The first `count` draws, whatever comes of them, and then the rest of `accepted_calls`."""
    first = list(islice(draws(name, smooth), count))
    return first + [call for call in accepted_calls(name, count, smooth) if call not in first]


def accepted_calls(name, count=EXAMPLES, smooth=False):
    """The first `count` draws that give values."""
    found = list(islice(filter(gives_values, draws(name, smooth)), count))
    assert len(found) == count, f"Only {len(found)} calls of {name} were accepted and not empty, not {count}."
    return found


def draws(name, smooth=False):
    return (_draw(name, turn, smooth) for turn in range(_TRIES))


@cache
def _draw(name, turn, smooth):
    d = Drawer(np.random.default_rng([zlib.crc32(name.encode()), turn, smooth]), turn, smooth)
    code = RECIPES[name](d, f"tf.{name}")
    static = {key: [d.pick(size, size, None) for size in array.shape] for key, array in d.arrays.items()}
    return Call(name, code, d.arrays, static)


def gives_values(call):
    """Whether the engine accepts the call, no input is empty, and the result has some values."""
    return all(x.size for x in call.arrays.values()) and any(y.size for y in usual_results(call))


@cache
def usual_results(call):
    """What the engine computes eagerly, or nothing if it refuses."""
    with tflite_edu.device("cpu"):  # A fault of the GPU must not decide which calls test it.
        return eagerly(tflite_edu, call).values or []
