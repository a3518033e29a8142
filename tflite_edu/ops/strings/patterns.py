"""Regular expressions. TensorFlow reads RE2's syntax, which is translated here for Python's `re`."""

import re
import sys
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, NO_GRADIENT, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import STRING
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.strings.kernels import as_array, as_strings

# In RE2 these classes hold ASCII characters only.
_CLASSES = {
    "alnum": "0-9A-Za-z", "alpha": "A-Za-z", "ascii": r"\x00-\x7f", "blank": r"\t ",
    "digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~",
    "space": r"\t-\r ", "upper": "A-Z", "word": "0-9A-Z_a-z", "xdigit": "0-9A-Fa-f",
    "cntrl": r"\x00-\x1f\x7f", "d": "0-9", "s": r"\t\n\f\r ", "w": "0-9A-Z_a-z",
}  # fmt: skip
_CATEGORY = re.compile("C[cfos]?|L[lmotu]?|M[cen]?|N[dlo]?|P[cdefios]?|S[ckmo]?|Z[lps]?")
_ESCAPE = r"\\[pPx]\{[^}]*\}|\\[pP].|\\[1-7][0-7]+|\\."
_SET = r"\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]"
_TOKEN = re.compile(rf"\\Q.*?(?:\\E|\Z)|{_ESCAPE}|{_SET}|\(\?<?[=!>]|\(\?P=|\(\?<|[*+?]\+|\{{,|.", re.DOTALL)
_IN_A_SET = re.compile(rf"\[:\^?\w+:\]|{_ESCAPE}|.", re.DOTALL)
_NOT_IN_RE2 = re.compile(r"\\[1-9ZuUN]|\(\?<?[=!>]|\(\?P=|[*+?]\+")
_SPELLINGS = {r"\z": r"\Z", r"\b": r"(?a:\b)", r"\B": r"(?a:\B)", "(?<": "(?P<", "{,": r"\{,"}


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")  # Bytes that are not UTF-8 survive the way back.


@lru_cache
def _category(name: str, negated: bool) -> str:
    """The ranges of the characters in a Unicode category, such as L for letters."""
    if not _CATEGORY.fullmatch(name):
        raise NotImplementedError(
            f"tflite_edu does not support the class \\p{{{name}}} in a pattern.\n"
            + tr(
                "It has the general categories, such as \\p{L}. For a script, write its range, such as [α-ω]."
            )
        )

    def belongs(code: int) -> bool:
        found = unicodedata.category(chr(code))
        return (found != "Cn" and found.startswith(name)) != negated

    runs = (list(run) for inside, run in groupby(range(sys.maxunicode + 1), belongs) if inside)
    return "".join(rf"\U{run[0]:08x}-\U{run[-1]:08x}" for run in runs)


def _members(token: str) -> str | None:
    """If the token names a class of characters, its members, as they are written between [ and ]."""
    if re.fullmatch(r"\\x\{[0-9A-Fa-f]+\}", token):
        return rf"\U{int(token[3:-1], 16):08x}"
    if token[:2] in (r"\p", r"\P"):
        return _category(token[2:].strip("{^}"), (token[1] == "P") != ("^" in token))
    if not re.fullmatch(r"\\[dswDSW]|\[:\^?\w+:\]", token):
        return None
    if (members := _CLASSES.get(token.strip("\\[:^]").lower())) is None:
        raise re.error(f"invalid character class range: {token}")
    if token.isupper() or "^" in token:
        others = (code for code in range(128) if not re.match(f"[{members}]", chr(code)))
        return "".join(rf"\x{code:02x}" for code in others) + r"\x80-\U0010ffff"
    return members


def _translated(pattern: str) -> Iterator[str]:
    by_lines = re.search(r"\(\?[isU]*m", pattern)
    for token in _TOKEN.findall(pattern):
        if _NOT_IN_RE2.fullmatch(token):
            raise re.error(f"RE2 does not have {token}")
        if token.startswith(r"\Q"):
            yield re.escape(token[2:].removesuffix(r"\E"))
        elif token.startswith("[") and token != "[":
            parts = _IN_A_SET.findall(token[1:-1])
            yield f"[{''.join(_members(x) or (re.escape(x) if x in '[&|~' else x) for x in parts)}]"
        elif members := _members(token):
            yield f"[{members}]"
        elif token == "$" and not by_lines:  # Python's $ also matches before a last line break.
            yield r"\Z"
        else:
            yield _SPELLINGS.get(token, token)


@lru_cache
def _compiled(pattern: bytes) -> re.Pattern[str]:
    try:
        return re.compile("".join(_translated(_text(pattern))))
    except re.error as error:
        raise Refusal(
            f"Invalid pattern: {pattern.decode(errors='replace')}, error: {error.msg}",
            tr(
                "Patterns have RE2's syntax: like Python's, but with no lookahead, lookbehind or "
                "backreference."
            ),
        ) from None


def _with_scalar_patterns(x: Dims, *patterns: Dims, **_attrs: object) -> Dims:
    """The result has the shape of the input."""
    for pattern in patterns:
        dims.with_rank(pattern, 0, "pattern", "Pattern must be scalar")
    return x


def _full_match(xp: ArrayModule, x: Array, pattern: Array) -> Array:
    regex = _compiled(pattern.item())
    return as_array((regex.fullmatch(_text(text)) is not None for text in x.flat), x.shape)


FULL_MATCH = Op(
    "RegexFullMatch",
    _full_match,
    {"input": DATA, "pattern": DATA},
    STRING,
    _with_scalar_patterns,
    dtypes.bool_,
    NO_GRADIENT,
)


@export("strings.regex_full_match", since="1.9")
@overloadable
def regex_full_match(input: TensorLike, pattern: TensorLike, name: Name = None) -> Tensor:
    """Whether the whole of each string matches a regular expression.

    >>> print(tf.strings.regex_full_match(["42", "4 apples"], "[0-9]+"))
    tf.Tensor([ True False], shape=(2,), dtype=bool)
    """
    return apply(FULL_MATCH, as_strings(input), pattern, name=name)


def _replace(xp: ArrayModule, x: Array, pattern: Array, rewrite: Array, replace_global: bool) -> Array:
    regex, template = _compiled(pattern.item()), _text(rewrite.item())
    if any(int(group) > regex.groups for group in re.findall(r"\\(?:\\|(\d))", template) if group):
        return x  # As in RE2, a group that does not exist is no error.

    def replaced(text: bytes) -> bytes:
        last_end = -1

        def filled(match: re.Match[str]) -> str:
            nonlocal last_end
            if match.end() == last_end:  # RE2 skips an empty match that touches the match before it.
                return ""
            last_end = match.end()
            return re.sub(r"\\([\d\\])", lambda m: m[1] if m[1] == "\\" else match[int(m[1])] or "", template)

        return regex.sub(filled, _text(text), 0 if replace_global else 1).encode(errors="surrogateescape")

    return as_array(map(replaced, x.flat), x.shape)


REPLACE = Op(
    "RegexReplace",
    _replace,
    {"input": DATA, "pattern": DATA, "rewrite": DATA},
    STRING,
    _with_scalar_patterns,
    gradient=NO_GRADIENT,
)


@export(
    "strings.regex_replace",
    v1=["regex_replace", "strings.regex_replace"],
    since={"regex_replace": "1.7", "strings.regex_replace": "1.15"},
)
@overloadable
def regex_replace(
    input: TensorLike,
    pattern: TensorLike,
    rewrite: TensorLike,
    replace_global: bool = True,
    name: Name = None,
) -> Tensor:
    r"""Replace each match of a regular expression. In `rewrite`, `\1` is what the first group matched.

    >>> print(tf.strings.regex_replace("3 cups, 12 spoons", "([0-9]+)", r"<\1>"))
    tf.Tensor(b'<3> cups, <12> spoons', shape=(), dtype=string)
    """
    return apply(REPLACE, as_strings(input), pattern, rewrite, name=name, replace_global=replace_global)
