"""What each kind of dataset does when it is looped over. Nothing here runs until an element is asked for."""

import itertools
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tflite_edu.core.errors import InvalidArgumentError
from tflite_edu.core.values import dims, nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.library.data import elements
from tflite_edu.library.data.handles import Held
from tflite_edu.locale import tr
from tflite_edu.ops.random import philox

Count = float | None  # Of elements. It is math.inf if they never end, and None if only a pass can tell.


class ElementStream(Held):
    """Each loop over it starts from the first element."""

    def __init__(self, start: Callable[[], Iterable[Structure]], count: Count = None) -> None:
        self.start, self.count = start, count

    def __iter__(self) -> Iterator[Structure]:
        return iter(self.start())


def positive(value: Any, what: str) -> int:
    if int(value) <= 0:
        raise InvalidArgumentError(
            None, None, f"{what} must be greater than zero.\n" + tr("It is {}.", int(value))
        )
    return int(value)


def _changed(count: Count, rule: Callable[[int], float]) -> Count:
    return count if count in (None, math.inf) else rule(int(count or 0))


def _part(source: Iterable[Structure], start: int, stop: int | None) -> Iterator[Structure]:
    """`islice` stops at 2**31 in the page too, but no loop there gets that far."""
    return itertools.islice(source, min(start, sys.maxsize), stop and min(stop, sys.maxsize))


def slices(element: Structure) -> ElementStream:
    return ElementStream(lambda: elements.rows(element), elements.row_count(element))


def zipped(sources: Structure) -> ElementStream:
    streams = nest.flatten(sources)
    counts = [each.count for each in streams]
    return ElementStream(
        lambda: (nest.pack(sources, parts) for parts in zip(*streams)),
        None if None in counts else min(counts),
    )


def concatenated(first: ElementStream, second: ElementStream) -> ElementStream:
    counts: Any = (first.count, second.count)
    if math.inf in counts:
        total: Count = math.inf
    else:
        total = None if None in counts else sum(counts)
    return ElementStream(lambda: itertools.chain(first, second), total)


def repeated(source: ElementStream, count: Any) -> ElementStream:
    times = math.inf if int(count) < 0 else int(count)

    def start() -> Iterator[Structure]:
        for _ in itertools.count() if times == math.inf else range(int(times)):
            is_empty = True
            for element in source:
                is_empty = False
                yield element
            if is_empty and times == math.inf:  # Or else it would wait for ever.
                return

    if 0 in (times, source.count):
        return ElementStream(start, 0)
    if source.count is None:
        return ElementStream(start, math.inf if times == math.inf else None)
    return ElementStream(start, times * source.count)


def taken(source: ElementStream, count: Any) -> ElementStream:
    most = int(count)
    if most < 0:
        return source
    return ElementStream(lambda: _part(source, 0, most), source.count and min(source.count, most))


def skipped(source: ElementStream, count: Any) -> ElementStream:
    first = int(count)
    if first < 0:
        return ElementStream(tuple, _changed(source.count, lambda n: 0))
    return ElementStream(
        lambda: _part(source, first, None), _changed(source.count, lambda n: max(n - first, 0))
    )


def batched(
    source: ElementStream, size: Any, drop_remainder: Any, join: Callable[[Sequence[Structure]], Structure]
) -> ElementStream:
    size = positive(size, "Batch size")

    def start() -> Iterator[Structure]:
        remaining = iter(source)
        while len(batch := list(_part(remaining, 0, size))) >= (size if drop_remainder else 1):
            yield join(batch)

    return ElementStream(
        start, _changed(source.count, lambda n: n // size if drop_remainder else -(-n // size))
    )


def windows(source: ElementStream, size: Any, shift: Any, stride: Any, drop_remainder: Any) -> ElementStream:
    """Its elements are lists of the source's."""
    shift, stride = positive(shift, "Window shift"), positive(stride, "Window stride")
    span = (positive(size, "Window size") - 1) * stride + 1
    least = span if drop_remainder else 1

    def start() -> Iterator[list[Structure]]:
        remaining = iter(source)
        ahead = list(_part(remaining, 0, span))
        while len(ahead) >= least:
            yield ahead[::stride]
            ahead = list(_part(itertools.chain(ahead, remaining), shift, shift + span))

    return ElementStream(
        start, _changed(source.count, lambda n: dims.range_size(range(0, n - least + 1, shift)))
    )


def cached(source: ElementStream) -> ElementStream:
    """Only a pass that reaches the end is kept."""
    kept: list[list[Structure]] = []

    def first_pass() -> Iterator[Structure]:
        seen = []
        for element in source:
            seen.append(element)
            yield element
        kept[:] = [seen]

    return ElementStream(lambda: kept[0] if kept else first_pass(), source.count)


def _random_words(seeds: tuple[int, int]) -> Iterator[int]:
    for start in itertools.count(0, 64):
        yield from philox.Stream(np, seeds, start).words(4 * 64).tolist()


def shuffled(
    source: ElementStream, size: Any, seeds: tuple[int, int] | None, reshuffle: bool
) -> ElementStream:
    """Each element is drawn from a buffer of the next `size`. So a small buffer mixes only neighbours."""
    size = None if int(size) == -2 else positive(size, "buffer_size")  # UNKNOWN_CARDINALITY means all.
    first_seeds = seeds or (int.from_bytes(os.urandom(8)), 0)
    later_seeds = _random_words(first_seeds)

    def start() -> Iterator[Structure]:
        words = _random_words((next(later_seeds), next(later_seeds)) if reshuffle else first_seeds)
        remaining = iter(source)
        buffer = dict(enumerate(_part(remaining, 0, size)))  # By place in the stream.
        for front in itertools.count():
            if not buffer:
                return
            chosen = front + next(words) % len(buffer)
            element, buffer[chosen] = buffer[chosen], buffer[front]
            del buffer[front]
            yield element
            buffer.update(enumerate(itertools.islice(remaining, 1), front + 1 + len(buffer)))

    return ElementStream(start, source.count)
