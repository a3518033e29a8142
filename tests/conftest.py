import os
import shutil
from pathlib import Path

import pytest

from tests.needs import missing


@pytest.fixture(scope="session")
def browser():
    """Chromium, which TFLITE_EDU_CHROMIUM may name, or the Firefox that TFLITE_EDU_FIREFOX names."""
    firefox = os.environ.get("TFLITE_EDU_FIREFOX")
    names = [os.environ.get("TFLITE_EDU_CHROMIUM"), "chromium", "chromium-browser", "google-chrome", "chrome"]
    path = next(filter(None, map(shutil.which, filter(None, [firefox] if firefox else names))), None)
    if path is None:
        missing(f"{firefox or 'Chromium'} is not on PATH; install it or set TFLITE_EDU_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        kind, channel = (playwright.firefox, "moz-firefox") if firefox else (playwright.chromium, None)
        with kind.launch(executable_path=path, channel=channel) as launched:
            yield launched


@pytest.fixture(scope="session")
def npm():
    if shutil.which("npm") is None:
        missing("npm is not on PATH; it comes with Node.js")


@pytest.fixture(scope="session")
def tensorflow():
    """The real TensorFlow 2.21."""
    os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", TF_ENABLE_ONEDNN_OPTS="0")
    try:
        import tensorflow
    except ImportError:
        missing("TensorFlow is not installed; `pip install tensorflow-cpu==2.21.0` brings it")
    if not tensorflow.__version__.startswith("2.21."):
        missing(f"TensorFlow 2.21 is needed, not {tensorflow.__version__}")
    return tensorflow


@pytest.fixture
def outside_any_workspace(tmp_path, monkeypatch):
    """The test runs in an empty folder, and cannot reach the workspace of whoever runs it."""
    from tflite_edu.course import progress, workspace
    from tflite_edu.grading import last_check

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(workspace.WORKSPACE_VARIABLE, raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.setattr(progress, "UNSAVED", progress.ProgressStore())
    monkeypatch.setattr(last_check, "_failures", {})


@pytest.fixture
def workspace(outside_any_workspace, tmp_path):
    """The test runs in an empty workspace."""
    (tmp_path / ".tflite-edu").mkdir()
    return tmp_path


@pytest.fixture(autouse=True)
def _grading_preloads_nothing(request, monkeypatch):
    """The grader preloads SciPy where this process has it, which would triple each test's time."""
    if request.path.parent.name in ("classroom", "released") and not request.node.get_closest_marker("slow"):
        monkeypatch.setattr("tflite_edu.classroom.running.pool._LOADED_ON_FIRST_USE", ())
