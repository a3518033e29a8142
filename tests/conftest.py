import os
import shutil

import pytest

from tests.needs import missing


@pytest.fixture(scope="session")
def browser():
    """Chromium, driven by Playwright. TFLITE_EDU_CHROMIUM names one that is not on PATH."""
    names = [os.environ.get("TFLITE_EDU_CHROMIUM"), "chromium", "chromium-browser", "google-chrome", "chrome"]
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    if path is None:
        missing("Chromium is not on PATH; install it or set TFLITE_EDU_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()
