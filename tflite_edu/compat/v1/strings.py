"""`tf.strings` as 1.x had it: text."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.array.strings import as_string, to_number_v1 as to_number

if _typing.TYPE_CHECKING:
    from tflite_edu.library.ragged.text import (
        bytes_split, ngrams, split_v1 as split, unicode_decode, unicode_decode_with_offsets, unicode_encode,
        unicode_split, unicode_split_with_offsets,
    )
    from tflite_edu.ops.strings.editing import length_v1 as length, lower, strip, substr_v1 as substr, upper
    from tflite_edu.ops.strings.hashing import (
        to_hash_bucket_v1 as to_hash_bucket, to_hash_bucket_fast, to_hash_bucket_strong,
    )
    from tflite_edu.ops.strings.joining import (
        format, join, reduce_join_v1 as reduce_join, unsorted_segment_join,
    )
    from tflite_edu.ops.strings.patterns import regex_full_match, regex_replace
    from tflite_edu.ops.strings.unicode import unicode_transcode

__all__ = [
    "as_string", "bytes_split", "format", "join", "length", "lower", "ngrams", "reduce_join",
    "regex_full_match", "regex_replace", "split", "strip", "substr", "to_hash_bucket", "to_hash_bucket_fast",
    "to_hash_bucket_strong", "to_number", "unicode_decode", "unicode_decode_with_offsets", "unicode_encode",
    "unicode_split", "unicode_split_with_offsets", "unicode_transcode", "unsorted_segment_join", "upper",
]

__getattr__ = _explain_missing(__name__, {
    "bytes_split": "library.ragged.text.bytes_split", "format": "ops.strings.joining.format",
    "join": "ops.strings.joining.join", "length": "ops.strings.editing.length_v1",
    "lower": "ops.strings.editing.lower", "ngrams": "library.ragged.text.ngrams",
    "reduce_join": "ops.strings.joining.reduce_join_v1",
    "regex_full_match": "ops.strings.patterns.regex_full_match",
    "regex_replace": "ops.strings.patterns.regex_replace", "split": "library.ragged.text.split_v1",
    "strip": "ops.strings.editing.strip", "substr": "ops.strings.editing.substr_v1",
    "to_hash_bucket": "ops.strings.hashing.to_hash_bucket_v1",
    "to_hash_bucket_fast": "ops.strings.hashing.to_hash_bucket_fast",
    "to_hash_bucket_strong": "ops.strings.hashing.to_hash_bucket_strong",
    "unicode_decode": "library.ragged.text.unicode_decode",
    "unicode_decode_with_offsets": "library.ragged.text.unicode_decode_with_offsets",
    "unicode_encode": "library.ragged.text.unicode_encode",
    "unicode_split": "library.ragged.text.unicode_split",
    "unicode_split_with_offsets": "library.ragged.text.unicode_split_with_offsets",
    "unicode_transcode": "ops.strings.unicode.unicode_transcode",
    "unsorted_segment_join": "ops.strings.joining.unsorted_segment_join",
    "upper": "ops.strings.editing.upper",
})

__dir__ = __all__.copy
