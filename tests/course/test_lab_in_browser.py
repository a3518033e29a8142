"""The whole journey: start the lab, run a chapter, move its explorer, fail an exercise and then pass it."""

import contextlib
import json
import os
import re
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

pytestmark = pytest.mark.browser

PATIENCE = 120_000  # Milliseconds. A kernel starts slowly on a busy machine.


@contextlib.contextmanager
def running_lab(folder, user):
    """Gives the printed address. `user` stands in for a home where other projects have left settings."""
    kernel = user / "data/kernels/python3"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": ["another-python"], "display_name": "Other"}))
    (user / "jupyter_server_config.json").write_text(json.dumps({"IdentityProvider": {"token": ""}}))
    places = {"JUPYTER_CONFIG_DIR": user, "JUPYTER_DATA_DIR": user / "data", "IPYTHONDIR": user / "ipython"}
    environment = {**os.environ, **places, "JUPYTER_PREFER_ENV_PATH": "0", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "tflite_edu.cli", "lab", str(folder), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


def notebook(page):
    """The one that was opened last."""
    return page.locator(".jp-NotebookPanel").last


def answer(page, name, code):
    """Type the answer, run it, and run the check below it. Gives the feedback."""
    cells = notebook(page).locator(".jp-CodeCell")
    editor = cells.locator(".cm-content", has_text=re.compile(f"^(def )?{name}\\b"))
    editor.click()
    editor.fill(code)  # Ctrl+A can arrive before JupyterLab has left command mode.
    page.keyboard.press("Shift+Enter")
    check = cells.filter(has_text=re.compile(rf'check\("\w+\.{name}"\)'))
    check.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+Enter")
    return check.locator(".tfe-panel")


def run_chapter(page, title):
    from playwright.sync_api import expect

    page.get_by_role("link", name=title).first.click()
    expect(notebook(page).locator("h1")).to_contain_text(title, timeout=PATIENCE)
    expect(page.get_by_text("Python 3 (tflite-edu) | Idle")).to_be_visible(timeout=PATIENCE)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    last_check = notebook(page).locator(".jp-CodeCell").last.locator(".tfe-panel")
    expect(last_check).to_be_attached(timeout=PATIENCE)
    expect(page.get_by_text("Python 3 (tflite-edu) | Idle")).to_be_visible(timeout=PATIENCE)


def test_a_learners_first_sitting(browser, tmp_path):
    from playwright.sync_api import expect

    folder, user = tmp_path / "my 课程", tmp_path / "user"
    with running_lab(folder, user) as address, browser.new_context() as context:
        assert address.startswith("http://127.0.0.1:")
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        with pytest.raises(urllib.error.HTTPError, match="403"):
            without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            without_proxy.open(address.partition("/lab")[0] + "/api/contents")

        run_chapter(page, "Clipping")
        explorer = page.locator('[data-explorer="clipping"]').first
        expect(explorer.locator(".tfx-error")).to_be_visible(timeout=PATIENCE)
        explorer.get_by_role("radio", name="1.9").press("Space")
        expect(explorer.locator(".tfx-error")).to_be_hidden(timeout=PATIENCE)
        before = explorer.locator(".tfx-verdict").inner_text()
        explorer.get_by_role("slider", name="Lower bound").press("Home")
        expect(explorer.locator(".tfx-verdict")).not_to_have_text(before, timeout=PATIENCE)

        feedback = answer(page, "relu6", "def relu6(x): return tf.maximum(x, 0)")
        expect(feedback).to_contain_text("nothing lowers the values above 6", timeout=PATIENCE)
        expect(feedback.locator(".tfe-differs").first).to_be_visible()
        feedback = answer(page, "relu6", "def relu6(x): return tf.minimum(tf.maximum(x, 0), 6)")
        expect(feedback).to_contain_text("Correct.", timeout=PATIENCE)

        answer(page, "safe_log", "tf.ones([2]) + tf.ones([3])")
        error = page.locator(".jp-OutputArea-output", has_text="Incompatible shapes: [2] vs. [3]").last
        expect(error).to_contain_text("tf.ones([2]) + tf.ones([3])", timeout=PATIENCE)
        expect(error).not_to_contain_text("dispatch.py")

    entry = json.loads((folder / "progress.json").read_text("utf-8"))["exercises"]["clipping.relu6"]
    assert (entry["solved"], entry["attempts"]) == (True, 2)
    assert {path.name for path in user.iterdir()} <= {"data", "ipython", "jupyter_server_config.json"}
