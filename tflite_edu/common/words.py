"""Nouns that agree with their number, and lists that stay short."""

from collections.abc import Sequence


def plural(noun: str, number: float) -> str:
    return noun if number == 1 else f"{noun}s"


def counted(number: float, noun: str) -> str:
    """`counted(2, "hint")` is "2 hints"."""
    return f"{number:,.10g} {plural(noun, number)}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """Such as "a, b and 7 more"."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
