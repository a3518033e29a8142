"""The name under which older workspaces' `kernel.json` loads `course.kernel`."""

from tflite_edu.course.kernel import load_ipython_extension

__all__ = ["load_ipython_extension"]
