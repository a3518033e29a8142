"""A handout as a static page, on which a student works with no install. Internal.

folder     gathers the page's files: the live book's runtime and cells, and no set of exercises
cells      says what each of the handout's cells becomes on the page
markdown   turns the questions into HTML
static/    the page's own scripts
"""

import importlib.util
import tempfile
from pathlib import Path

from tflite_edu import _paths
from tflite_edu.site import SiteError, manifest
from tflite_edu.site.live import runtime

_NEEDED = ("latex2mathml", "markdown_it", "mdit_py_plugins", "platformdirs", "pygments")
_OWN_FILE = "static/homework/homework.js"  # Tells this page from a built book, which has a manifest too.


def prepare() -> None:
    """Raise a UserError if a page cannot be made here. The first call fetches the runtime into its cache."""
    absent = [name for name in _NEEDED if importlib.util.find_spec(name) is None]
    if not _paths.BOOK.is_dir():
        absent.append("the book's styles")
    if absent:
        raise SiteError(
            f"the homework page needs {', '.join(absent)}. Install this package with its `book` extra: "
            'in a checkout, pip install ".[book]"'
        )
    try:
        runtime.fetch()
    except SiteError as error:
        reason = [line for line in str(error).split("\n") if "--read-only" not in line]  # That is for a book.
        raise SiteError("the homework page runs on the live book's files: " + "\n".join(reason)) from None


def check_destination(out: Path) -> None:
    """Raise a UserError unless `out` is new, empty or an earlier homework page."""
    if not out.exists() or (out.is_dir() and _OWN_FILE in manifest.read(out)):
        return
    if out.is_file() or manifest.read(out) or any(not path.name.startswith(".") for path in out.iterdir()):
        raise SiteError(f"{out} is not a homework page, so it was left as it is. Move it out of the way.")


def write(notebook: bytes, name: str, out: Path) -> None:
    """Write the page for a students' handout. Nothing else of the assignment is read, so none can leak.

    The page is in the current language, which should be the handout's.
    """
    prepare()
    check_destination(out)
    from tflite_edu.site.homework import folder  # It imports what `prepare` has just looked for.

    with tempfile.TemporaryDirectory(prefix="tflite-edu-page-", ignore_cleanup_errors=True) as scratch:
        folder.fill(Path(scratch), notebook, name)
        manifest.publish(Path(scratch), out)
