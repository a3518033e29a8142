"""Tracebacks and interruptions in the workspace's kernel."""

import subprocess
import sys
import traceback

import pytest

import tflite_edu as tf
from tflite_edu.course.kernel import without_engine_frames


def shown(function):
    with pytest.raises(Exception) as caught:
        function()
    without_engine_frames(caught.value)
    return "".join(traceback.format_exception(caught.value))


def test_only_the_learners_frames_are_left():
    text = shown(lambda: tf.reshape(tf.ones([3]), [2]))
    assert "tf.reshape(tf.ones([3]), [2])" in text and "InvalidArgumentError" in text
    assert text.count("File ") == text.count(__file__) == 2


def test_the_learners_own_chain_of_errors_is_kept():
    def wraps():
        try:
            tf.ones([2]) + tf.ones([3])
        except tf.errors.InvalidArgumentError as error:
            raise RuntimeError("mine") from error

    text = shown(wraps)
    assert "Incompatible shapes" in text and "RuntimeError: mine" in text
    assert text.count("File ") == text.count(__file__)


def test_an_interrupted_cell_leaves_no_block_open():
    program = """
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("%load_ext tflite_edu.course.kernel\\nimport tflite_edu as tf")
shell.run_cell("block = tf.Graph().as_default(); block.__enter__(); raise KeyboardInterrupt")
shell.run_cell("print('eager:', tf.executing_eagerly())")
"""
    assert b"eager: True" in subprocess.check_output([sys.executable, "-c", program])
