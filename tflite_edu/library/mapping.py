"""Loops over the rows of tensors: `map_fn`, `scan` and the folds. Each is one `while_loop`."""

from collections.abc import Callable
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.tracing.function import function
from tflite_edu.core.values import dtypes, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.autograph import calls
from tflite_edu.library.nests import assert_same_structure
from tflite_edu.library.tensor_array import TensorArray
from tflite_edu.locale import tr
from tflite_edu.ops.array import broadcasting, joining, measuring
from tflite_edu.ops.control import loops
from tflite_edu.ops.math import reductions


class RowReader:
    """Reads row by row from tensors of one length, which may be nested in lists and dicts."""

    def __init__(self, elems: Structure) -> None:
        self._structure = elems
        self.tensors: list[Any] = [x if _is_ragged(x) else convert_to_tensor(x) for x in nest.flatten(elems)]
        if not self.tensors or any(x._dims == () for x in self.tensors):
            raise ValueError(
                "Elements in elems must be 1+ dimensional Tensors, not scalars\n"
                + tr(
                    "A Python list counts as several tensors, side by side. For one, use "
                    "tf.constant(the_list)."
                )
            )
        lengths = {x._dims[0] for x in self.tensors if x._dims and x._dims[0] is not None}
        if len(lengths) > 1:
            raise ValueError(
                "Dimensions {} and {} are not compatible\n".format(*lengths)
                + tr("All the tensors in `elems` must have the same number of rows.")
            )
        first = self.tensors[0]
        self.count: Any = lengths.pop() if lengths else None
        if self.count is None:
            self.count = first.nrows(dtypes.int32) if _is_ragged(first) else measuring.shape(first)[0]
        # With x[i], the gradient of every round would be as large as the whole of x.
        self._readers = [
            x.__getitem__
            if _is_ragged(x)
            else TensorArray(x.dtype, self.count, clear_after_read=False).unstack(x).read
            for x in self.tensors
        ]

    def read(self, index: TensorLike) -> Structure:
        return nest.pack(self._structure, [read(index) for read in self._readers])


class _RowWriter:
    """Gathers one of the results of `map_fn`. The arrays are apart from it, as variables of the loop."""

    def __init__(self, signature: Any) -> None:
        self._spec: Any = signature if isinstance(signature, TypeSpec) else TensorSpec(None, signature)
        self._is_ragged = hasattr(self._spec, "_pieces")
        if not (self._is_ragged or isinstance(self._spec, TensorSpec)):
            raise NotImplementedError(
                f"map_fn cannot give a {signature!r} here.\n" + tr("Give a plain or a ragged tensor.")
            )

    def arrays(self, count: Any, infer_shape: bool) -> list[TensorArray]:
        specs = self._spec._piece_specs() if self._is_ragged else [self._spec]
        infer_shape = infer_shape and not self._is_ragged
        return [TensorArray(x.dtype, count, infer_shape=infer_shape, element_shape=x.shape) for x in specs]

    def write(self, arrays: list[TensorArray], index: Any, value: Any) -> list[TensorArray]:
        pieces = self._spec._pieces(value) if self._is_ragged else [value]
        return [array.write(index, piece) for array, piece in zip(arrays, pieces)]

    def result(self, arrays: list[TensorArray]) -> Any:
        return (
            self._spec._stacked([array.concat() for array in arrays])
            if self._is_ragged
            else arrays[0].stack()
        )


def _is_ragged(value: Any) -> bool:
    """It does not name the class, so that a loop over plain tensors does not load the ragged ones."""
    return isinstance(value, CompositeTensor) and hasattr(value, "row_splits")


def _checked(fn: Callable[..., Any]) -> Callable[..., Any]:
    if not callable(fn):
        raise TypeError(
            f"The provided function {fn!r} is not callable.\n"
            + tr("The function comes first, then the tensors.")
        )
    return calls.converted_in_graphs(fn)


def _written(arrays: list[TensorArray], index: TensorLike, like: Structure, result: Structure) -> list[Any]:
    assert_same_structure(like, result)
    return [array.write(index, value) for array, value in zip(arrays, nest.flatten(result))]


@export("map_fn", probe=False)
def map_fn(
    fn: Callable[..., Any],
    elems: Structure,
    dtype: Structure = None,
    parallel_iterations: int | None = None,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    name: Name = None,
    fn_output_signature: Structure = None,
) -> Structure:
    """Call `fn` on each row, and stack the results. If they differ from the rows in dtype or in nesting,
    `fn_output_signature` must say how. With a `RaggedTensorSpec` there, they may differ in length.

    >>> print(tf.map_fn(lambda row: row - tf.reduce_min(row), tf.constant([[1, 3], [7, 5]])))
    tf.Tensor(
    [[0 2]
     [2 0]], shape=(2, 2), dtype=int32)
    """
    fn, signature = _checked(fn), renamed(fn_output_signature=fn_output_signature, dtype=dtype)
    with op_scope(name, "map", *nest.flatten(elems)):
        rows = RowReader(elems)
        if signature is None:
            like = [x._spec()._row_spec() if _is_ragged(x) else x.dtype for x in rows.tensors]
            signature = nest.pack(elems, like)
        writers = list(map(_RowWriter, nest.flatten(signature)))

        def advance(index: Any, arrays: list[Any]) -> list[Any]:
            result = fn(rows.read(index))
            assert_same_structure(signature, result)
            found = zip(writers, arrays, nest.flatten(result))
            return [index + 1, [writer.write(own, index, value) for writer, own, value in found]]

        start = [0, [writer.arrays(rows.count, infer_shape) for writer in writers]]
        _, arrays = loops.while_loop(lambda index, _: index < rows.count, advance, start, back_prop=back_prop)
        return nest.pack(signature, [writer.result(own) for writer, own in zip(writers, arrays)])


def _accumulate(
    fn: Callable[..., Any],
    elems: Structure,
    first: Structure,
    reverse: bool,
    back_prop: bool,
    keep: Any = None,
) -> tuple[Structure, Structure]:
    """The last total, and all of them if `keep` has the options for their TensorArrays."""
    fn, rows = _checked(fn), RowReader(elems)

    def place(step: Any) -> Any:
        return rows.count - 1 - step if reverse else step

    total = rows.read(place(0)) if first is None else nest.map_leaves(convert_to_tensor, first)
    arrays = [
        TensorArray(x.dtype, rows.count, element_shape=x.shape if keep["infer_shape"] else None, **keep)
        for x in (nest.flatten(total) if keep else ())
    ]
    if first is None:
        arrays = _written(arrays, place(0), total, total)

    def advance(step: Any, total: Structure, arrays: list[TensorArray]) -> list[Any]:
        new = fn(total, rows.read(place(step)))
        return [step + 1, new, _written(arrays, place(step), total, new)]

    start = [int(first is None), total, arrays]
    _, total, arrays = loops.while_loop(
        lambda step, *_: step < rows.count, advance, start, back_prop=back_prop
    )
    return total, nest.pack(total, [array.stack() for array in arrays]) if keep else None


@export("scan", probe=False)
def scan(
    fn: Callable[..., Any],
    elems: Structure,
    initializer: Structure = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    reverse: bool = False,
    name: Name = None,
) -> Structure:
    """Carry a total through the rows with `total = fn(total, row)`, and stack all the totals.

    >>> print(tf.scan(tf.maximum, tf.constant([2, 1, 5, 3])))
    tf.Tensor([2 2 5 5], shape=(4,), dtype=int32)
    """
    with op_scope(name, "scan", *nest.flatten(elems)):
        return _accumulate(fn, elems, initializer, reverse, back_prop, {"infer_shape": infer_shape})[1]


@export("foldl", probe=False)
def foldl(
    fn: Callable[..., Any],
    elems: Structure,
    initializer: Structure = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: Name = None,
) -> Structure:
    """Like `scan`, but it gives only the last total.

    >>> print(tf.foldl(lambda number, digit: number * 10 + digit, tf.constant([1, 2, 3])))
    tf.Tensor(123, shape=(), dtype=int32)
    """
    with op_scope(name, "foldl", *nest.flatten(elems)):
        return _accumulate(fn, elems, initializer, False, back_prop)[0]


@export("foldr", probe=False)
def foldr(
    fn: Callable[..., Any],
    elems: Structure,
    initializer: Structure = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: Name = None,
) -> Structure:
    """Like `foldl`, from the last row to the first.

    >>> print(tf.foldr(lambda number, digit: number * 10 + digit, tf.constant([1, 2, 3])))
    tf.Tensor(321, shape=(), dtype=int32)
    """
    with op_scope(name, "foldr", *nest.flatten(elems)):
        return _accumulate(fn, elems, initializer, True, back_prop)[0]


@export("vectorized_map", since="1.15", probe=False)
def vectorized_map(
    fn: Callable[..., Any], elems: Structure, fallback_to_while_loop: bool = True, warn: bool = True
) -> Structure:
    """Like `map_fn`, but `fn` is traced, so its results need no signature. A tensor of one row is repeated.

    TensorFlow rewrites `fn` to take all rows at once. Here it is a loop, which is no faster than `map_fn`.

    >>> print(tf.vectorized_map(lambda row: tf.reduce_max(row) > 4, tf.constant([[1, 3], [7, 5]])))
    tf.Tensor([False  True], shape=(2,), dtype=bool)
    """
    elems = nest.map_leaves(convert_to_tensor, elems)
    tensors = nest.flatten(elems)
    if len(tensors) > 1:
        lengths: list[Any] = [x._dims[0] if x._dims else None for x in tensors]
        count = (
            reductions.reduce_max([measuring.shape(x)[0] for x in tensors])
            if None in lengths
            else max(lengths)
        )
        elems = nest.map_leaves(lambda x: _repeated(x, count), elems)
    row_specs = nest.map_leaves(lambda x: TensorSpec(x.shape[1:], x.dtype), elems)
    return _map_traced(function(fn).get_concrete_function(row_specs), elems)


def _repeated(x: Tensor, count: TensorLike) -> Tensor:
    if x._dims and x._dims[0] not in (1, None):
        return x
    return broadcasting.broadcast_to(x, joining.concat([[count], measuring.shape(x)[1:]], 0))


def _map_traced(traced: Any, elems: Structure) -> Structure:
    """Where the function returns None, so does the map."""
    results = nest.flatten(traced.structured_outputs)
    specs = [TensorSpec.from_tensor(y) for y in results if y is not None]
    found = map_fn(lambda row: [y for y in nest.flatten(traced(row)) if y is not None], elems, specs)
    return nest.pack(traced.structured_outputs, [None if y is None else found.pop(0) for y in results])
