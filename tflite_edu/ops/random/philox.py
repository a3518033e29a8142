"""Philox 4x32-10, TensorFlow's random number generator, and the ways it turns bits into numbers.

It is a function from a key and a counter to four 32-bit words, with no other state. So any stretch of
the stream can be computed directly, and the same seeds give the same numbers on every device.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import DType
from tflite_edu.ops.common.methods import in_blocks

_LOW = 0xFFFFFFFF
_FEW = 12  # Blocks. So few are quicker one at a time, in Python's own integers.
RESERVED = 256  # Counter steps that a run sets aside for each element, whether it needs them or not.


class Stream:
    """The words of one pair of seeds, from some point on."""

    def __init__(self, xp: ArrayModule, seeds: tuple[int, int], start: int) -> None:
        self.xp = xp
        self.seeds = seeds
        self.start = start

    def blocks(self, offsets: Array) -> Array:
        """A row of four words for each of a vector of counter offsets."""
        if self.xp is np and len(offsets) <= _FEW:
            counters = ((self.seeds[1] << 64) + self.start + offset for offset in offsets.tolist())
            rows = [self._rounds(*(counter >> bit & _LOW for bit in (0, 32, 64, 96))) for counter in counters]
            return np.array(rows, np.uint32).reshape(-1, 4)
        return in_blocks(self.xp, self._many_blocks, offsets)

    def _many_blocks(self, offsets: Array) -> Array:
        start = np.uint64(self.start)
        low = offsets.astype(np.uint64) + start
        high = (low < start).astype(np.uint64) + np.uint64(self.seeds[1])  # It has 128 bits, so carry.
        words = self.xp.empty((len(offsets), 4), np.uint32)
        for column, word in enumerate(self._rounds(low & _LOW, low >> 32, high & _LOW, high >> 32)):
            words[:, column] = word
        return words

    def _rounds(self, a: Any, b: Any, c: Any, d: Any) -> tuple[Any, ...]:
        """The four words of a counter are ints, or arrays of uint64, which are changed in place."""
        k0, k1 = self.seeds[0] & _LOW, self.seeds[0] >> 32
        for _ in range(10):
            a *= 0xD2511F53
            c *= 0xCD9E8D57
            b ^= c >> 32
            d ^= a >> 32
            b ^= k0
            d ^= k1
            a &= _LOW
            c &= _LOW
            a, b, c, d = b, c, d, a
            k0, k1 = (k0 + 0x9E3779B9) & _LOW, (k1 + 0xBB67AE85) & _LOW
        return a, b, c, d

    def words(self, count: int) -> Array:
        return self.blocks(self.xp.arange(-(-count // 4))).reshape(-1)[:count]

    def uniform(self, count: int, dtype: DType) -> Array:
        return _fractions(self.words(count * _words_in(dtype)), dtype)

    def integers(self, count: int, dtype: DType) -> Array:
        words = self.words(count * _words_in(dtype))
        return words if dtype.size < 8 else words.view(np.uint64)  # The low word comes first.

    def normal(self, count: int, dtype: DType) -> Array:
        pairs = self.words((count + count % 2) * _words_in(dtype)).reshape(-1, 2 * _words_in(dtype))
        return in_blocks(self.xp, lambda words: _box_muller(self.xp, words, dtype), pairs).reshape(-1)[:count]

    def truncated_normal(self, count: int, dtype: DType) -> Array:
        """Each group of results has its own stretch of the stream, and skips what falls beyond 2."""
        xp, group = self.xp, 4 // _words_in(dtype)

        def draw(starts: Array, length: int = 1) -> Array:
            words = self.blocks((starts[:, None] + xp.arange(length)).reshape(-1))
            candidates = _box_muller(xp, words, dtype).reshape(len(starts), group * length)
            inside = xp.abs(candidates) < 2
            if length > 1:  # Move those inside to the front.
                candidates = xp.take_along_axis(candidates, xp.argsort(~inside, 1, kind="stable"), 1)
            if len(short := xp.flatnonzero(inside.sum(axis=1) < group)):
                candidates[short, :group] = draw(starts[short], 2 * length)
            return candidates[:, :group]

        starts = xp.arange(-(-count // group)) * (RESERVED * group // 4)
        return in_blocks(xp, draw, starts).reshape(-1)[:count]


class FixedSeeds(NamedTuple):
    """The seeds of a stream that starts afresh on every call, as 2.x's initializers use."""

    key: int
    second: int

    @classmethod
    def scrambled(cls, seed: int, second: int = 0) -> "FixedSeeds":
        words = Stream(np, (0x02461E293EC8F720, second % 2**64), seed % 2**64).words(4).tolist()
        return cls(words[0] | words[1] << 32, words[2] | words[3] << 32)


def _words_in(dtype: DType) -> int:
    return 2 if dtype.size == 8 else 1


def _fractions(words: Array, dtype: DType) -> Array:
    """Numbers in [0, 1), with as many of the lowest bits as the dtype has binary places."""
    if dtype is dtypes.float64:
        high = (words[..., 0::2] & 0xFFFFF).astype(np.uint64)
        return ((high << 32) | words[..., 1::2]).astype(np.float64) / 2**52
    places = {dtypes.float32: 23, dtypes.float16: 10, dtypes.bfloat16: 7}[dtype]
    return (words & (2**places - 1)).astype(np.float32) / 2**places


def _box_muller(xp: ArrayModule, words: Array, dtype: DType) -> Array:
    """Each two uniform numbers are a distance and an angle, and give two normal ones."""
    uniform = _fractions(words, dtype if dtype is dtypes.float64 else dtypes.float32)
    first, second = uniform.reshape(-1)[0::2], uniform.reshape(-1)[1::2]
    distance = xp.sqrt(-2 * xp.log(xp.maximum(first, 1e-7)))
    angle = (2 * math.pi * second.astype(np.float64)).astype(uniform.dtype)
    return xp.stack([xp.sin(angle) * distance, xp.cos(angle) * distance], -1).reshape(uniform.shape)
