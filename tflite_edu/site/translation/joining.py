"""Put another language's site inside the first one, so that a reader downloads what they share only once."""

import filecmp
import posixpath
import re
from pathlib import Path

from tflite_edu.common import files
from tflite_edu.site import manifest

_ADDRESS = re.compile(r'\b((?:href|src)=")([^"?#:]+)')
# Scripts find these from their own address, which is in the first site.
_RUNTIME = "_static/live/"


def add(site: Path, other: Path, folder: str) -> None:
    ours, theirs = manifest.read(site), manifest.read(other)
    shared = {
        name
        for name in theirs
        if name.startswith(_RUNTIME)
        or (name in ours and not name.endswith(".html") and filecmp.cmp(site / name, other / name, False))
    }
    for name in shared - ours:
        files.write(site / name, (other / name).read_bytes())
    for name in theirs - shared:
        contents = (other / name).read_bytes()
        if name.endswith(".html"):
            contents = _pointing_outwards(contents.decode(), posixpath.dirname(name), shared).encode()
        files.write(site / folder / name, contents)
    manifest.write(site, ours | shared | {f"{folder}/{name}" for name in theirs - shared})


def _pointing_outwards(page: str, folder: str, shared: set[str]) -> str:
    def moved(found: re.Match[str]) -> str:
        is_shared = posixpath.normpath(posixpath.join(folder, found[2])) in shared
        return f"{found[1]}../{found[2]}" if is_shared else found[0]

    return _ADDRESS.sub(moved, page)
