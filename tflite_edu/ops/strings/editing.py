"""Measuring, cutting and changing each string on its own."""

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, INDEX, NO_GRADIENT, Op, Rule
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import STRING
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.common.choosing import first_true
from tflite_edu.ops.strings.kernels import as_array, as_strings, check_choice, elementwise_op, string_op


def _starts(text: bytes, unit: str) -> range | list[int]:
    """Where each unit begins. In UTF-8, the bytes that continue a character have the form 10xxxxxx."""
    return range(len(text)) if unit == "BYTE" else [i for i, byte in enumerate(text) if byte >> 6 != 0b10]


def _length_shape(x: Dims, unit: str) -> Dims:
    """The result has the shape of the input."""
    check_choice("unit", unit, "BYTE", "UTF8_CHAR")
    return x


def _lengths(xp: ArrayModule, x: Array, unit: str) -> Array:
    texts = x.flat if unit == "BYTE" else (_starts(text, unit) for text in x.flat)
    return np.fromiter(map(len, texts), np.int32, x.size).reshape(x.shape)


LENGTH = elementwise_op("StringLength", _lengths, dtypes.int32, _length_shape)


@export("strings.length", v1=[])
def length(input: TensorLike, unit: str = "BYTE", name: Name = None) -> Tensor:
    """The length of each string in bytes, or with `unit="UTF8_CHAR"` in characters.

    >>> print(tf.strings.length(["tea", "thé"]))
    tf.Tensor([3 4], shape=(2,), dtype=int32)
    """
    return apply(LENGTH, as_strings(input), name=name, unit=unit)


@export(v1=["strings.length"], since="1.15")
def length_v1(input: TensorLike, name: Name = None, unit: str = "BYTE") -> Tensor:
    """1.x's `strings.length`."""
    return length(input, unit, name)


def _change_case(change: str) -> Rule:
    def convert(text: bytes, encoding: str) -> bytes:
        if encoding not in ("", "utf-8"):
            raise Refusal(
                f"only utf-8 or '' (no encoding) is supported, received {encoding}",
                tr("Write encoding='utf-8', in small letters, to change letters beyond ASCII too."),
            )
        if encoding:
            return getattr(text.decode(errors="replace"), change)().encode()
        return getattr(text, change)()

    return convert


LOWER = string_op("StringLower", _change_case("lower"))
UPPER = string_op("StringUpper", _change_case("upper"))


@export("strings.lower", since="1.15")
def lower(input: TensorLike, encoding: str = "", name: Name = None) -> Tensor:
    """Change capitals to small letters: only A to Z, unless `encoding` is "utf-8".

    >>> print(tf.strings.lower("Green Tea"))
    tf.Tensor(b'green tea', shape=(), dtype=string)
    """
    return apply(LOWER, as_strings(input), name=name, encoding=encoding)


@export("strings.upper", since="1.15")
def upper(input: TensorLike, encoding: str = "", name: Name = None) -> Tensor:
    """Change small letters to capitals: only a to z, unless `encoding` is "utf-8".

    >>> print(tf.strings.upper("Green Tea"))
    tf.Tensor(b'GREEN TEA', shape=(), dtype=string)
    """
    return apply(UPPER, as_strings(input), name=name, encoding=encoding)


STRIP = string_op("StringStrip", bytes.strip)


@export(
    "strings.strip",
    v1=["string_strip", "strings.strip"],
    since={"string_strip": "1.9", "strings.strip": "1.15"},
)
def strip(input: TensorLike, name: Name = None) -> Tensor:
    """Remove spaces, tabs and line breaks from both ends of each string.

    >>> print(tf.strings.strip(["  green tea ", "milk"]))
    tf.Tensor([b'green tea' b'milk'], shape=(2,), dtype=string)
    """
    return apply(STRIP, as_strings(input), name=name)


def _substr_shape(x: Dims, pos: Dims, count: Dims, unit: str) -> Dims:
    """`pos` and `len` have one shape, which broadcasts with the input's."""
    check_choice("unit", unit, "BYTE", "UTF8_CHAR")
    phrase = f"pos and len should have the same shape, got: {dims.show(pos)} vs. {dims.show(count)}"
    return dims.broadcast(x, dims.merge(pos, count, tr("Give a length for each position."), phrase))


def _substr(xp: ArrayModule, x: Array, pos: Array, count: Array, unit: str) -> Array:
    shape = np.broadcast_shapes(x.shape, pos.shape)
    x, pos, count = (np.broadcast_to(each, shape).ravel() for each in (x, pos, count))
    sizes = _lengths(xp, x, unit)
    if (place := first_true(xp, (pos < -sizes) | (pos > sizes))) is not None:
        size = sizes[place]
        raise Refusal(
            f"pos {pos[place]} out of range for string {x[place]!r}",
            tr(
                "Its length is {}, so pos must be from {} to {}. Only len may reach too far.",
                size,
                -size,
                size,
            ),
        )
    firsts = np.where(pos < 0, pos + sizes, pos)
    ends = firsts + np.where(count < 0, sizes - firsts, np.minimum(count, sizes - firsts))
    cuts = zip(x.tolist(), firsts.tolist(), ends.tolist())
    if unit == "BYTE":
        return as_array([text[first:end] for text, first, end in cuts], shape)
    offsets = ([*_starts(text, unit), len(text)] for text in x)
    return as_array([text[at[first] : at[end]] for (text, first, end), at in zip(cuts, offsets)], shape)


SUBSTR = Op(
    "Substr",
    _substr,
    {"input": DATA, "pos": INDEX, "len": INDEX},
    STRING,
    _substr_shape,
    gradient=NO_GRADIENT,
)


@export("strings.substr", v1=[])
@overloadable
def substr(
    input: TensorLike, pos: TensorLike, len: TensorLike, unit: str = "BYTE", name: Name = None
) -> Tensor:
    """Up to `len` bytes of each string, from `pos`. A negative `pos` counts from the end.

    >>> print(tf.strings.substr(["matrix", "sum"], 1, 3))
    tf.Tensor([b'atr' b'um'], shape=(2,), dtype=string)
    """
    return apply(SUBSTR, as_strings(input), pos, len, name=name, unit=unit)


@export(v1=["substr", "strings.substr"], since={"strings.substr": "1.15"})
def substr_v1(
    input: TensorLike, pos: TensorLike, len: TensorLike, name: Name = None, unit: str = "BYTE"
) -> Tensor:
    """1.x's `substr`."""
    return substr(input, pos, len, unit, name)
