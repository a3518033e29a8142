"""Between bytes and the numbers of characters (code points). As in splitting.py, rows come with counts."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, INDEX, NO_GRADIENT, Op
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import STRING
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.strings.kernels import as_array, as_strings, check_choice, flat_rows, rows_of, string_op

_LAST_CONTROL = 0x1F


def _check_options(errors: str, output_encoding: str = "UTF-8", **_others: object) -> None:
    check_choice("errors", errors, "strict", "replace", "ignore")
    check_choice("output_encoding", output_encoding, "UTF-8", "UTF-16-BE", "UTF-32-BE")


def _codec(text: bytes, encoding: str) -> tuple[str, int]:
    """Python's name for the encoding, and the size of a mark at the start that gives the order of bytes."""
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # Refuses codecs such as base64, which are not for text.
    except LookupError:
        raise Refusal(
            f"Could not create converter for input encoding: {encoding}",
            tr("No encoding has that name. Python's strings become tensors in 'UTF-8'."),
        ) from None
    if name not in ("utf-16", "utf-32"):
        return name, 0
    for ordered in (f"{name}-le", f"{name}-be"):
        if text.startswith(mark := "\ufeff".encode(ordered)):
            return ordered, len(mark)
    return f"{name}-be", 0


def _scan(text: bytes, encoding: str) -> Iterator[tuple[int | None, int]]:
    """Each code point, or None for bytes that are no character, and the offset at which it starts."""
    codec, offset = _codec(text, encoding)
    while offset < len(text):
        try:
            good, resume = text[offset:].decode(codec), None
        except UnicodeDecodeError as error:
            good, resume = text[offset : offset + error.start].decode(codec), offset + error.end
        for character in good:
            yield ord(character), offset
            offset += len(character.encode(codec))
        if resume is None:
            return
        yield None, offset
        offset = resume


def _decoded(
    text: bytes, input_encoding: str, errors: str, replacement_char: int, replace_control_characters: bool
) -> Iterator[tuple[int, int]]:
    for code, offset in _scan(text, input_encoding):
        if code is None and errors == "strict":
            raise Refusal(
                "Invalid formatting on input string",
                tr(
                    "At byte {}, {!r} is not {}. Check the encoding, or pass errors='replace'.",
                    offset,
                    text[:40],
                    input_encoding,
                ),
            )
        if code is not None and not (replace_control_characters and code <= _LAST_CONTROL):
            yield code, offset
        elif errors != "ignore":
            yield replacement_char, offset


def _decode_valid_utf_8(texts: list[bytes]) -> list[Array]:
    """All at once. A character starts at each byte that does not have the form 10xxxxxx."""
    decoded = list(map(bytes.decode, texts))
    counts, sizes = (np.fromiter(map(len, each), np.intp) for each in (decoded, texts))
    starts = np.flatnonzero(np.frombuffer(b"".join(texts), np.uint8) >> 6 != 0b10)
    codes = np.frombuffer("".join(decoded).encode("utf-32-le"), "<i4")
    return [codes, starts - np.repeat(sizes.cumsum() - sizes, counts), counts]


def _decode(xp: ArrayModule, x: Array, **options: Any) -> list[Array]:
    if options["input_encoding"].upper() == "UTF-8" and not options["replace_control_characters"]:
        with suppress(UnicodeDecodeError):
            return _decode_valid_utf_8(x.tolist())
    rows = [list(_decoded(text, **options)) for text in x]
    codes, counts = flat_rows([[code for code, _ in row] for row in rows])
    return [codes, as_array(offset for row in rows for _, offset in row), counts]


def _decoded_shapes(x: Dims, **options: Any) -> list[Dims]:
    _check_options(**options)
    return [(None,), (None,), x]


DECODE = Op(
    "UnicodeDecodeWithOffsets",
    _decode,
    {"input": DATA},
    STRING,
    _decoded_shapes,
    lambda dtype, **_: [dtypes.int32, dtypes.int64, dtypes.int64],
    NO_GRADIENT,
)


def _encoded(codes: list[int], output_encoding: str, errors: str, replacement_char: int) -> bytes:
    characters = []
    for code in codes:
        if 0 <= code < 0xD800 or 0xDFFF < code <= 0x10FFFF:
            characters.append(chr(code))
        elif errors == "replace":
            characters.append(chr(replacement_char))
        elif errors == "strict":
            raise Refusal(
                "Code point is out of range for Unicode, or a noncharacter.",
                tr("No character has the number {}. With errors='replace', it is replaced.", code),
            )
    return "".join(characters).encode(output_encoding)


def _encode(xp: ArrayModule, codes: Array, counts: Array, **options: Any) -> Array:
    return as_array(_encoded(row, **options) for row in rows_of(codes, counts))


def _encoded_shape(codes: Dims, counts: Dims, **options: Any) -> Dims:
    _check_options(**options)
    return counts


ENCODE = Op(
    "UnicodeEncode",
    _encode,
    {"input_values": DATA, "counts": INDEX},
    frozenset({dtypes.int32}),
    _encoded_shape,
    dtypes.string,
    NO_GRADIENT,
)


def _transcoded(text: bytes, output_encoding: str, **options: Any) -> bytes:
    codes = [code for code, _ in _decoded(text, **options)]
    return _encoded(codes, output_encoding, options["errors"], options["replacement_char"])


def _transcoded_shape(x: Dims, **options: Any) -> Dims:
    """The result has the shape of the input."""
    _check_options(**options)
    return x


TRANSCODE = replace(string_op("UnicodeTranscode", _transcoded), shape=_transcoded_shape)


@export("strings.unicode_transcode", since="1.15")
def unicode_transcode(
    input: TensorLike,
    input_encoding: str,
    output_encoding: str,
    errors: str = "replace",
    replacement_char: int = 65533,
    replace_control_characters: bool = False,
    name: Name = None,
) -> Tensor:
    r"""Write each string in another encoding.

    >>> print(tf.strings.unicode_transcode(b"th\xe9", "latin-1", "UTF-8"))
    tf.Tensor(b'th\xc3\xa9', shape=(), dtype=string)
    """
    return apply(
        TRANSCODE,
        as_strings(input),
        name=name,
        input_encoding=input_encoding,
        output_encoding=output_encoding,
        errors=errors,
        replacement_char=replacement_char,
        replace_control_characters=replace_control_characters,
    )
