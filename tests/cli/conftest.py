from pathlib import Path

import pytest

from tflite_edu.grading.store import WORKSPACE_VARIABLE


@pytest.fixture(autouse=True)
def away_from_the_real_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(WORKSPACE_VARIABLE, raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
