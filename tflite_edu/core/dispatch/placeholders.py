"""The op that stands for a graph's input: what a session is fed, or a traced function's argument."""

from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.graph.graph import get_default_graph
from tflite_edu.core.primitives.op import Op, from_attr
from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.tensor import Name, SymbolicTensor
from tflite_edu.locale import tr


def _unfed(dtype: DType, shape: Dims, _name: str) -> None:
    sized = f" and shape {dims.show(shape)}" if shape else ""
    raise Refusal(
        f"You must feed a value for placeholder tensor '{_name}' with dtype {dtype._cpp_name}{sized}",
        tr(
            "What you fetched depends on it. Give it a value in this run: sess.run(..., "
            "{placeholder: value})."
        ),
    )


PLACEHOLDER = Op("Placeholder", _unfed, {}, shape=lambda shape, **_: shape, result=from_attr, raw=True)


def add_placeholder(dtype: DType, shape: Dims, name: Name) -> SymbolicTensor:
    with get_default_graph().name_scope("Placeholder" if name is None else name) as scope:
        return apply(PLACEHOLDER, name=scope, dtype=dtype, shape=shape, _name=scope.rstrip("/"))
