"""Ragged tensors in `tf.print` and `tf.strings.format`. Ops compute their text, so it works in a graph."""

from typing import Any, NamedTuple

from tflite_edu.core.dispatch.overloads import overload
from tflite_edu.core.values import dtypes, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.tensor import Name, Tensor
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.structure import as_ragged, ragged_form, rank_of
from tflite_edu.ops.array.indexing import boolean_mask, gather
from tflite_edu.ops.array.reshaping import expand_dims
from tflite_edu.ops.array.selection import where
from tflite_edu.ops.array.strings import as_string
from tflite_edu.ops.control import printing
from tflite_edu.ops.math.logic import equal
from tflite_edu.ops.strings import joining
from tflite_edu.ops.strings.patterns import regex_replace


def _text(x: RaggedTensor, summarize: int) -> Tensor:
    """As Python writes nested lists. A long row shows only `summarize` items at each end."""
    x = as_ragged(expand_dims(x, 0), x.row_splits.dtype, rank_of(x))
    if x.dtype is dtypes.string:
        items = "'" + regex_replace(x.flat_values, r"(['\\])", r"\\\1") + "'"
    else:
        items = as_string(x.flat_values)
    for rows in reversed(x._partitions):
        ids, columns = rows.ids(), rows.columns()
        if summarize >= 0:
            in_the_middle = (columns >= summarize) & (columns < gather(rows.lengths(), ids) - summarize)
            shown = ~in_the_middle | equal(columns, summarize)
            items, ids = boolean_mask(where(in_the_middle, "...", items), shown), boolean_mask(ids, shown)
        items = "[" + joining.unsorted_segment_join(items, ids, rows.count(), ", ") + "]"
    return items[0]


class _TextParts(NamedTuple):
    values: Tensor


class _Unquoted(CompositeTensor):
    """A string that `tf.print` shows with no quotes."""

    _Components = _TextParts

    def __init__(self, text: Tensor) -> None:
        self.values = text

    def _printed(self, *components: str) -> str:
        return components[0].strip('"')


@overload(printing.print, RaggedTensor)
def _print(*inputs: Any, **options: Any) -> Any:
    summarize = options.get("summarize", 3)
    shown = nest.map_leaves(
        lambda x: _Unquoted(_text(x, summarize)) if isinstance(x, RaggedTensor) else x, inputs
    )
    return printing.print(*shown, **options)


@ragged_form(joining.format)
def format(
    template: str, inputs: Any, placeholder: str = "{}", summarize: int = 3, name: Name = None
) -> Tensor:
    inputs = joining.template_inputs(template, inputs, placeholder)
    first, *rest = template.split(placeholder)
    parts: list[Any] = [first]
    for x, after in zip(inputs, rest):
        is_ragged = isinstance(x, RaggedTensor)
        parts += [_text(x, summarize) if is_ragged else joining.format("{}", [x], summarize=summarize), after]
    return joining.join(parts)
