"""The slips that `edits` tries to undo, and what to say of each. The likelier and plainer ones come first."""

import ast

from tflite_edu.locale import N_

# {0} is the code that was changed. Each sentence says where and what, and leaves the change to the learner.
SENTENCES = {
    "xor-for-power": N_("In `{0}`, `^` is not a power. Python writes a power as `**`."),
    "missing-keepdims": (
        N_(
            "`{0}` drops the axis that it reduces, so what is left lines up with the wrong axis. "
            "`keepdims=True` keeps it."
        )
    ),
    "wrong-axis": N_("`{0}` works along the wrong axis, or the wrong set of axes."),
    "boundary": N_("`{0}` gives the wrong answer when its two sides are equal."),
    "inverted": N_("The condition `{0}` is the opposite of the one that you need."),
    "integer-division": N_("In `{0}`, `//` rounds down, and the fraction is needed."),
    "true-division": N_("In `{0}`, `/` keeps the fraction and gives floats. `//` gives whole numbers."),
    "product": N_(
        "`{0}` is the wrong kind of product: `*` works element by element, and `@` is for matrices."
    ),
    "swapped-operands": N_("The two sides of `{0}` are in the wrong order."),
    "swapped-arguments": N_("Two arguments of `{0}` are in each other's places."),
    "swapped-items": N_("Two items of `{0}` are in each other's places."),
    "rebound-variable": N_(
        "`{0}` gives the name a new value, but does not change the variable. `assign` does."
    ),
    "unused-result": N_("`{0}` makes a new tensor, and nothing keeps it. An op never changes its input."),
    "whole-number": N_("`{0}` is an integer, and a float is needed here."),
    "missing-argument": N_("`{0}` needs a different `{1}`. If you gave none, the default is wrong here."),
    "extra-argument": N_("`{0}` should not have `{1}`."),
    "first-axis-only": N_("`{0}` is the size of the first axis only. `tf.size` counts every element."),
    "wrong-switch": N_("`{0}` should be the opposite."),
    "wrong-dtype": N_("`{0}` is the wrong dtype for this step."),
    "extra-op": N_("The call of `{0}` should not be there."),
    "extra-term": N_("`{0}` should not be part of this calculation."),
    "wrong-function": N_("`{0}` is the wrong function for this step."),
    "wrong-operator": N_("`{0}` has the wrong operator between its two sides."),
    "index-axis": N_("The indices in `{0}` are on the wrong axes. The first index is for axis 0."),
    "off-by-one": N_("The number `{0}` is 1 too large or too small."),
    "one-out": N_("`{0}` is 1 too large or too small. Where does counting start? Is the end included?"),
    "wrong-slice": N_("The slice `{0}` starts, stops or steps wrongly. A slice leaves out its end."),
    "wrong-equation": N_("In the equation `{0}`, two letters are in each other's places."),
    "wrong-letter": N_(
        "One letter of the equation `{0}` is wrong. Axes that belong together share a letter."
    ),
    "brackets": N_("In `{0}`, the operations are grouped wrongly. Check the brackets."),
    "wrong-name": N_("`{0}` is the wrong value to use here. Another of your names holds the right one."),
    "sign": N_("`{0}` has the wrong sign."),
    "wrong-number": N_("`{0}` is the wrong number."),
    "wrong-order": N_("`{0}` comes after `{1}`, but it has to come first."),
    "extra-index": N_("`{0}` takes a part, and the whole is needed."),
    "missing-axis": N_("`{0}` needs one more axis of size 1, or it lines up with the wrong axis."),
    "extra-axis": N_("`{0}` has one axis too many, or is a list with one item."),
    "missing-cast": N_(
        "`{0}` has to be cast to `{1}` before it is used. TensorFlow never does that by itself."
    ),
    "transposed": N_("`{0}` has its rows and columns swapped for this step."),
    "belongs-inside": N_("`{0}` belongs inside the block that starts `{1}`."),
    "belongs-outside": N_("`{0}` belongs outside the block that starts `{1}`."),
    "statement-order": N_("`{0}` comes too early. It belongs after `{1}`."),
    "extra-statement": N_("The line `{0}` should not be there."),
    "lost-total": N_("`{0}` replaces the earlier value, and it should add to it."),
    "complement": N_("`{0}` gives the opposite case from the one that you need."),
    "lost-size": N_("`{0}` can be negative. Its absolute value works in its place."),
    "power": N_("A square or a square root is missing at `{0}`."),
    "missing-reduction": N_("`{0}` still holds many values, which have to be reduced to one."),
    "missing-op": N_("A step is missing: `{0}` has to go through `{1}`."),
    "python-number": N_("`{0}` has to be turned into a Python number."),
    "python-text": N_("`{0}` has to be turned into text, with `str`."),
    "missing-term": N_("One step is missing after `{0}`: {1}."),
    "wrong-part": N_("The mistake is in `{0}`."),
}

NEW_OPS = {
    "wrong-function",
    "wrong-operator",
    "sign",
    "lost-size",
    "complement",
    "power",
    "missing-reduction",
}

WRAPPERS = {
    "sign": ["(-{})"],
    "missing-axis": ["{}[..., None]", "{}[:, None]", "{}[:, None, None]"],
    "extra-axis": ["{}[0]", "{}[..., 0]"],
    "transposed": ["tf.linalg.matrix_transpose({})"],
    "one-out": ["({} + 1)", "({} - 1)"],
    "complement": ["(1 - {})", "(~{})"],
    "lost-size": ["abs({})"],
    "power": ["({} ** 2)", "({} ** 0.5)"],
    "missing-reduction": ["tf.reduce_sum({})", "tf.reduce_mean({})"],
    "python-number": ["int({})"],
}

# The first wording is for a term of the learner's own. The second keeps one of the solution's secret.
TERMS = {
    "+": (N_("adding `{}`"), N_("adding something")),
    "-": (N_("subtracting `{}`"), N_("subtracting something")),
    "*": (N_("multiplying by `{}`"), N_("multiplying by something")),
    "/": (N_("dividing by `{}`"), N_("dividing by something")),
}

OPERATORS: dict[type, dict[type, str]] = {
    ast.Add: {ast.Sub: "wrong-operator", ast.Mult: "wrong-operator"},
    ast.Sub: {ast.Add: "wrong-operator", ast.Div: "wrong-operator"},
    ast.Mult: {ast.MatMult: "product", ast.Div: "wrong-operator", ast.Add: "wrong-operator"},
    ast.MatMult: {ast.Mult: "product"},
    ast.Div: {ast.FloorDiv: "true-division", ast.Mult: "wrong-operator", ast.Sub: "wrong-operator"},
    ast.FloorDiv: {ast.Div: "integer-division", ast.Mod: "wrong-operator"},
    ast.Mod: {ast.FloorDiv: "wrong-operator"},
    ast.Pow: {ast.Mult: "wrong-operator"},
    ast.BitXor: {ast.Pow: "xor-for-power"},
    ast.BitAnd: {ast.BitOr: "wrong-operator"},
    ast.BitOr: {ast.BitAnd: "wrong-operator"},
    ast.Lt: {ast.LtE: "boundary", ast.Gt: "inverted", ast.GtE: "inverted"},
    ast.LtE: {ast.Lt: "boundary", ast.GtE: "inverted", ast.Gt: "inverted"},
    ast.Gt: {ast.GtE: "boundary", ast.Lt: "inverted", ast.LtE: "inverted"},
    ast.GtE: {ast.Gt: "boundary", ast.LtE: "inverted", ast.Lt: "inverted"},
    ast.Eq: {ast.NotEq: "inverted"},
    ast.NotEq: {ast.Eq: "inverted"},
}

RELATED_NAMES = [
    group.split()
    for group in (
        "reduce_sum reduce_mean reduce_max reduce_min reduce_prod",
        "maximum minimum",
        "argmax argmin",
        "reduce_any reduce_all",
        "logical_and logical_or",
        "less less_equal greater greater_equal",
        "equal not_equal",
        "floor ceil round",
        "zeros ones",
        "zeros_like ones_like",
        "sin cos tan",
        "sinh cosh tanh",
        "exp expm1 log log1p",
        "erf erfc",
        "sqrt square",
        "real imag",
        "fft ifft",
        "cumsum cumprod",
        "concat stack",
        "tile repeat",
        "sort argsort",
        "add subtract multiply divide",
        "assign assign_add assign_sub",
        "segment_sum segment_mean segment_max",
        "unsorted_segment_sum unsorted_segment_mean unsorted_segment_max",
        "values indices",
    )
]

AXIS_COMES_SECOND = (
    "reduce_",
    "argm",
    "cum",
    "concat",
    "stack",
    "unstack",
    "expand_dims",
    "squeeze",
    "softmax",
)
MAKERS = ("zeros", "ones", "constant", "eye", "range", "one_hot", "Variable")
SETTINGS = {
    "matmul": {"transpose_a": "True", "transpose_b": "True"},
    "cumsum": {"exclusive": "True", "reverse": "True"},
    "cumprod": {"exclusive": "True", "reverse": "True"},
    "argmax": {"output_type": "tf.int32"},
    "sort": {"direction": "'DESCENDING'"},
    "argsort": {"direction": "'DESCENDING'"},
    "norm": {"axis": "-1"},
    "gather": {"axis": "1", "batch_dims": "1"},
    "repeat": {"axis": "0"},
    "triangular_solve": {"lower": "False"},
    "GradientTape": {"persistent": "True"},
}
