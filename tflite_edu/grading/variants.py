"""Give each student some of a prediction's questions, chosen by the id that they type."""

import hashlib
import unicodedata
from collections.abc import Sequence

KEY = "student"  # The entry of the answer that holds the id.
VARIABLE = "student_id"
SAMPLE = "sample"  # The id in a solved notebook.


def spelt(student_id: object) -> str:
    """One spelling for "S-0123" and "s0123", and for 123 and "0123". It is empty for what is no id."""
    if not isinstance(student_id, str | int):
        return ""
    text = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", str(student_id)[:200]).casefold()))
    return text.lstrip("0") or text


def picked(questions: Sequence[str], labels: Sequence[str], student_id: str) -> dict[str, str]:
    """By its label, one question from each equal part of the list. Handed-out notebooks rely on this rule."""

    def rank(question: str) -> bytes:
        return hashlib.sha256(f"{student_id} {question}".encode()).digest()

    ends = [len(questions) * number // len(labels) for number in range(len(labels) + 1)]
    return {label: min(questions[start:end], key=rank) for label, start, end in zip(labels, ends, ends[1:])}
