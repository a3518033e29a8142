"""The streams that bring data in from Python and from files."""

from collections.abc import Callable, Iterator
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import InvalidArgumentError, NotFoundError
from tflite_edu.core.values import dims, dtypes, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TypeSpec
from tflite_edu.core.values.tensor import EagerTensor
from tflite_edu.library.data import elements
from tflite_edu.library.data.streams import ElementStream
from tflite_edu.locale import tr
from tflite_edu.ops.control.python_calls import as_an_op
from tflite_edu.ops.math import casting


def counted(bounds: list[Any], dtype: DType) -> ElementStream:
    if len(bounds) == 3 and not int(bounds[2]):
        raise InvalidArgumentError(
            None, None, "step must be a non-zero integer.\n" + tr("The range would never end.")
        )
    numbers = range(*map(int, bounds))
    return ElementStream(
        lambda: (casting.cast(convert_to_tensor(n, dtypes.int64), dtype) for n in numbers),
        dims.range_size(numbers),
    )


def generated(generator: Callable[..., Any], arguments: list[EagerTensor], specs: Structure) -> ElementStream:
    def start() -> Iterator[Structure]:
        with as_an_op():
            for value in generator(*(x.numpy() for x in arguments)):
                yield _fitted(value, specs)

    return ElementStream(start)


def _fitted(value: Structure, specs: Structure) -> Structure:
    def fit(spec: TypeSpec, part: Any) -> Any:
        if not isinstance(part, CompositeTensor):
            part = convert_to_tensor(part.numpy() if isinstance(part, EagerTensor) else part, spec.dtype)
        if not spec.is_compatible_with(part):
            raise TypeError(f"{elements.spec_of(part)} does not fit {spec}")
        return part

    try:
        return elements.each_part(fit, specs, value)
    except (TypeError, ValueError, LookupError) as error:
        raise TypeError(f"`generator` yielded an element that did not match {specs}.\n{error}") from None


def lines(filenames: EagerTensor) -> ElementStream:
    def start() -> Iterator[Structure]:
        for name in nest.flatten(filenames._value.tolist()):
            try:
                with open(name, "rb") as file:
                    yield from (convert_to_tensor(line.rstrip(b"\n").replace(b"\r", b"")) for line in file)
            except OSError as error:
                raise NotFoundError(
                    None, None, f"{error}\n" + tr("A file is opened only when it is read.")
                ) from None

    return ElementStream(start)
