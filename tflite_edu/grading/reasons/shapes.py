"""Where no reason is known: the shapes of the answer's steps, up to the first that the solution never has."""

from tflite_edu.grading import plain
from tflite_edu.grading.conduct import Shape
from tflite_edu.grading.plain import PlainArray
from tflite_edu.grading.verdict import Comparison, ShapeStep

_MOST_LINES = 8


def until_the_first_surprise(comparison: Comparison) -> tuple[ShapeStep, ...]:
    """Empty if no shape is a surprise. A right answer may take other steps, so this is only a pointer."""
    expected, actual = comparison.expected.conduct.steps, comparison.actual.conduct.steps
    if not expected:
        return ()
    arrays = plain.leaves([comparison.inputs, comparison.expected.result])
    usual: set[Shape] = {(), *(each.shape for each in arrays if isinstance(each, PlainArray))}
    usual |= {x.shape for step in expected for x in (*step.inputs, *step.outputs)}
    shown: dict[tuple[str, str], ShapeStep] = {}
    for step in actual:
        if not (step.ran and step.line and step.outputs) or step.type in ("Const", "Shape", "Identity"):
            continue
        shape = step.outputs[0].shape
        name = step.type if step.called.startswith("_") else step.called or step.type
        inputs = tuple(x.shape for x in step.inputs if x.shape)
        shown.pop((step.line, name), None)  # In a loop, the last round counts.
        shown[step.line, name] = ShapeStep(step.line, name, inputs, shape)
        if shape not in usual:
            return tuple(shown.values())[-_MOST_LINES:]
    return ()
