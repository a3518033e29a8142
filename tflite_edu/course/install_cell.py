"""The first cell of a notebook, which installs this package where it is missing."""

import json
from collections.abc import Sequence

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from tflite_edu import locale
from tflite_edu.course import wheel
from tflite_edu.locale import tr

# Plain Python, so that it also runs in an exported script. site/static/download.js may fill in the address.
_SOURCE = """\
# @title {title}
def _install(wheel, *others):
    import importlib.util, os, site, subprocess, sys

    if importlib.util.find_spec("tflite_edu"):
        return
    name = wheel.rpartition("/")[2]
    advice = (
        f{put}
        {again}
        {source}
    )
    if os.path.exists(name):
        wheel = os.path.abspath(name)
    elif "://" not in wheel:
        raise RuntimeError(f{absent})
    print({installing})
    command = [sys.executable, "-m", "pip", "install", wheel, *others]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        advice = advice if "://" in wheel else ""
        raise RuntimeError(f{failed})
    site.addsitedir(site.getusersitepackages())  # Where pip installs on a shared server.
    importlib.invalidate_caches()
    print({done})


_install({arguments})"""
_LANGUAGE = """

import os

if not os.environ.get("{variable}"):
    os.environ["{variable}"] = "{language}\""""


def make(wheel_url: str, source: str, also: Sequence[str] = ()) -> NotebookNode:
    """`source` tells the reader where to get the wheel. `also` names other packages to install."""
    arguments = ", ".join(map(json.dumps, [wheel_url or wheel.NAME, *also]))
    folded = {
        "tags": ["setup"],
        "jupyter": {"source_hidden": True},
        "cellView": "form",
    }  # The last is Colab's.
    title = tr("Set-up: run this first. It installs tflite-edu if that is missing.")
    quoted = {key: json.dumps(text, ensure_ascii=False) for key, text in _sayings(source).items()}
    code = _SOURCE.format(title=title, arguments=arguments, **quoted)
    if locale.language() != locale.ENGLISH:  # The notebook may be opened far from a workspace.
        code += _LANGUAGE.format(variable=locale.VARIABLE, language=locale.language())
    return new_code_cell(code, metadata=folded)


def _sayings(source: str) -> dict[str, str]:
    return {
        "put": tr("Put {} in this notebook's folder (on Colab, upload it under Files), ", "{name}"),
        "again": tr("and run this cell again. "),
        "source": source,
        "absent": tr("tflite-edu is not installed. {}", "{advice}"),
        "installing": tr("Installing tflite-edu. This can take a minute."),
        "failed": tr("pip failed, and said:") + "\n{pip.stderr[-1500:]}\n{advice}",
        "done": tr("Done. If the next cell fails, restart the kernel and run it again."),
    }
