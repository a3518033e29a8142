"""Words for the instructor, made while the process speaks the assignment's language for the students.

The language is the whole process's, and submissions are marked in threads, so it cannot change for one flag.
"""

from collections.abc import Callable, Sequence

Say = Callable[..., str]  # `say` for the instructor, or `locale.tr` for a student.


def say(message: str, *values: object) -> str:
    return message.format(*values)


def listed(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
