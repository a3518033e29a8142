"""Fetch what the browser needs through npm and pip, at the versions in pins/, and keep it in a cache."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from tflite_edu.common.files import zip_bytes
from tflite_edu.site import SiteError

CACHE_VARIABLE = "TFLITE_EDU_CACHE"
_PINS = Path(__file__).with_name("pins")
_LICENCES = Path(__file__).with_name("licences")
_BROWSER = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
# Some hosts give .mjs a type that a browser will not import.
_PYODIDE = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
    "python_stdlib.zip": "python_stdlib.zip",
}
PYTHON_FILES = [*_PYODIDE.values(), "packages.zip"]
_INSTEAD = "To build a book that runs no Python in the page, use `tflite-edu book build --read-only`."


def cache_folder() -> Path:
    from platformdirs import user_cache_path  # Part of the `book` extra, which the commands do not require.

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("tflite-edu", appauthor=False)).resolve()


def location() -> Path:
    """The runtime's folder in the cache. Its name changes with anything that it is made from."""
    recipe = [Path(__file__), *_files(_PINS), *_files(_LICENCES)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in recipe)).hexdigest()
    return cache_folder() / f"runtime-{digest[:12]}"


def fetch() -> Path:
    """The runtime's folder. Only the first call needs npm, pip and a network."""
    folder = location()
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
            draft = Path(scratch, "runtime")
            shutil.copytree(_LICENCES, draft / "licences", copy_function=shutil.copyfile)
            _add_scripts(Path(scratch), draft)
            _add_wheels(Path(scratch), draft)
            draft.rename(folder)  # In one step, so that a folder of this name is always complete.
    except OSError as error:
        if not folder.is_dir():  # Otherwise another build got there first.
            raise SiteError(
                f"cannot keep the live book's files in {folder.parent} ({error}). "
                f"Name another folder in {CACHE_VARIABLE}."
            ) from None
    return folder


def npm_install(pins: Path, folder: Path) -> Path:
    """Install exactly what the lock file in `pins` names, and return the node_modules folder."""
    npm = _program("npm")
    for name in ("package.json", "package-lock.json"):
        shutil.copyfile(pins / name, folder / name)
    _run("npm", [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], folder)
    return folder / "node_modules"


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file())


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise SiteError(
        f"the live book needs {name}, which is not on PATH. Install Node.js 18 or later from "
        f"https://nodejs.org, which includes npm.\n{_INSTEAD}"
    )


def _run(name: str, command: list[str], folder: Path) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode:
        said = "\n".join((result.stderr or result.stdout).strip().splitlines()[-12:])
        raise SiteError(
            f"{name} failed while fetching the live book's files. The first build needs a network. "
            f"It said:\n{said}\n{_INSTEAD}"
        )


def _add_scripts(scratch: Path, runtime: Path) -> None:
    modules = npm_install(_PINS, scratch)
    for name, new_name in _PYODIDE.items():
        shutil.copyfile(modules / "pyodide" / name, runtime / new_name)

    shutil.copyfile(_PINS / "vendor.js", scratch / "vendor.js")
    command = [_program("node"), str(modules / "esbuild" / "bin" / "esbuild"), "vendor.js", "--bundle"]
    command += ["--minify", "--format=esm", "--metafile=bundled.json", f"--outfile={runtime / 'vendor.js'}"]
    _run("esbuild", command, scratch)
    for source in json.loads((scratch / "bundled.json").read_text("utf-8"))["inputs"]:
        if source.startswith("node_modules/"):
            _, *parts = source.split("/")
            package = parts[: 2 if parts[0].startswith("@") else 1]
            texts = [path.read_bytes() for path in sorted(modules.joinpath(*package).glob("LICENSE*"))]
            (runtime / "licences" / f"{'-'.join(package).lstrip('@')}.txt").write_bytes(b"\n".join(texts))


def _add_wheels(scratch: Path, runtime: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", *_BROWSER]
    _run("pip", [*command, "--require-hashes", "-r", str(_PINS / "wheels.txt"), "--dest", "wheels"], scratch)
    needed: dict[str, bytes] = {}
    for path in sorted((scratch / "wheels").glob("*.whl")):
        with zipfile.ZipFile(path) as wheel:
            names = [entry.filename for entry in wheel.infolist() if not entry.is_dir()]
            needed |= {name: wheel.read(name) for name in names if _runs_in_the_page(PurePosixPath(name))}
            texts = [f"{name}\n\n".encode() + wheel.read(name) for name in names if "-info/licenses/" in name]
        (runtime / "licences" / f"{path.name.partition('-')[0]}.txt").write_bytes(b"\n\n".join(texts))
    (runtime / "packages.zip").write_bytes(zip_bytes(needed))


def _runs_in_the_page(path: PurePosixPath) -> bool:
    """Tests, type stubs and C headers are half of NumPy's wheel."""
    if path.suffix == ".so" and path.name.partition(".")[0].endswith(("_tests", "_simd")):
        return False
    return path.suffix in (".py", ".so") and not {"tests", "f2py"} & set(path.parts)
