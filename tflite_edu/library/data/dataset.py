"""`tf.data.Dataset`. Each method works out the new elements' specs, and says which stream will give them."""

import functools
import itertools
import math
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export, export_constant
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.values import dtypes, nest
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor, TensorLike
from tflite_edu.library.data import batches, elements, iterators, sources, streams
from tflite_edu.library.data.functions import ElementFunction
from tflite_edu.library.data.handles import Handled, holding, new_handle, when_run
from tflite_edu.library.data.iterators import Cursor, HandledSpec, Iterator, NumpyIterator
from tflite_edu.library.data.streams import ElementStream
from tflite_edu.library.ragged.spec import RaggedTensorSpec
from tflite_edu.locale import N_, tr
from tflite_edu.ops.random import distributions

AUTOTUNE = INFINITE_CARDINALITY = -1
UNKNOWN_CARDINALITY = -2
for _name in ("AUTOTUNE", "INFINITE_CARDINALITY", "UNKNOWN_CARDINALITY"):
    export_constant(
        __name__, _name, f"data.{_name}", f"data.experimental.{_name}", v1=[f"data.experimental.{_name}"]
    )


def _made(kind: str, spec: Structure, make: Callable[..., ElementStream], *values: Structure) -> "Dataset":
    return Dataset(new_handle(f"{kind}Dataset", make, *values), spec, f"_{kind}Dataset")


def _number(value: TensorLike) -> Tensor:
    number = convert_to_tensor(value, dtypes.int64)
    number.shape.assert_has_rank(0)
    return number


@export("data.Dataset", since="1.6")
class Dataset(Handled):
    """A recipe for a sequence of elements. Each method gives a new dataset, and leaves this one as it is.

    Nothing is computed until you loop over it, and each loop starts from the beginning.

    >>> squares = tf.data.Dataset.range(5).map(lambda n: n * n).batch(2)
    >>> [batch.numpy().tolist() for batch in squares]
    [[0, 1], [4, 9], [16]]
    """

    _how_to_densify = N_(
        "A dataset is no tensor. Loop over it, or take its first element with next(iter(dataset))."
    )

    def __init__(self, handle: Tensor, element_spec: Structure, label: str = "_VariantDataset") -> None:
        self.handle, self.element_spec, self._label = handle, element_spec, label

    @staticmethod
    def from_tensors(tensors: Structure, name: Name = None) -> "Dataset":
        """A dataset of one element."""
        element = elements.as_element(tensors)
        return _made("Tensor", elements.spec_of(element), lambda x: ElementStream(lambda: [x], 1), element)

    @staticmethod
    def from_tensor_slices(tensors: Structure, name: Name = None) -> "Dataset":
        """An element for each row. A tuple or a dict of tensors gives tuples or dicts of rows."""
        element = elements.as_element(tensors)
        if not nest.flatten(element):
            raise ValueError(
                "Invalid `element`. `element` should not be empty.\n" + tr("Give at least one tensor.")
            )
        specs = elements.spec_of(element)
        row_specs = nest.map_leaves(elements.row_spec, specs)
        counts = [spec.shape._dims[0] for spec in nest.flatten(specs) if spec.shape._dims]
        if len(known := list(dict.fromkeys(n for n in counts if n is not None))) > 1:
            raise ValueError(
                f"Dimensions {known[0]} and {known[1]} are not compatible\n"
                + tr(
                    "The tensors are cut into rows together, so they need the same number. They have {}.",
                    counts,
                )
            )
        return _made("TensorSlice", row_specs, streams.slices, element)

    @staticmethod
    def from_generator(
        generator: Callable[..., Any],
        output_types: Structure = None,
        output_shapes: Structure = None,
        args: Sequence[TensorLike] | None = None,
        output_signature: Structure = None,
        name: Name = None,
    ) -> "Dataset":
        """The values that `generator()` yields. It is called again for each loop."""
        if not callable(generator):
            raise TypeError(
                "`generator` must be a Python callable.\n" + tr("Give the function, and do not call it.")
            )
        if (output_signature is None) == (output_types is None):
            raise TypeError(
                "Give either the `output_signature` argument or the `output_types` argument.\n"
                + tr("For instance: output_signature=tf.TensorSpec([], tf.int32).")
            )
        if output_signature is None:
            shapes = nest.map_leaves(lambda _: None, output_types) if output_shapes is None else output_shapes
            output_signature = elements.each_part(lambda t, s: TensorSpec(s, t), output_types, shapes)
        if not all(isinstance(spec, TypeSpec) for spec in nest.flatten(output_signature)):
            raise TypeError(
                "`output_signature` must contain `tf.TypeSpec`s.\n" + tr("It is {!r}.", output_signature)
            )
        make = partial(sources.generated, generator, specs=output_signature)
        return _made("FlatMap", output_signature, make, [convert_to_tensor(x) for x in args or ()])

    @staticmethod
    def range(*args: TensorLike, output_type: DTypeLike = dtypes.int64, name: Name = None) -> "Dataset":
        """The numbers of Python's `range`, as int64."""
        if not 1 <= len(args) <= 3:
            raise ValueError(
                "Invalid `args`. There must be 1, 2 or 3.\n" + tr("They are as for Python's range: {}.", args)
            )
        spec = TensorSpec((), output_type)
        return _made("Range", spec, partial(sources.counted, dtype=spec.dtype), list(map(_number, args)))

    @staticmethod
    def zip(*args: Structure, datasets: Structure = None, name: Name = None) -> "Dataset":
        """An element of each dataset at a time, until the shortest ends."""
        if datasets is None:
            datasets = args[0] if len(args) == 1 else args

        def spec(dataset: Any) -> Structure:
            if not isinstance(dataset, Dataset):
                raise TypeError(
                    "Invalid input to `zip`. Inputs are expected to be (nested) structures of "
                    "`tf.data.Dataset` objects.\n"
                    + tr("One is a {}. Give a tuple of them.", type(dataset).__name__)
                )
            return dataset.element_spec

        specs = elements.each_part(spec, datasets)
        return _made("Zip", specs, streams.zipped, nest.map_leaves(lambda x: x.handle, datasets))

    def map(
        self,
        map_func: Callable[..., Any],
        num_parallel_calls: TensorLike = None,
        deterministic: bool | None = None,
        name: Name = None,
    ) -> "Dataset":
        """Change each element. `map_func` is traced once, so it has no values and no `.numpy()`."""
        function = ElementFunction(map_func, self.element_spec)

        def make(source: ElementStream, captured: list[Any]) -> ElementStream:
            return ElementStream(lambda: map(function.bound(captured), source), source.count)

        kind = "Map" if num_parallel_calls is None else "ParallelMap"
        return _made(kind, function.spec, make, self.handle, function.captured)

    def filter(self, predicate: Callable[..., Any], name: Name = None) -> "Dataset":
        """Only the elements for which the traced `predicate` gives True."""
        return self._tested("Filter", filter, predicate)

    def take_while(self, predicate: Callable[..., Any], name: Name = None) -> "Dataset":
        """The elements before the first for which the traced `predicate` gives False."""
        return self._tested("TakeWhile", itertools.takewhile, predicate)

    def _tested(self, kind: str, choose: Callable[..., Any], predicate: Callable[..., Any]) -> "Dataset":
        function = ElementFunction(predicate, self.element_spec)
        if not (
            isinstance(function.spec, TensorSpec)
            and function.spec.is_compatible_with(TensorSpec((), dtypes.bool_))
        ):
            raise ValueError(
                "Invalid `predicate`. `predicate` must return a `tf.bool` scalar tensor.\n"
                + tr(
                    "It returns {}. Make several answers one with tf.reduce_all or tf.reduce_any.",
                    function.spec,
                )
            )

        def make(source: ElementStream, captured: list[Any]) -> ElementStream:
            return ElementStream(lambda: choose(function.bound(captured), source))

        return _made(kind, self.element_spec, make, self.handle, function.captured)

    def flat_map(self, map_func: Callable[..., Any], name: Name = None) -> "Dataset":
        """Make a dataset of each element, and join those end to end."""
        inner = self.map(map_func)
        if not isinstance(inner.element_spec, DatasetSpec):
            raise TypeError(
                "The `map_func` argument must return a `Dataset` object.\n"
                + tr("It returns {}. To change each element, use map.", inner.element_spec)
            )
        return inner._flattened("FlatMap", inner.element_spec.element_spec, lambda each: each.handle._value)

    def unbatch(self, name: Name = None) -> "Dataset":
        """Make each row of each element an element."""
        specs = nest.map_leaves(elements.row_spec, self.element_spec)
        return self._flattened(
            "Unbatch", specs, elements.rows, nest.flatten(self.element_spec)[0].shape[:1].num_elements()
        )

    def _flattened(
        self, kind: str, spec: Structure, parts: Callable[[Structure], Any], each: int | None = None
    ) -> "Dataset":
        """`each` is the number of parts of every element, if that is known."""

        def make(source: ElementStream) -> ElementStream:
            count = source.count and source.count * each if each else None
            return ElementStream(lambda: (part for element in source for part in parts(element)), count)

        return _made(kind, spec, make, self.handle)

    def batch(
        self,
        batch_size: TensorLike,
        drop_remainder: TensorLike = False,
        num_parallel_calls: TensorLike = None,
        deterministic: bool | None = None,
        name: Name = None,
    ) -> "Dataset":
        """Stack elements. The last batch may be short, so the static size is None unless it is dropped."""
        return self._batched("Batch", self.element_spec, batch_size, drop_remainder)

    def ragged_batch(
        self,
        batch_size: TensorLike,
        drop_remainder: TensorLike = False,
        row_splits_dtype: DTypeLike = dtypes.int64,
        name: Name = None,
    ) -> "Dataset":
        """Like `batch`, but a part whose static shape has a None becomes a ragged tensor."""

        def ragged(spec: TypeSpec) -> TypeSpec:
            sizes = spec.shape._dims or ()
            if not isinstance(spec, TensorSpec) or None not in sizes:
                return spec
            last = max(axis for axis, size in enumerate(sizes) if size is None)
            return RaggedTensorSpec(sizes, spec.dtype, last, row_splits_dtype)

        return self._batched("Batch", nest.map_leaves(ragged, self.element_spec), batch_size, drop_remainder)

    def padded_batch(
        self,
        batch_size: TensorLike,
        padded_shapes: Structure = None,
        padding_values: Structure = None,
        drop_remainder: TensorLike = False,
        name: Name = None,
    ) -> "Dataset":
        """Like `batch`, but first pad each part to a shape. None stands for the batch's largest size."""
        specs = batches.padded_specs(self.element_spec, padded_shapes)
        fills = batches.fills(specs, padding_values)
        return self._batched("PaddedBatch", specs, batch_size, drop_remainder, fills)

    def _batched(
        self, kind: str, specs: Structure, size: TensorLike, drop: TensorLike, fills: Sequence[Tensor] = ()
    ) -> "Dataset":
        size, drop = _number(size), convert_to_tensor(drop, dtypes.bool_)
        known = constant_value(size) if constant_value(drop) else None
        specs = nest.map_leaves(lambda x: batches.batch_spec(x, None if known is None else int(known)), specs)

        def make(source: ElementStream, size: Tensor, drop: Tensor, fills: list[Tensor]) -> ElementStream:
            return streams.batched(
                source, size, bool(drop), partial(batches.joined, specs=specs, fills=fills)
            )

        return _made(kind, specs, make, self.handle, size, drop, list(fills))

    def window(
        self,
        size: TensorLike,
        shift: TensorLike = None,
        stride: TensorLike = 1,
        drop_remainder: TensorLike = False,
        name: Name = None,
    ) -> "Dataset":
        """Runs of `size` elements that start every `shift`. Each run is itself a dataset: see `flat_map`."""
        specs = self.element_spec

        def as_datasets(run: list[Structure]) -> Structure:
            columns = zip(*map(nest.flatten, run))
            handles = [holding(ElementStream(column.__iter__, len(run))) for column in columns]
            return nest.pack(specs, map(Dataset, handles, nest.flatten(specs)))

        def make(*arguments: Any) -> ElementStream:
            runs = streams.windows(*arguments)
            return ElementStream(lambda: map(as_datasets, runs), runs.count)

        numbers = map(_number, (size, size if shift is None else shift, stride))
        drop = convert_to_tensor(drop_remainder, dtypes.bool_)
        return _made("Window", nest.map_leaves(DatasetSpec, specs), make, self.handle, *numbers, drop)

    def shuffle(
        self,
        buffer_size: TensorLike,
        seed: int | None = None,
        reshuffle_each_iteration: bool | None = True,
        name: Name = None,
    ) -> "Dataset":
        """Draw each element from the next `buffer_size`. Only a buffer for all the data mixes it fully."""
        seeds = distributions.seeds_for(seed)
        make = partial(streams.shuffled, seeds=seeds, reshuffle=reshuffle_each_iteration is not False)
        return _made("Shuffle", self.element_spec, make, self.handle, _number(buffer_size))

    def repeat(self, count: TensorLike = None, name: Name = None) -> "Dataset":
        """All the elements `count` times, or for ever."""
        times = _number(-1 if count is None else count)
        return _made("Repeat", self.element_spec, streams.repeated, self.handle, times)

    def take(self, count: TensorLike, name: Name = None) -> "Dataset":
        """The first `count` elements."""
        return _made("Take", self.element_spec, streams.taken, self.handle, _number(count))

    def skip(self, count: TensorLike, name: Name = None) -> "Dataset":
        """All but the first `count` elements."""
        return _made("Skip", self.element_spec, streams.skipped, self.handle, _number(count))

    def enumerate(self, start: TensorLike = 0, name: Name = None) -> "Dataset":
        """Pairs of a number and an element."""

        def make(source: ElementStream, first: Tensor) -> ElementStream:
            numbers = sources.counted([first, dtypes.int64.max], dtypes.int64)
            return ElementStream(lambda: zip(numbers, source), source.count)

        return _made(
            "Zip", (TensorSpec((), dtypes.int64), self.element_spec), make, self.handle, _number(start)
        )

    def concatenate(self, dataset: "Dataset", name: Name = None) -> "Dataset":
        """These elements, and then those of another dataset."""
        spec = elements.common_spec(self.element_spec, dataset.element_spec, "Incompatible dataset elements")
        return _made("Concatenate", spec, streams.concatenated, self.handle, dataset.handle)

    def cache(self, filename: str = "", name: Name = None) -> "Dataset":
        """Keep the elements in memory, so that the steps before this one run for the first loop only."""
        unsupported("tf.data.Dataset.cache", filename=filename)
        return Dataset(
            new_handle("CacheDataset", streams.cached, self.handle), self.element_spec, "CacheDataset"
        )

    def prefetch(self, buffer_size: TensorLike, name: Name = None) -> "Dataset":
        """The same elements. TensorFlow prepares them ahead, on another thread; this engine has only one."""
        return Dataset(self.handle, self.element_spec, "_PrefetchDataset")

    def apply(self, transformation_func: Callable[["Dataset"], "Dataset"]) -> "Dataset":
        """`transformation_func(self)`, for use in a chain of calls."""
        return transformation_func(self)

    def reduce(
        self, initial_state: Structure, reduce_func: Callable[..., Any], name: Name = None
    ) -> Structure:
        """Fold all the elements into one value, with the traced `reduce_func(state, element)`."""
        first = elements.as_element(initial_state)
        spec, wider = None, elements.spec_of(first)
        while wider != spec:  # If the state changes its shape, trace again for any such shape.
            spec, function = wider, ElementFunction(reduce_func, wider, self.element_spec, unpack=False)
            wider = elements.common_spec(spec, function.spec, "The new state must match the initial state")

        def run(handle: EagerTensor, total: Structure, captured: list[Any]) -> Structure:
            def folded() -> Any:
                yield functools.reduce(function.bound(captured), handle._value, total)

            return Cursor(ElementStream(folded)).next()

        return when_run("ReduceDataset", run, [self.handle, first, function.captured], spec)

    def cardinality(self) -> Any:
        """The number of elements: -1 if they never end, and -2 if only a loop over them could tell."""

        def count(handle: EagerTensor) -> Tensor:
            special = {None: UNKNOWN_CARDINALITY, math.inf: INFINITE_CARDINALITY}
            return convert_to_tensor(special.get(handle._value.count, handle._value.count), dtypes.int64)

        return when_run("DatasetCardinality", count, [self.handle], TensorSpec((), dtypes.int64))

    def as_numpy_iterator(self) -> Any:
        """Loop over the elements as NumPy arrays."""
        if not executing_eagerly():
            raise RuntimeError(
                "`as_numpy_iterator()` is only supported in eager mode.\n" + tr("A graph has no values yet.")
            )
        if any(isinstance(spec, DatasetSpec) for spec in nest.flatten(self.element_spec)):
            raise TypeError(
                "`as_numpy_iterator()` is not supported for datasets of datasets.\n" + tr("Use flat_map.")
            )
        return NumpyIterator(iter(self))

    def __iter__(self) -> Iterator:
        if not state.runtime.release.eager and not executing_eagerly():
            raise RuntimeError(
                "`tf.data.Dataset` only supports iteration in eager mode or within tf.function.\n"
                + tr("With sessions, run dataset.make_one_shot_iterator().get_next() again and again.")
            )
        return Iterator(new_handle("MakeIterator", Cursor, self.handle), self.element_spec)

    def __len__(self) -> int:
        if not executing_eagerly():
            raise TypeError(
                "`tf.data.Dataset` only supports `len` in eager mode.\n" + tr("Use its cardinality().")
            )
        if (count := int(self.cardinality())) == INFINITE_CARDINALITY:
            raise TypeError(
                "The dataset is infinite.\n" + tr("`repeat()` made it so. `take` gives a part of it.")
            )
        if count == UNKNOWN_CARDINALITY:
            raise TypeError(
                "The dataset length is unknown.\n"
                + tr("Only a loop can count its elements: sum(1 for _ in dataset).")
            )
        return count

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        if name in ("make_one_shot_iterator", "make_initializable_iterator") and not executing_eagerly():
            return partial(getattr(iterators, name), self)
        return super().__getattr__(name)

    def _spec(self) -> TypeSpec:
        return DatasetSpec(self.element_spec)

    def __repr__(self) -> str:
        return f"<{self._label} element_spec={self.element_spec!r}>"


@export("data.DatasetSpec", since="1.15")
class DatasetSpec(HandledSpec):
    """A kind of dataset.

    >>> tf.data.DatasetSpec(tf.TensorSpec([], tf.int64)).is_compatible_with(tf.data.Dataset.range(3))
    True
    """

    _value_type = value_type = Dataset


@export("data.TextLineDataset", since="1.6")
class TextLineDataset(Dataset):
    """The lines of some files, as bytes, without their line endings.

    >>> tf.data.TextLineDataset("poem.txt").element_spec
    TensorSpec(shape=(), dtype=tf.string, name=None)
    """

    def __init__(
        self,
        filenames: Any,
        compression_type: str | None = None,
        buffer_size: int | None = None,
        num_parallel_reads: int | None = None,
        name: Name = None,
    ) -> None:
        unsupported(
            "tf.data.TextLineDataset",
            compression_type=compression_type,
            num_parallel_reads=num_parallel_reads,
        )
        if not isinstance(filenames, Dataset):
            names = nest.map_leaves(lambda x: os.fspath(x) if isinstance(x, os.PathLike) else x, filenames)
            filenames = Dataset.from_tensors(convert_to_tensor(names, dtypes.string))
        spec = TensorSpec((), dtypes.string)
        super().__init__(
            filenames._flattened("TextLine", spec, sources.lines).handle, spec, "TextLineDatasetV2"
        )


@export("data.experimental.cardinality", since="1.15")
def cardinality(dataset: Dataset) -> Tensor:
    """The older spelling of `dataset.cardinality()`.

    >>> print(tf.data.experimental.cardinality(tf.data.Dataset.range(7).batch(3)))
    tf.Tensor(3, shape=(), dtype=int64)
    """
    return dataset.cardinality()


@export("data.experimental.dense_to_ragged_batch", since="2.21")
def dense_to_ragged_batch(
    batch_size: TensorLike, drop_remainder: TensorLike = False, row_splits_dtype: DTypeLike = dtypes.int64
) -> Callable[[Dataset], Dataset]:
    """The older spelling of `ragged_batch`, for `dataset.apply`.

    >>> rows = tf.data.Dataset.range(3).map(tf.range)
    >>> print(*rows.apply(tf.data.experimental.dense_to_ragged_batch(3)))
    <tf.RaggedTensor [[], [0], [0, 1]]>
    """
    return lambda dataset: dataset.ragged_batch(batch_size, drop_remainder, row_splits_dtype)
