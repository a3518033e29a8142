"""Run Jupyter Book in a scratch folder, and publish the result only if it is flawless."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tflite_edu import _paths, locale
from tflite_edu.course import current_edition
from tflite_edu.site import LANGUAGES_VARIABLE, URL_VARIABLE, SiteError, manifest
from tflite_edu.site.live import READ_ONLY_VARIABLE, runtime
from tflite_edu.site.translation import joining, settings

if TYPE_CHECKING:
    from tflite_edu.site.edition.assembly import AssembledEdition

# Import names. None is imported here: the build has a process of its own.
_NEEDED = ("jupyter_book", "latex2mathml", "matplotlib", "jupytext")
_HARMLESS_ON_WINDOWS = "ignore:Proactor event loop:RuntimeWarning"


def check_installed() -> None:
    if absent := [name for name in _NEEDED if importlib.util.find_spec(name) is None]:
        raise SiteError(
            f"building the book needs {', '.join(absent)}. Install this package with its `book` extra: "
            'in a checkout, pip install ".[book]"'
        )


def build(
    out: Path,
    source: Path = _paths.BOOK,
    config: Path = _paths.BOOK_CONFIG,
    *,
    live: bool = False,
    url: str = "",
    edition: "AssembledEdition | None" = None,
    languages: Sequence[str] = (locale.ENGLISH,),
) -> None:
    """Build the book whose `_toc.yml` is in `source`, or the edition. A failure leaves `out` as it was.

    The first language is at the site's root, and each other in a folder of its name.
    """
    check_installed()
    manifest.check_destination(out)
    environment = {**os.environ, "PYTHONUTF8": "1", READ_ONLY_VARIABLE: "" if live else "1"}
    environment[current_edition.VARIABLE] = ""  # Not the edition of a workspace that this command is run in.
    environment[LANGUAGES_VARIABLE] = " ".join(languages)
    if edition:
        source, config = edition.book, edition.config
        environment |= edition.environment
    if url:
        environment[URL_VARIABLE] = url
    if live:  # First, so that a missing npm is reported at once and in plain words.
        environment[runtime.CACHE_VARIABLE] = str(runtime.fetch().parent)
    with (
        tempfile.TemporaryDirectory(prefix="tflite-edu-book-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(min(len(languages), os.cpu_count() or 1)) as pool,
    ):
        folders = [Path(scratch, language) for language in languages]
        configs = [settings.write(config, folder, folder.name) for folder in folders]
        if not all(list(pool.map(partial(_run, source, environment, edition), folders, configs))):
            raise SiteError(f"the book did not build, for the reasons above. {out} was not changed.")
        site, *others = (folder / "_build" / "html" for folder in folders)
        for language, other in zip(languages[1:], others):
            joining.add(site, other, language)
        manifest.publish(site, out)


def _run(
    source: Path, environment: dict[str, str], edition: "AssembledEdition | None", folder: Path, config: Path
) -> bool:
    """Build in `folder`, in the language that it is named after. Returns whether that worked."""
    command = [sys.executable, "-P", "-W", _HARMLESS_ON_WINDOWS]
    command += ["-c", "from jupyter_book.cli.main import main; main()", "build"]
    command += [str(source.resolve()), "--config", str(config.resolve()), "--path-output", str(folder)]
    command += ["--all", "--warningiserror", "--keep-going", "--quiet"]
    # Problems go to stderr. Jupyter Book's stdout would only send the reader to the scratch folder.
    # On Windows, Jupyter Book fails unless its output is on the drive of the current folder.
    result = subprocess.run(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE if edition else None,
        env=environment | {locale.VARIABLE: folder.name},
        cwd=folder,
    )
    if edition:
        print(edition.with_real_paths(result.stderr.decode(errors="replace")), end="", file=sys.stderr)
    return result.returncode == 0
