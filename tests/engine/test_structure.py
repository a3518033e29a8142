"""Rules about the source itself, which would otherwise break without a sign."""

import inspect

import tflite_edu
from tflite_edu._names import public_names
from tflite_edu.core.call_site import ENGINE


def test_all_of_tensorflows_names_are_defined_where_call_sites_take_the_engine_to_be():
    ours = (tflite_edu.release, tflite_edu.use_release, tflite_edu.as_tensorflow)
    values = [value for space in (tflite_edu, tflite_edu.compat.v1) for _, value in public_names(space)]
    files = {inspect.getfile(inspect.unwrap(each)) for each in values if callable(each) and each not in ours}
    assert [file for file in files if not file.startswith(ENGINE) and "logging" not in file] == []
