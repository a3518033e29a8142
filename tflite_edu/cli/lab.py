"""`tflite-edu lab`: lay the course out in a workspace and open it in JupyterLab."""

import argparse
import importlib.util
import os
import secrets
import socket
import sys
from collections.abc import Iterable
from pathlib import Path

from tflite_edu import _paths
from tflite_edu.cli import CommandError, port_number, workspace
from tflite_edu.grading import files
from tflite_edu.grading.store import PRIVATE_FOLDER, WORKSPACE_VARIABLE

LOOPBACK = "127.0.0.1"
_NEEDED = ("jupyterlab", "jupyterlab_myst", "jupytext", "anywidget", "matplotlib")
_FIRST_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    # Chapters are short. Drawing cells only as they come into view makes the page jump under the pointer.
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=workspace.FOLDER_HELP)
    parser.add_argument("--reset", metavar="CHAPTER", help="start this chapter afresh, keeping a backup")
    parser.add_argument(
        "--port", type=port_number, default=8888, help="the first port to try; 0 takes any free one"
    )
    parser.add_argument("--no-browser", action="store_true", help="print the address without opening it")
    parser.add_argument("--no-start", action="store_true", help="lay the workspace out, and stop there")


def run(args: argparse.Namespace) -> None:
    if missing := [name for name in _NEEDED if importlib.util.find_spec(name) is None]:
        root = _paths.COURSE
        package = f"{root}[lab]" if (root / "pyproject.toml").is_file() else "tflite-edu[lab]"
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        install = f'{python} -m pip install "{package}"'
        raise CommandError(f"the lab needs {', '.join(missing)}. Install the lab extra:\n  {install}")
    from tflite_edu.cli import notebooks

    folder = workspace.locate(args.folder)
    if folder.is_relative_to(_paths.BOOK):
        raise CommandError(f"{folder} holds the course's own files; choose another folder for your workspace")
    course = notebooks.course_files(_paths.BOOK)
    reset = None if args.reset is None else _chapter(args.reset, course)
    _report(folder, workspace.lay_out(folder, course, reset))
    if not args.no_start:
        _configure_jupyter(folder, notebooks.KERNEL)
        _serve(folder, reset or next(iter(course)), args.port, open_browser=not args.no_browser)


def _chapter(wanted: str, course: Iterable[str]) -> str:
    chapters = {Path(name).stem: name for name in course if name.endswith(".ipynb")}
    stem = Path(wanted).name.removesuffix(".ipynb").removesuffix(".md").lower()
    if stem not in chapters:
        raise CommandError(f"there is no chapter {wanted!r}. The chapters are:\n  " + "\n  ".join(chapters))
    return chapters[stem]


def _report(folder: Path, changes: workspace.Changes) -> None:
    print(f"Your workspace is {folder}")
    for verb, names in (("Added", changes.added), ("Updated", changes.refreshed)):
        if names:
            print(f"{verb} {', '.join(names) if len(names) < 4 else f'{len(names)} files'}.")
    for name in changes.outdated:
        advice = f" To take it, with a backup of yours, add --reset {Path(name).stem}" * name.endswith(
            ".ipynb"
        )
        print(f"Kept your {name}; the course has a newer version.{advice}")
    for notice in changes.notices:
        print(notice)


def _configure_jupyter(folder: Path, kernel: dict[str, str]) -> None:
    """Give this JupyterLab a kernel and settings of its own, inside the workspace."""
    from ipykernel.kernelspec import get_kernel_dict

    home = folder / PRIVATE_FOLDER / "jupyter"
    # -P, so that a learner's own random.py in the workspace cannot stop the kernel from starting.
    command = [sys.executable, "-P", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    command.append("--IPKernelApp.extra_extensions=tflite_edu.cli.kernel")
    spec = {**get_kernel_dict(), "argv": command, "display_name": kernel["display_name"]}
    files.write_json(home / "kernels" / kernel["name"] / "kernel.json", spec)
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


def _serve(folder: Path, first_page: str, port: int, open_browser: bool) -> None:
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
    print(f"\nJupyterLab is at {server.connection_url}lab/tree/{first_page}?token={token}")
    print("Leave this window open while you work. Press Ctrl+C twice to stop.", flush=True)
    server.start()
