"""A built site lists its own files, so that the next build replaces those and nothing else."""

from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from tflite_edu.common import files
from tflite_edu.site import SiteError

NAME = ".tflite-edu-site.json"
VERSION = 1


def files_in(site: Path) -> set[str]:
    return {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()} - {NAME}


def write(site: Path, names: Iterable[str]) -> None:
    files.write_json(site / NAME, {"version": VERSION, "files": sorted(names)})


def read(site: Path) -> set[str]:
    """The files that a build wrote in `site`: none, if no build did."""
    path = site / NAME
    if not path.exists():
        return set()
    try:
        content = files.read_versioned(path, VERSION)
        if isinstance(content["files"], list) and all(_is_inside(name) for name in content["files"]):
            return set(content["files"])
    except files.NewerFormatError:
        raise SiteError(
            f"{site} was built by a newer tflite-edu. Upgrade, or choose another folder."
        ) from None
    except (ValueError, KeyError, TypeError):
        pass
    raise SiteError(
        f"{path} is damaged, so the book's files cannot be told from yours. Choose another folder."
    )


def _is_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # Reads both kinds of separator, and drives.
    return bool(path.parts) and not path.anchor and ".." not in path.parts


def check_destination(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise SiteError(f"{out} is a file. Name a folder with --out.")
    if out.is_dir() and not read(out) and any(not path.name.startswith(".") for path in out.iterdir()):
        raise SiteError(
            f"{out} holds files that are not a built book. Name a new or empty folder with --out."
        )


def publish(site: Path, out: Path) -> None:
    """Copy a fresh site over an older one. Files that someone added, such as .git or CNAME, stay."""
    check_destination(out)
    old, new = read(out), read(site)
    # An empty marker such as .nojekyll is the same whoever made it.
    taken = sorted(name for name in new - old if (out / name).exists() and (out / name).stat().st_size)
    if taken:
        raise SiteError(f"the book would overwrite {out / taken[0]}, which it did not write. Move that file.")
    write(out, old | new)  # First, so that an interrupted copy is still recognised.
    for name in new:
        files.write(out / name, (site / name).read_bytes())
    for name in old - new:
        if (out / name).parent.resolve().is_relative_to(out.resolve()):  # Not through a link to elsewhere.
            (out / name).unlink(missing_ok=True)
    write(out, new)
