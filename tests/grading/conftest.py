import pytest

from tflite_edu.grading import notebook, store


@pytest.fixture(autouse=True)
def outside_any_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(store.WORKSPACE_VARIABLE, raising=False)
    monkeypatch.setattr(notebook, "_UNSAVED", store.Store(None))


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / store.PRIVATE_FOLDER).mkdir()
    return tmp_path
