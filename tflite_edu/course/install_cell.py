"""The first cell of a notebook, which installs this package where it is missing."""

import json
from collections.abc import Sequence

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from tflite_edu.course import wheel

# Plain Python, so that it also runs in an exported script. site/static/download.js may fill in the address.
_SOURCE = """\
# @title Set-up: run this first. It installs tflite-edu if that is missing.
def _install(wheel, *others):
    import importlib.util, os, site, subprocess, sys

    if importlib.util.find_spec("tflite_edu"):
        return
    name = wheel.rpartition("/")[2]
    advice = (
        f"Put {{name}} in this notebook's folder (on Colab, upload it under Files), "
        "and run this cell again. "
        {source}
    )
    if os.path.exists(name):
        wheel = os.path.abspath(name)
    elif "://" not in wheel:
        raise RuntimeError(f"tflite-edu is not installed. {{advice}}")
    print("Installing tflite-edu. This can take a minute.")
    command = [sys.executable, "-m", "pip", "install", wheel, *others]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        advice = advice if "://" in wheel else ""
        raise RuntimeError(f"pip failed, and said:\\n{{pip.stderr[-1500:]}}\\n{{advice}}")
    site.addsitedir(site.getusersitepackages())  # Where pip installs on a shared server.
    importlib.invalidate_caches()
    print("Done. If the next cell fails, restart the kernel and run it again.")


_install({arguments})"""


def make(wheel_url: str, source: str, also: Sequence[str] = ()) -> NotebookNode:
    """`source` tells the reader where to get the wheel. `also` names other packages to install."""
    arguments = ", ".join(map(json.dumps, [wheel_url or wheel.NAME, *also]))
    folded = {
        "tags": ["setup"],
        "jupyter": {"source_hidden": True},
        "cellView": "form",
    }  # The last is Colab's.
    return new_code_cell(_SOURCE.format(source=json.dumps(source), arguments=arguments), metadata=folded)
