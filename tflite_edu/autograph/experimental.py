"""`tf.autograph.experimental`: ways to steer AutoGraph."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.library.autograph.options import Feature, do_not_convert, set_loop_options

__all__ = ["Feature", "do_not_convert", "set_loop_options"]

__getattr__ = _explain_missing(__name__, {
    "Feature": "library.autograph.options.Feature",
    "do_not_convert": "library.autograph.options.do_not_convert",
    "set_loop_options": "library.autograph.options.set_loop_options",
})

__dir__ = __all__.copy
