"""`tf.debugging`: checks of values and shapes."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.control.assertions import Assert, assert_all_finite, check_numerics

if _typing.TYPE_CHECKING:
    from tflite_edu.library.debugging.comparisons import (
        assert_equal, assert_greater, assert_greater_equal, assert_less, assert_less_equal, assert_near,
        assert_none_equal,
    )
    from tflite_edu.library.debugging.monitors import (
        disable_check_numerics, enable_check_numerics, get_log_device_placement, set_log_device_placement,
    )
    from tflite_edu.library.debugging.shapes import (
        assert_rank, assert_rank_at_least, assert_rank_in, assert_scalar, assert_shapes,
    )
    from tflite_edu.library.debugging.signs import (
        assert_negative, assert_non_negative, assert_non_positive, assert_positive,
    )
    from tflite_edu.library.debugging.types import assert_integer, assert_type

__all__ = [
    "Assert", "assert_all_finite", "assert_equal", "assert_greater", "assert_greater_equal", "assert_integer",
    "assert_less", "assert_less_equal", "assert_near", "assert_negative", "assert_non_negative",
    "assert_non_positive", "assert_none_equal", "assert_positive", "assert_rank", "assert_rank_at_least",
    "assert_rank_in", "assert_scalar", "assert_shapes", "assert_type", "check_numerics",
    "disable_check_numerics", "enable_check_numerics", "get_log_device_placement", "set_log_device_placement",
]

__getattr__ = _explain_missing(__name__, {
    "assert_equal": "library.debugging.comparisons.assert_equal",
    "assert_greater": "library.debugging.comparisons.assert_greater",
    "assert_greater_equal": "library.debugging.comparisons.assert_greater_equal",
    "assert_integer": "library.debugging.types.assert_integer",
    "assert_less": "library.debugging.comparisons.assert_less",
    "assert_less_equal": "library.debugging.comparisons.assert_less_equal",
    "assert_near": "library.debugging.comparisons.assert_near",
    "assert_negative": "library.debugging.signs.assert_negative",
    "assert_non_negative": "library.debugging.signs.assert_non_negative",
    "assert_non_positive": "library.debugging.signs.assert_non_positive",
    "assert_none_equal": "library.debugging.comparisons.assert_none_equal",
    "assert_positive": "library.debugging.signs.assert_positive",
    "assert_rank": "library.debugging.shapes.assert_rank",
    "assert_rank_at_least": "library.debugging.shapes.assert_rank_at_least",
    "assert_rank_in": "library.debugging.shapes.assert_rank_in",
    "assert_scalar": "library.debugging.shapes.assert_scalar",
    "assert_shapes": "library.debugging.shapes.assert_shapes",
    "assert_type": "library.debugging.types.assert_type",
    "disable_check_numerics": "library.debugging.monitors.disable_check_numerics",
    "enable_check_numerics": "library.debugging.monitors.enable_check_numerics",
    "get_log_device_placement": "library.debugging.monitors.get_log_device_placement",
    "set_log_device_placement": "library.debugging.monitors.set_log_device_placement",
})

__dir__ = __all__.copy
