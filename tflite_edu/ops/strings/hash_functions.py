"""The hash functions that give TensorFlow's bucket numbers. All arithmetic is modulo 2**64.

They are published algorithms: FarmHash's Fingerprint64, MurmurHash64A and SipHash-2-4. Each takes one string
and gives an int. Or it takes many of one length, as the columns of an array of bytes, and gives an array.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tflite_edu.ops.common.grouping import order_of_ids

Text = bytes | np.ndarray
Word = Any  # An int, or an array of uint64.

_MANY = 16  # Strings of one length. Fewer are quicker one at a time.
_MASK = 2**64 - 1
_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F
_MURMUR = 0xC6A4A7935BD1E995

DEFAULT_SEED = 0xDECAFCAFFE


def hash_each(function: Callable[[Text], Word], texts: np.ndarray) -> np.ndarray:
    sizes, hashes = np.fromiter(map(len, texts), np.intp), np.empty(len(texts), np.uint64)
    order = order_of_ids(np, sizes)
    for places in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1):
        alike = texts[places].tolist()
        if len(alike) < _MANY:
            hashes[places] = np.fromiter(map(function, alike), np.uint64)
        else:
            hashes[places] = function(np.frombuffer(b"".join(alike), np.uint8).reshape(len(alike), -1).T)
    return hashes


def _word(data: Text, start: int, size: int = 8) -> Word:
    """Up to `size` bytes as a number, the lowest first."""
    part = data[start:][:size] if start < 0 else data[start : start + size]
    if isinstance(part, bytes):
        return int.from_bytes(part, "little")
    padded = np.zeros((part.shape[1], 8), np.uint8)
    padded[:, : len(part)] = part.T
    return padded.view("<u8")[:, 0]


def _right(x: Word, bits: int) -> Word:
    """Rotate to the right."""
    x &= _MASK
    return (x >> bits | x << 64 - bits) & _MASK


def _mix(x: Word) -> Word:
    x &= _MASK
    return x ^ x >> 47


def _fold(u: Word, v: Word, factor: Word) -> Word:
    return _mix((v ^ _mix((u ^ v) * factor)) * factor) * factor & _MASK


def fingerprint(data: Text) -> Word:
    size = len(data)
    factor = _K2 + 2 * size
    if size > 64:
        return _long_fingerprint(data)
    if size > 16:
        a, b = _word(data, 0) * (_K2 if size > 32 else _K1), _word(data, 8)
        c, d = _word(data, -8) * factor, _word(data, -16) * _K2
        y = _right(a + b, 43) + _right(c, 30) + d
        z = _fold(y, a + _right(b + _K2, 18) + c, factor)
        if size <= 32:
            return z
        e, f = _word(data, 16) * factor, _word(data, 24)
        g, h = (y + _word(data, -32)) * factor, (z + _word(data, -24)) * factor
        return _fold(_right(e + f, 43) + _right(g, 30) + h, e + _right(f + a, 18) + g, factor)
    if size >= 8:
        a, b = _word(data, 0) + _K2, _word(data, -8)
        return _fold(_right(b, 37) * factor + a, (_right(a, 25) + b) * factor, factor)
    if size >= 4:
        return _fold(size + (_word(data, 0, 4) << 3), _word(data, -4, 4), factor)
    if size:
        y, z = _word(data, 0, 1) + (_word(data, size // 2, 1) << 8), size + (_word(data, -1, 1) << 2)
        return _mix(y * _K2 ^ z * _K0) * _K2 & _MASK
    return _K2


def _absorb(words: list[Word], a: Word, b: Word) -> tuple[Word, Word]:
    w, x, y, z = words
    total = a + w + x + y
    return (total + z) & _MASK, (_right(b + a + w + z, 21) + _right(total, 44) + a + w) & _MASK


def _long_fingerprint(data: Text) -> Word:
    """Blocks of 64 bytes. The last block is the last 64 bytes, so it may overlap the one before."""
    seed, last, zero = 81, len(data) - 64, _word(data, 0, 0)  # An array takes no int of over 64 bits.
    x, y = (seed * _K2 & _MASK) + _word(data, 0), zero + (seed * _K1 + 113 & _MASK)
    z = _mix(y * _K2 + 113) * _K2
    v = w = (zero, zero)
    factor, weight = _K1, 1
    for start in [*range(0, last, 64), last]:
        if start == last:
            factor, weight = _K1 + ((z & 0xFF) << 1), 9
            w = (w[0] + (len(data) - 1) % 64, w[1])
            v = (v[0] + w[0], v[1])
            w = (w[0] + v[0], w[1])
        block = [_word(data, start + offset) for offset in range(0, 64, 8)]
        x = _right(x + y + v[0] + block[1], 37) * factor ^ w[1] * weight
        y = _right(y + v[1] + block[6], 42) * factor + v[0] * weight + block[5]
        z = _right(z + w[0], 33) * factor
        v, w = _absorb(block[:4], v[1] * factor, x + w[0]), _absorb(block[4:], z + w[1], y + block[2])
        x, z = z, x
    return _fold(_fold(v[0], w[0], factor) + _mix(y) * _K0 + z, _fold(v[1], w[1], factor) + x, factor)


def combined(first: Word, second: Word) -> Word:
    """One fingerprint for a pair of them."""
    state = (first ^ _MURMUR ^ _mix(second * _MURMUR) * _MURMUR) * _MURMUR
    return _mix(_mix(state) * _MURMUR)


def murmur(data: Text) -> Word:
    state = DEFAULT_SEED ^ len(data) * _MURMUR & _MASK
    for start in range(0, len(data), 8):
        word, is_whole = _word(data, start), start + 8 <= len(data)
        state = (state ^ (_mix(word * _MURMUR) * _MURMUR if is_whole else word)) * _MURMUR & _MASK
    return _mix(_mix(state) * _MURMUR)


def _sip_rounds(count: int, a: Word, b: Word, c: Word, d: Word) -> tuple[Word, ...]:
    for _ in range(count):
        for first, second in ((13, 16), (17, 21)):
            a, c = (a + b) & _MASK, (c + d) & _MASK
            a, b, c, d = c, _right(b, 64 - first) ^ a, _right(a, 32), _right(d, 64 - second) ^ c
    return a, b, c, d


def siphash(data: Text, key: tuple[int, ...]) -> Word:
    start = b"somepseudorandomlygeneratedbytes"
    a, b, c, d = (int.from_bytes(start[8 * i : 8 * i + 8], "big") ^ key[i % 2] & _MASK for i in range(4))
    for offset in range(0, len(data) + 1, 8):
        word = _word(data, offset)
        if offset + 8 > len(data):  # The last word ends with the length.
            word |= len(data) % 256 << 56
        a, b, c, d = _sip_rounds(2, a, b, c, d ^ word)
        a ^= word
    a, b, c, d = _sip_rounds(4, a, b, c ^ 0xFF, d)
    return a ^ b ^ c ^ d
