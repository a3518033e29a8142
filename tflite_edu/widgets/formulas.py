"""Write out how some numbers were combined. The answer is the engine's, and is only copied here."""

from collections.abc import Sequence

from tflite_edu.locale import N_, tr

MOST_TERMS = 8
_OPERATORS = {"sum": " + ", "prod": " × "}
_OF_NOTHING = {
    "sum": N_("{}, which this op gives for the sum of nothing"),
    "prod": N_("{}, which this op gives for the product of nothing"),
    "mean": N_("{}, which this op gives for the mean of nothing"),
    "max": N_("{}, which this op gives for the maximum of nothing"),
    "min": N_("{}, which this op gives for the minimum of nothing"),
}


def formula(how: str, terms: Sequence[str], answer: str, most: int = MOST_TERMS) -> str:
    """`formula("sum", ["1", "2"], "3")` is "1 + 2 = 3". `how` is "sum", "prod", or a function's name."""
    if not terms:
        if how in _OF_NOTHING:
            return tr(_OF_NOTHING[how], answer)
        return tr("{}, which this op gives for the {} of nothing", answer, how)
    if len(terms) > most:
        terms = [*terms[: most - 2], "…", terms[-1]]
    written = _OPERATORS[how].join(terms) if how in _OPERATORS else f"{how}({', '.join(terms)})"
    return answer if written == answer else f"{written} = {answer}"
