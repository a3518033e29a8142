"""Run a script as Python would, with `import tensorflow` meaning this engine."""

import builtins
import os
import sys
from pathlib import Path
from types import ModuleType

import numpy as np

import tflite_edu
from tflite_edu.common.errors import UserError
from tflite_edu.core import releases


def run(command: list[str], source: bytes, release: str) -> BaseException | None:
    """Give this process over to a script and its arguments. Returns the exception that ended it, if any."""
    try:
        tflite_edu.as_tensorflow(release)
    except ValueError:
        raise UserError(f"no release {release!r}; choose from {', '.join(releases.RELEASES)}") from None
    if not releases.find(release).is_v2:
        _restore_old_numpy()

    script = Path(command[0])
    sys.argv = command
    if not sys.flags.safe_path:
        sys.path[0] = str(script.resolve().parent)
    return _execute(os.path.abspath(script), source)


def _restore_old_numpy() -> None:
    """A 1.x script was written for NumPy 1, which had these names and printed 0.5 for np.float32(0.5)."""
    vars(np).update(float=float, int=int, object=object, mat=np.asmatrix, NaN=np.nan, Inf=np.inf)
    np.set_printoptions(legacy="1.25")


def read(script: Path) -> bytes:
    if script.suffix.lower() == ".ipynb":  # Its JSON would pass for Python, and do nothing.
        raise UserError(
            f"{script} is a notebook. Open it, and first run: "
            'import tflite_edu; tflite_edu.as_tensorflow("1.15")'
        )
    try:
        return script.read_bytes()
    except OSError as error:
        raise UserError(f"can't open file {str(script)!r}: {error.strerror}") from None


def _execute(filename: str, source: bytes) -> BaseException | None:
    """Run the source as the program's main module."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__=filename, __builtins__=builtins, __cached__=None)
    try:
        exec(compile(source, filename, "exec", dont_inherit=True), vars(main))
    except SystemExit:
        raise
    except BaseException as error:
        here = error.__traceback__
        return error.with_traceback(here.tb_next if here else None)  # The traceback starts in the script.
    return None
