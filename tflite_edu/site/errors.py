"""How an error reads on a page: its class and message, with no frames and no path of this machine."""

import os
import re
import sysconfig
import tempfile
from pathlib import Path

_FOLDERS = {
    str(Path(__file__).parents[2]),
    *(sysconfig.get_path(name) for name in ("purelib", "platlib", "stdlib")),
    tempfile.gettempdir(),
}
# Longest first, since one may hold another; and also as repr() writes a Windows path.
_SPELLINGS = {text for folder in _FOLDERS for text in (folder + os.sep, repr(folder + os.sep)[1:-1])}
LOCAL_PATH = re.compile("|".join(map(re.escape, sorted(_SPELLINGS, key=len, reverse=True))))


def describe(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else str(error).strip()
    return LOCAL_PATH.sub("", ": ".join(filter(None, [type(error).__name__, message])))
