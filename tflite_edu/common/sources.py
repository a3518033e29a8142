"""Source text that is in no file, such as a cell's."""

import linecache


def remember_source(filename: str, text: str) -> None:
    """Let tracebacks and AutoGraph read the code that is compiled under this name."""
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
