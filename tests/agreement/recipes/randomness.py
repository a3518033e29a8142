"""Stateless random ops, drawing classes, and the checks that hand a tensor on."""

import numpy as np

from tests.agreement.drawer import COMMON, FLOATS, recipe


def _seed(d):
    dtype = d.pick("int32", "int64")
    limits = np.iinfo(dtype)
    return d.keep(d.rng.integers(limits.min, limits.max, 3 if d.stray() else 2, dtype))


@recipe("random.stateless_uniform")
def stateless_uniform(d, f):
    dtype = d.dtype([*COMMON, "float16", "uint32", "uint64"])
    bounds = d.pick("None, None", "-3, 9", "None, None") if "int" in dtype else d.pick("0, None", "-3, 9")
    return f"{f}({d.shape(0, 3)}, {_seed(d)}, {bounds}, tf.{dtype})"


@recipe("random.stateless_normal random.stateless_truncated_normal")
def stateless_bell_curve(d, f):
    dtype = d.dtype([*FLOATS, "float16"])
    return f"{f}({d.shape(0, 3)}, {_seed(d)}, {d.array([], dtype)}, {d.array([], dtype)}, tf.{dtype})"


def _logits(d):
    return d.array(
        [2] if d.stray() else [d.size(), d.length(1, 9)], d.dtype([*FLOATS, "float16"]), edges=True
    )


@recipe("random.categorical")
def categorical(d, f):
    return f"{f}({_logits(d)}, {d.length(0, 6)}, {d.pick(None, 'tf.int32')}, seed={d.int(1, 99)})"


@recipe("random.stateless_categorical")
def stateless_categorical(d, f):
    return f"{f}({_logits(d)}, {d.length(0, 6)}, {_seed(d)}, tf.{d.pick('int32', 'int64')})"


@recipe("random.split")
def split(d, f):
    return f"{f}({_seed(d)}, {d.length(0, 3)})"


@recipe("random.fold_in")
def fold_in(d, f):
    return f"{f}({_seed(d)}, {d.indices([], 100)})"


@recipe("debugging.check_numerics debugging.assert_all_finite")
def check_numerics(d, f):
    return f"{f}({d.array(d.shape(0, 2), d.dtype([*FLOATS, 'float16', 'int32']), edges=d.flag())}, 'x')"
