"""How a node prints: in the text form of the protocol buffer in which TensorFlow stores it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.shapes import TensorShape

if TYPE_CHECKING:
    from tflite_edu.core.graph.graph import Operation

Fields = list[tuple[str, Any]]  # A value that is itself a list of fields is a nested message.

_ESCAPES = {9: r"\t", 10: r"\n", 13: r"\r", 34: r"\"", 39: r"\'", 92: r"\\"}
_SINGLE_VALUE = {"float32": "float_val", "float64": "double_val", "int64": "int64_val", "bool": "bool_val"}


def node_text(node: "Operation") -> str:
    fields: Fields = [("name", _quote(node.name)), ("op", _quote(node.type))]
    fields += [("input", _quote(tensor.name.removesuffix(":0"))) for tensor in node.inputs]
    fields += [("input", _quote("^" + other.name)) for other in node.control_inputs]
    if node.device:
        fields.append(("device", _quote(node.device)))
    for name, value in sorted(node._public_attrs().items()):
        if described := _attr(value):
            fields.append(("attr", [("key", _quote(name)), ("value", described)]))
    return _message(fields, "")


def _message(fields: Fields, indent: str) -> str:
    return "".join(
        f"{indent}{name} {{\n{_message(value, indent + '  ')}{indent}}}\n"
        if isinstance(value, list)
        else f"{indent}{name}: {value}\n"
        for name, value in fields
    )


def _quote(text: str | bytes) -> str:
    data = text.encode() if isinstance(text, str) else text
    return '"' + "".join(_ESCAPES.get(b) or (chr(b) if 32 <= b < 127 else f"\\{b:03o}") for b in data) + '"'


def _type_name(dtype: DType) -> str:
    return f"DT_{dtype._cpp_name.upper()}"


def _attr(value: Any) -> Fields:
    """Empty for attributes that are this engine's own."""
    match value:
        case DType():
            return [("type", _type_name(value))]
        case TensorShape():
            return [("shape", _shape(value._dims))]
        case np.ndarray():
            return [("tensor", _tensor(value))]
        case bool():
            return [("b", str(value).lower())]
        case int():
            return [("i", value)]
        case float():
            return [("f", value)]
        case str():
            return [("s", _quote(value))]
        case _ if getattr(value, "building_function", False):
            return [("func", [("name", _quote(value.name))])]
    return []


def _shape(dims: tuple[int | None, ...] | None) -> Fields:
    if dims is None:
        return [("unknown_rank", "true")]
    return [("dim", [] if size == 0 else [("size", -1 if size is None else size)]) for size in dims]


def _tensor(array: np.ndarray) -> Fields:
    dtype = dtypes.of_array(array)
    fields: Fields = [("dtype", _type_name(dtype)), ("tensor_shape", _shape(array.shape))]
    values = array.ravel().tolist()
    if dtype is dtypes.string:
        return fields + [("string_val", _quote(value)) for value in values]
    if dtype.is_bool or (len(values) == 1 and (dtype.is_integer or dtype in dtypes.WIDE_FLOATS)):
        return fields + [(_SINGLE_VALUE.get(dtype.name, "int_val"), str(value).lower()) for value in values]
    return fields + [("tensor_content", _quote(array.tobytes()))] if values else fields
