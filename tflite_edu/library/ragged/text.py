"""The string functions that give or take rows of any length. Their kernels are in ops/strings/."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import renamed
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import Op
from tflite_edu.core.values import composite, dtypes
from tflite_edu.core.values.tensor import Name, TensorLike
from tflite_edu.library.ragged.checks import scoped
from tflite_edu.library.ragged.partition import RowPartition
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.structure import (
    Value,
    as_plain,
    as_ragged,
    as_value,
    in_rows,
    partitions_of,
    rank_of,
    splits_dtype,
)
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array.reshaping import expand_dims
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.strings.kernels import as_bytes
from tflite_edu.ops.strings.splitting import NGRAMS, SPLIT, SPLIT_AT_ANY
from tflite_edu.ops.strings.unicode import DECODE, ENCODE


def _pieces(op: Op, input: Any, *others: TensorLike, **attrs: Any) -> list[Value]:
    """Put a row of pieces in the place of each string. The op gives vectors of pieces, then the counts."""
    x = as_value(input, dtypes.string)
    if x._dims == ():
        return apply(op, expand_dims(x, 0), *others, **attrs)[:-1]
    dtype = splits_dtype(x)
    x = as_ragged(x, dtype, rank_of(x) - 1)
    *results, counts = apply(op, composite.elements(x), *others, **attrs)
    return [
        in_rows(each, *partitions_of(x), RowPartition.from_lengths(cast(counts, dtype))) for each in results
    ]


def _last_axis_in_rows(x: Value) -> RaggedTensor:
    if not rank_of(x):
        raise ValueError(
            "input_tensor's rank must be at least 1.\n" + tr("The last axis holds the items of one row.")
        )
    x = expand_dims(x, 0) if rank_of(x) == 1 else x
    return as_ragged(x, splits_dtype(x), rank_of(x) - 1)


@export("strings.split", v1=[])
@scoped
def split(input: Any, sep: TensorLike = None, maxsplit: int = -1, name: Name = None) -> Any:
    """Cut each string at `sep`, or by default at every run of spaces.

    >>> print(tf.strings.split(["green tea", "milk"]))
    <tf.RaggedTensor [[b'green', b'tea'], [b'milk']]>
    """
    return _pieces(SPLIT, input, "" if sep is None else sep, maxsplit=maxsplit)[0]


def _as_result_type(rows: RaggedTensor, result_type: str) -> Any:
    if result_type not in ("SparseTensor", "RaggedTensor"):
        raise ValueError(
            "result_type must be 'RaggedTensor' or 'SparseTensor'.\n" + tr("It is {!r}.", result_type)
        )
    return rows.to_sparse() if result_type == "SparseTensor" else rows


@export(v1=["strings.split"], since="1.15")
@scoped
def split_v1(
    input: Any = None,
    sep: TensorLike = None,
    maxsplit: int = -1,
    result_type: str = "SparseTensor",
    source: Any = None,
    name: Name = None,
) -> Any:
    """1.x's `strings.split`, which gives a sparse tensor unless it is told otherwise."""
    x = as_value(renamed(input=input, source=source), dtypes.string)
    return _as_result_type(split(expand_dims(x, 0) if x._dims == () else x, sep, maxsplit), result_type)


@export(v1=["string_split"], instead=N_("In 2.x, use tf.strings.split."))
@scoped
def string_split(
    source: TensorLike,
    sep: TensorLike = None,
    skip_empty: bool = True,
    delimiter: TensorLike = None,
    result_type: str = "SparseTensor",
    name: Name = None,
) -> Any:
    """Cut each string of a vector at any of the characters in `sep`, by default at spaces.

    >>> print(tf.compat.v1.string_split(["a,b;c"], ",;", result_type="RaggedTensor"))
    <tf.RaggedTensor [[b'a', b'b', b'c']]>
    """
    sep = renamed(sep=sep, delimiter=delimiter)
    words, counts = apply(SPLIT_AT_ANY, source, " " if sep is None else sep, skip_empty=skip_empty)
    return _as_result_type(in_rows(words, RowPartition.from_lengths(counts)), result_type)


@export("strings.bytes_split", since="1.15")
@scoped
def bytes_split(input: Any, name: Name = None) -> Any:
    """Cut each string into its bytes. For characters, use `unicode_split`.

    >>> print(tf.strings.bytes_split(["tea", "a"]))
    <tf.RaggedTensor [[b't', b'e', b'a'], [b'a']]>
    """
    return _pieces(SPLIT_AT_ANY, input, "", skip_empty=False)[0]


@export("strings.unicode_decode_with_offsets", since="1.15")
@scoped
def unicode_decode_with_offsets(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = 65533,
    replace_control_characters: bool = False,
    name: Name = None,
) -> tuple[Any, Any]:
    r"""What `unicode_decode` gives, and the byte at which each character starts.

    >>> print(*tf.strings.unicode_decode_with_offsets(["été"], "UTF-8"), sep="\n")
    <tf.RaggedTensor [[233, 116, 233]]>
    <tf.RaggedTensor [[0, 2, 3]]>
    """
    codes, offsets = _pieces(
        DECODE,
        input,
        input_encoding=input_encoding,
        errors=errors,
        replacement_char=replacement_char,
        replace_control_characters=replace_control_characters,
    )
    return codes, offsets


@export("strings.unicode_decode", since="1.15")
def unicode_decode(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = 65533,
    replace_control_characters: bool = False,
    name: Name = None,
) -> Any:
    """The number (code point) of each character. `errors` is "replace", "ignore" or "strict".

    >>> print(tf.strings.unicode_decode(["thé", "a"], "UTF-8"))
    <tf.RaggedTensor [[116, 104, 233], [97]]>
    """
    options = errors, replacement_char, replace_control_characters, name
    return unicode_decode_with_offsets(input, input_encoding, *options)[0]


@export("strings.unicode_encode", since="1.15")
@scoped
def unicode_encode(
    input: Any,
    output_encoding: str,
    errors: str = "replace",
    replacement_char: int = 65533,
    name: Name = None,
) -> Any:
    """Undo `unicode_decode`: a string for each row of code points.

    >>> print(tf.strings.unicode_encode(tf.ragged.constant([[104, 105], [33]]), "UTF-8"))
    tf.Tensor([b'hi' b'!'], shape=(2,), dtype=string)
    """
    x = as_value(input, dtypes.int32)
    codes = _last_axis_in_rows(x)
    *outer, rows = codes._partitions
    strings = apply(
        ENCODE,
        codes.flat_values,
        rows.lengths(),
        output_encoding=output_encoding,
        errors=errors,
        replacement_char=replacement_char,
    )
    if rank_of(x) == 1:
        return strings[0]
    kept = len(partitions_of(x))
    return in_rows(as_plain(strings, *outer[kept:]), *outer[:kept])


@export("strings.unicode_split_with_offsets", since="1.15")
@scoped
def unicode_split_with_offsets(
    input: Any, input_encoding: str, errors: str = "replace", replacement_char: int = 65533, name: Name = None
) -> tuple[Any, Any]:
    """What `unicode_split` gives, and the byte at which each character starts.

    >>> print(tf.strings.unicode_split_with_offsets(["été"], "UTF-8")[1])
    <tf.RaggedTensor [[0, 2, 3]]>
    """
    codes, offsets = unicode_decode_with_offsets(input, input_encoding, errors, replacement_char)
    singles = expand_dims(composite.elements(codes), 1)
    characters = unicode_encode(singles, input_encoding, errors, replacement_char)
    return in_rows(characters, *partitions_of(codes)), offsets


@export("strings.unicode_split", since="1.15")
def unicode_split(
    input: Any, input_encoding: str, errors: str = "replace", replacement_char: int = 65533, name: Name = None
) -> Any:
    r"""Cut each string into its characters.

    >>> print(tf.strings.unicode_split(["thé"], "UTF-8"))
    <tf.RaggedTensor [[b't', b'h', b'\xc3\xa9']]>
    """
    return unicode_split_with_offsets(input, input_encoding, errors, replacement_char, name)[0]


@export("strings.ngrams", since="1.15")
@scoped
def ngrams(
    data: Any,
    ngram_width: int | Sequence[int],
    separator: str = " ",
    pad_values: Any = None,
    padding_width: int | None = None,
    preserve_short_sequences: bool = False,
    name: Name = None,
) -> Any:
    """Join every `ngram_width` neighbours along the last axis. `pad_values` stand before and after each row.

    >>> print(tf.strings.ngrams(["a", "b", "c"], 2))
    tf.Tensor([b'a b' b'b c'], shape=(2,), dtype=string)
    """
    widths = [ngram_width] if isinstance(ngram_width, int) else list(ngram_width)
    if min(widths) < 1 or (padding_width is not None and padding_width < 1):
        raise ValueError(
            "All ngram_widths, and padding_width, must be greater than 0.\n" + tr("They count words.")
        )
    if padding_width is not None and pad_values is None:
        raise ValueError(
            "pad_values must be provided if padding_width is set.\n" + tr("They are what is added.")
        )
    if pad_values is None:
        pad_values = []
    pads = pad_values if isinstance(pad_values, list | tuple) else [pad_values] * 2
    x = as_value(data, dtypes.string)
    words = _last_axis_in_rows(x)
    *outer, rows = words._partitions
    found, counts = apply(
        NGRAMS,
        words.flat_values,
        rows.lengths(),
        separator=as_bytes(separator, "separator"),
        widths=widths,
        pads=[as_bytes(pad, "pad_values") for pad in pads],
        pad_width=padding_width,
        keep_short=preserve_short_sequences,
    )
    if rank_of(x) == 1:
        return found
    result = in_rows(found, *outer, RowPartition.from_lengths(cast(counts, rows.dtype)))
    return result if isinstance(x, RaggedTensor) else result.to_tensor()
