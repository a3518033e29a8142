"""An edition's data files, which travel in course.zip. This runs in the browser."""

import shutil

from tflite_edu import _paths


def put_in_current_folder() -> None:
    """Cells then open them by the same paths as in a workspace."""
    if _paths.PAGE_DATA.is_dir():
        shutil.copytree(_paths.PAGE_DATA, ".", dirs_exist_ok=True)
