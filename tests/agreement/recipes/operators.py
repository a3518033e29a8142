"""Python's operators on tensors, under the names that they have in its `operator` module."""

from tests.agreement.drawer import recipe
from tests.agreement.recipes.elementwise import operands, positive_operands, tied_operands

_UNARY = {"neg": "-{}", "abs": "abs({})", "invert": "~{}"}
_BINARY = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
_BINARY |= {"and_": "&", "or_": "|", "xor": "^"}
# == and != are left to the recorded cases: in a plain graph they compare identity, and run no op.
_COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _own_name(f):
    return f.rpartition(".")[2]


@recipe(*(f"operator.{name}" for name in _UNARY))
def unary(d, f):
    return _UNARY[_own_name(f)].format(d.array(d.shape(), edges=True))


@recipe(*(f"operator.{name}" for name in _BINARY))
def binary(d, f):
    return f" {_BINARY[_own_name(f)]} ".join(operands(d))


@recipe(*(f"operator.{name}" for name in _COMPARISONS))
def comparison(d, f):
    return f" {_COMPARISONS[_own_name(f)]} ".join(tied_operands(d))


@recipe("operator.pow")
def power(d, f):
    return " ** ".join(positive_operands(d))


@recipe("operator.matmul")
def matmul(d, f):
    batch, (n, k, m) = d.shape(0, 1), d.shape(3, 3)
    return f"{d.array([*batch, n, k])} @ {d.array([*d.partner(batch), k + d.stray(), m])}"


@recipe("operator.getitem")
def getitem(d, f):
    shape = d.shape(1)
    parts = ["0", "-1", ":", "1:", "::-1", ":-1", "::2", "-2::-1", "1:9", "None", "tf.constant(1):", "2"]
    key = [d.pick(*parts) for _ in range(d.int(1, len(shape)))]
    if d.flag():
        key.insert(d.int(0, len(key)), "...")
    return f"{d.array(shape)}[{', '.join(key)}]"
