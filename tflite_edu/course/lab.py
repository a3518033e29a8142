"""Open a workspace in a JupyterLab of its own. Importing this module needs none of the `lab` extra."""

import importlib.util
import os
import secrets
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from tflite_edu import _paths
from tflite_edu.common import files
from tflite_edu.course.workspace import PRIVATE_FOLDER, WORKSPACE_VARIABLE, WorkspaceError
from tflite_edu.locale import tr

KERNEL_TITLE = "Python 3 (tflite-edu)"
LOOPBACK = "127.0.0.1"
_NEEDED = ("jupyterlab", "jupyterlab_myst", "jupytext", "anywidget", "matplotlib")
_FIRST_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    # Chapters are short. Drawing cells only as they come into view makes the page jump under the pointer.
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}


def check_installed() -> None:
    if not _paths.BOOK.is_dir():
        raise WorkspaceError(
            tr(
                "this copy of tflite-edu came with a notebook, and has no chapters. Install the whole "
                "course from the project's repository, as its README says."
            )
        )
    if missing := [name for name in _NEEDED if importlib.util.find_spec(name) is None]:
        # Never this package by its name: it is not on PyPI, where anyone could take the name.
        is_checkout = (_paths.COURSE / "pyproject.toml").is_file()
        packages = f'"{_paths.COURSE}[lab]"' if is_checkout else " ".join(missing)
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        install = f"{python} -m pip install {packages}"
        raise WorkspaceError(
            tr("the lab needs {}. To install what is missing:\n  {}", ", ".join(missing), install)
        )


def _configure_jupyter(folder: Path) -> None:
    """Give this JupyterLab a kernel and settings of its own, inside the workspace."""
    from ipykernel.kernelspec import get_kernel_dict

    home = folder / PRIVATE_FOLDER / "jupyter"
    # -P, so that a learner's own random.py in the workspace cannot stop the kernel from starting.
    command = [sys.executable, "-P", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    command += [f"--IPKernelApp.extra_extensions=tflite_edu.{each}.kernel" for each in ("course", "practice")]
    spec = {**get_kernel_dict(), "argv": command, "display_name": KERNEL_TITLE}
    files.write_json(home / "kernels" / "python3" / "kernel.json", spec)
    for plugin, settings in _FIRST_SETTINGS.items():
        if not (path := home / "settings" / f"{plugin}.jupyterlab-settings").exists():
            files.write_json(path, settings)

    os.environ.update(
        {
            WORKSPACE_VARIABLE: str(folder),
            "JUPYTER_PATH": os.pathsep.join(filter(None, [str(home), os.environ.get("JUPYTER_PATH")])),
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "layouts"),
        }
    )


def serve(
    folder: Path, first_page: str, port: int, open_browser: bool, announce: Callable[[str], None]
) -> None:
    """Run JupyterLab until it is stopped. `announce` is given its address."""
    _configure_jupyter(folder)  # First, so that Jupyter finds these settings as it loads.
    from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
    from jupyterlab.labapp import LabApp

    if port == 0:
        with socket.create_server((LOOPBACK, 0)) as probe:
            port = probe.getsockname()[1]
    # These outrank configuration files. The server runs in this process, so no process list shows the token.
    token = secrets.token_hex(24)
    options = {
        "ServerApp.ip": LOOPBACK,
        "ServerApp.port": port,
        "IdentityProvider.token": token,
        "ServerApp.root_dir": folder,
        "ServerApp.open_browser": open_browser,
        "ServerApp.allow_root": True,  # Containers often have no other user.
        "ServerApp.log_level": "ERROR",
        "LabApp.log_level": "ERROR",
        "LabApp.open_browser": open_browser,
        "LabApp.default_url": f"/lab/tree/{first_page}",
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    if hasattr(MappingKernelManager, "transport_encryption"):  # Older servers lack it.
        options["MappingKernelManager.transport_encryption"] = "auto"
    server = LabApp.initialize_server(argv=[f"--{name}={value}" for name, value in options.items()])
    announce(f"{server.connection_url}lab/tree/{first_page}?token={token}")
    server.start()
