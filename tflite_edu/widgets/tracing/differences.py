"""Which argument keeps a call from using a trace. It compares the keys that `tf.function` itself compares."""

import reprlib
import weakref
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tflite_edu import Variable
from tflite_edu.common.words import counted
from tflite_edu.core.tracing.arguments import Arguments
from tflite_edu.core.values import dims, nest
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import OPAQUE
from tflite_edu.core.values.specs import TypeSpec
from tflite_edu.locale import N_, tr

ADVICE = {
    "shape": N_("To serve many shapes with one trace, use `reduce_retracing`, or None in `input_signature`."),
    "dtype": N_("A trace serves one dtype. To reuse one, cast the argument first."),
    "value": N_("A Python value is fixed in its trace. To reuse one trace for many values, pass tensors."),
}
_NOUNS = {
    "Tensor": N_("tensor"),
    "RaggedTensor": N_("ragged tensor"),
    "SparseTensor": N_("sparse tensor"),
    "TensorArray": N_("tensorarray"),
    "IndexedSlices": N_("indexedslices"),
    "Dataset": N_("dataset"),
    "Iterator": N_("iterator"),
}
_ENTERS = object()  # Marks the place of a value that enters the graph.


def _shape(shape: Dims) -> str:
    return tr("any shape", context="trace") if shape is None else tr("shape {}", list(shape), context="trace")


def _spec_text(spec: TypeSpec, shape: Dims) -> str:
    name = type(spec).__name__.removesuffix("Spec")
    noun = tr(_NOUNS[name]) if name in _NOUNS else name.replace("Tensor", " tensor").strip().lower()
    if spec.dtype in OPAQUE:
        return noun
    if shape is None:
        return tr("{} {} of any shape", spec.dtype.name, noun)
    return tr("{} {} of shape {}", spec.dtype.name, noun, list(shape))


def _variable_text(variable: Variable) -> str:
    text = tr("{} variable of shape unknown", variable.dtype.name)
    if variable.shape:
        text = tr("{} variable of shape {}", variable.dtype.name, variable.shape.as_list())
    return text if variable.trainable else tr("{}, not trainable", text)


@dataclass(frozen=True)
class ArgumentPart:
    """An argument, or one item of an argument that is a list, a tuple or a dict."""

    key: Hashable
    text: str
    spec: TypeSpec | None = None  # Only for what enters the graph.
    shape: Dims = None
    is_value: bool = False  # Compared by value, as a Python number is.
    is_variable: bool = False


def parts_of(arguments: Arguments, shapes: Sequence[Dims]) -> dict[str, Any]:
    """Each parameter's parts, nested as the argument is. A trace's `shapes` may be wider than the call's."""
    keys, entering = iter(arguments.leaves), zip(arguments.specs, shapes)

    def part(leaf: Any) -> ArgumentPart:
        key = next(keys)
        if leaf is _ENTERS:
            spec, shape = next(entering)
            return ArgumentPart(key, _spec_text(spec, shape), spec, shape)
        if isinstance(leaf, Variable):
            return ArgumentPart(key, _variable_text(leaf), is_variable=True)
        if isinstance(key, weakref.ref):
            return ArgumentPart(key, tr("{} object", type(leaf).__name__))
        return ArgumentPart(key, tr("Python value {}", reprlib.repr(leaf)), is_value=True)

    marked = arguments.with_values([_ENTERS] * len(arguments.specs)).arguments
    return {name: nest.map_leaves(part, value) for name, value in marked.items()}


def _described(value: Any) -> str:
    if isinstance(value, ArgumentPart):
        return value.text
    if isinstance(value, dict):
        return tr("dict with keys {}", reprlib.repr(sorted(value, key=str)))
    return tr("{} of {}", type(value).__name__, counted(len(value), "item"), context="items")


def signature(parts: dict[str, Any]) -> list[str]:
    """What a trace takes for each parameter."""
    return [tr("{}: {}", f"`{name}`", _described(value)) for name, value in parts.items()]


def differences(given: dict[str, Any], taken: dict[str, Any]) -> list[tuple[str, str]]:
    """Each has a kind, which may be a key of `ADVICE`, and a sentence."""
    return [found for name in given for found in _compare(name, given[name], taken[name])]


def _compare(path: str, given: Any, taken: Any) -> Iterator[tuple[str, str]]:
    if isinstance(given, ArgumentPart) and isinstance(taken, ArgumentPart):
        yield from _compare_parts(path, given, taken)
    elif isinstance(given, dict) and isinstance(taken, dict) and given.keys() == taken.keys():
        for key in given:
            yield from _compare(f"{path}[{key!r}]", given[key], taken[key])
    elif isinstance(given, list | tuple) and type(given) is type(taken) and len(given) == len(taken):
        for index, pair in enumerate(zip(given, taken)):
            yield from _compare(f"{path}[{index}]", *pair)
    else:
        yield "kind", _contrast(path, given, taken)


def _with_article(value: Any) -> str:
    noun = _described(value)
    if isinstance(value, ArgumentPart) and value.is_value:
        return tr("the {}", noun, context="argument")
    return tr("an {}" if noun[0] in "aeioAEIO" else "a {}", noun, context="argument")


def _contrast(path: str, given: Any, taken: Any) -> str:
    return tr("`{}` is {}, but the trace takes {}.", path, _with_article(given), _with_article(taken))


def _compare_parts(path: str, given: ArgumentPart, taken: ArgumentPart) -> Iterator[tuple[str, str]]:
    if given.spec is not None and taken.spec is not None and type(given.spec) is type(taken.spec):
        dtypes = given.spec.dtype.name, taken.spec.dtype.name
        if dtypes[0] != dtypes[1]:
            yield "dtype", tr("`{}` has dtype {}, but the trace takes {}.", path, *dtypes)
        elif given.key != taken.key:
            yield "kind", tr("`{}` is a {!r}, but the trace takes a {!r}.", path, given.spec, taken.spec)
        if dims.common(given.shape, taken.shape) != taken.shape:
            shapes = _shape(given.shape), _shape(taken.shape)
            yield "shape", tr("`{}` has {}, but the trace takes {}.", path, *shapes)
    elif given.key == taken.key:
        return
    elif given.text != taken.text:
        yield "value" if given.is_value and taken.is_value else "kind", _contrast(path, given, taken)
    elif given.is_variable:
        said = tr("One variable is passed twice in the call or in the trace, so `{}` does not match.", path)
        yield "kind", said
    else:
        said = tr("`{}` is not the same object, with the same contents, as the trace was made for.", path)
        yield "kind", said
