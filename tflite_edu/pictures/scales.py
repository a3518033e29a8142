"""An axis of a plot: its range, its ticks, and where a value falls on it."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tflite_edu.locale import tr
from tflite_edu.pictures.parts import ROOM_FOR_LABELS, Ticks
from tflite_edu.pictures.reading import numbers_of

LARGEST = 1e300  # Beyond this, the width of a range could overflow.


def can_draw(values: np.ndarray, log: bool) -> np.ndarray:
    return (abs(values) <= LARGEST) & ((values > 0) | (not log))


def checked_range(given: Any, name: str, log: bool = False) -> tuple[float, float] | None:
    if given is None:
        return None
    ends = numbers_of(given, name)
    if ends.shape != (2,) or not can_draw(ends, False).all() or not ends[0] < ends[1]:
        raise ValueError(
            tr("{} must be two finite numbers with the lower one first, but it is {!r}.", name, given)
        )
    if log and ends[0] <= 0:
        raise ValueError(tr("{} is {!r}, but a log scale has only numbers above 0.", name, given))
    return float(ends[0]), float(ends[1])


@dataclass(frozen=True)
class PlotScale:
    low: float  # On a log scale, both ends are powers of ten.
    high: float
    log: bool = False
    whole: bool = False  # Ticks fall only on whole numbers.

    @classmethod
    def fitted(cls, values: np.ndarray, given: tuple[float, float] | None, log: bool, margin: float) -> Self:
        values = values[can_draw(values, log)]
        ends = given or ((values.min(), values.max()) if values.size else (1, 10) if log else (0, 1))
        low, high = (math.log10(end) if log else float(end) for end in ends)
        if high - low <= max(1e-13 * abs(high), 1 / LARGEST):
            spare = 0.5 if log else max(abs(high) / 10, 1 / LARGEST) if high else 1
        else:
            spare = 0 if given else (high - low) * margin
        whole = not given and bool(values.size) and high - low >= 1 and bool((values == values.round()).all())
        return cls(low - spare, high + spare, log, whole)

    def fractions(self, values: Any) -> np.ndarray:
        """0 at the low end and 1 at the high end. NaN for a value that cannot be drawn."""
        values = np.where(can_draw(np.asarray(values), self.log), values, np.nan)
        with np.errstate(over="ignore"):
            return ((np.log10(values) if self.log else values) - self.low) / (self.high - self.low)

    def samples(self, count: int) -> np.ndarray:
        """Evenly spaced values from end to end."""
        even = np.linspace(self.low, self.high, count)
        return 10 ** even.clip(max=300) if self.log else even

    def ticks(self) -> Ticks:
        for most in (7, 5, 3):
            labelled = (
                self._log_ticks(most) if self.log else _even_ticks(self.low, self.high, most, self.whole)
            )
            if sum(len(label) + 1 for label in labelled.values()) <= ROOM_FOR_LABELS:
                break
        return [
            (float(self.fractions(value)), label)
            for value, label in labelled.items()
            if abs(value) <= LARGEST
        ]

    def _log_ticks(self, most: int) -> dict[float, str]:
        low, high = max(self.low, -300) - 1e-9, min(self.high, 300) + 1e-9
        powers = range(math.ceil(low), math.floor(high) + 1)
        step = math.ceil(len(powers) / most) or 1
        values = [10.0**power for power in powers if power % step == 0]
        if len(powers) < 2 or (len(powers) == 2 and most == 7):
            near = range(math.floor(low), math.floor(high) + 1)
            values = [each * 10.0**power for power in near for each in (1, 2, 5)]
            values = [value for value in values if low <= math.log10(value) <= high]
        if len(values) < 2 and low < high:
            return _even_ticks(10**low, 10**high, most, whole=False)
        return {value: f"{value:g}" if 1e-3 <= value < 1e5 else _scientific(value, 0) for value in values}


def _scientific(value: float, decimals: int) -> str:
    digits, exponent = f"{value:.{decimals}e}".split("e")
    return f"{digits.rstrip('0').rstrip('.') if decimals else digits}e{int(exponent)}" if value else "0"


def _even_ticks(low: float, high: float, most: int, whole: bool) -> dict[float, str]:
    """Multiples of 1, 2 or 5 times a power of ten."""
    least_step = max((high - low) / most, 1 if whole else 0)
    unit = 10.0 ** math.floor(math.log10(least_step))
    step = next(each * unit for each in (1, 2, 5, 10) if each * unit >= least_step)
    values = [
        count * step for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]
    power, top = math.floor(math.log10(step) + 1e-9), math.floor(math.log10(max(abs(low), abs(high))))
    if -4 < top < 6 or power <= 0 <= top:
        return {value: f"{value:.{max(0, -power)}f}" for value in values}
    return {value: _scientific(value, max(0, top - power)) for value in values}
