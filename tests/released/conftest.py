import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("1d93870")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """Gives a copy of one folder of the release's files, and makes it the current folder."""

    def stored(name):
        monkeypatch.chdir(shutil.copytree(STORED / name, tmp_path / name))
        return tmp_path / name

    return stored
