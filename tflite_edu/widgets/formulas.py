"""Write out how some numbers were combined. The answer is the engine's, and is only copied here."""

from collections.abc import Sequence

MOST_TERMS = 8
_OPERATORS = {"sum": " + ", "prod": " × "}
_NOUNS = {"prod": "product", "max": "maximum", "min": "minimum"}


def formula(how: str, terms: Sequence[str], answer: str, most: int = MOST_TERMS) -> str:
    """`formula("sum", ["1", "2"], "3")` is "1 + 2 = 3". `how` is "sum", "prod", or a function's name."""
    if not terms:
        return f"{answer}, which this op gives for the {_NOUNS.get(how, how)} of nothing"
    if len(terms) > most:
        terms = [*terms[: most - 2], "…", terms[-1]]
    written = _OPERATORS[how].join(terms) if how in _OPERATORS else f"{how}({', '.join(terms)})"
    return answer if written == answer else f"{written} = {answer}"
