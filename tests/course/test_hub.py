"""A class on a real JupyterHub, on loopback, with the settings that docs/jupyterhub.md gives."""

import contextlib
import importlib.util
import json
import os
import socket
import sys
import urllib.parse
from pathlib import Path

import nbformat
import psutil
import pytest

from tests.course.pulling import PATH, commit, from_guide, git, start_repository
from tests.course.test_lab_in_browser import PATIENCE, answer, notebook
from tests.needs import missing
from tflite_edu.cli.main import main
from tflite_edu.course.progress import ProgressFile
from tflite_edu.site.live import runtime

pytestmark = [pytest.mark.slow, pytest.mark.browser, pytest.mark.usefixtures("outside_any_workspace")]

LOOPBACK = "127.0.0.1"
RIGHT = "def relu6(x): return tf.minimum(tf.maximum(x, 0), 6)"
WRONG = "def relu6(x): return tf.maximum(x, 0)"
SETTINGS = """\
c.JupyterHub.bind_url = "http://{ip}:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://{ip}:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://{ip}:{ports[2]}"
c.ConfigurableHTTPProxy.command = [{proxy!r}]
c.JupyterHub.authenticator_class = "dummy"
c.Authenticator.allow_all = True
c.DummyAuthenticator.password = {password!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.ip = "{ip}"
c.Spawner.http_timeout = 120
c.Spawner.environment = {environment!r}
c.Spawner.args = [
    "--allow-root",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
"""


@pytest.fixture(scope="module")
def proxy(npm, tmp_path_factory):
    """npm's. Behind the one on PyPI, the browser is not told when a slow server has started."""
    for name in ("jupyterhub", "nbgitpuller"):
        if importlib.util.find_spec(name) is None:
            missing(f"{name} is not installed; `pip install {name}` brings it")
    modules = runtime.npm_install(Path(__file__).with_name("proxy"), tmp_path_factory.mktemp("proxy"))
    return str(modules / ".bin/configurable-http-proxy")


class Hub:
    def __init__(self, folder, browser, proxy, settings):
        self.folder, self.browser, self.password = folder, browser, os.urandom(16).hex()
        with contextlib.ExitStack() as stack:
            ports = [stack.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in "123"]
        self.address = f"http://{LOOPBACK}:{ports[0]}"
        # These two stand in for the files in /etc.
        (profile := folder / "ipython/profile_default").mkdir(parents=True)
        (profile / "ipython_kernel_config.py").write_text(from_guide("python", "IPKernelApp"))
        (folder / "gitconfig").write_text(from_guide("gitconfig"))
        environment = {"IPYTHONDIR": str(profile.parent), "GIT_CONFIG_SYSTEM": str(folder / "gitconfig")}
        homes = str(folder / "{username}")
        ours = SETTINGS.format(
            ip=LOOPBACK,
            ports=ports,
            password=self.password,
            homes=homes,
            proxy=proxy,
            environment=environment,
        )
        (folder / "jupyterhub_config.py").write_text(ours + settings)

    @contextlib.contextmanager
    def running(self):
        log = self.folder / "hub.log"
        with log.open("wb") as output:
            command, environment = [sys.executable, "-m", "jupyterhub"], {**os.environ, "PATH": PATH}
            self.process = psutil.Popen(command, cwd=self.folder, env=environment, stderr=output)
        try:
            for _ in range(PATIENCE // 500):
                if b"JupyterHub is now running" in log.read_bytes() or self.process.poll() is not None:
                    break
                with contextlib.suppress(psutil.TimeoutExpired):
                    self.process.wait(0.5)
            assert b"JupyterHub is now running" in log.read_bytes()
            yield self
        finally:
            print(log.read_text("utf-8")[-5000:])
            with contextlib.suppress(psutil.NoSuchProcess):
                started = [self.process, *self.process.children(recursive=True)]
                self.process.terminate()  # It stops the proxy and the students' servers.
                for left in psutil.wait_procs(started, timeout=30)[1]:
                    left.kill()

    @contextlib.contextmanager
    def visit(self, student, path):
        with self.browser.new_context(viewport={"width": 1280, "height": 900}) as context:
            page = context.new_page()
            page.set_default_timeout(PATIENCE)
            page.goto(self.address + path)
            page.get_by_label("Username").fill(student)
            page.get_by_label("Password").fill(self.password)
            page.get_by_label("Password").press("Enter")
            yield page

    def listens_on(self):
        processes = [self.process, *self.process.children(recursive=True)]
        sockets = [each for process in processes for each in process.net_connections()]
        return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}

    def progress(self, student):
        return ProgressFile(self.folder / student / "course").read()


def link(repository, name):
    query = {"repo": repository.as_uri(), "branch": "main", "urlpath": f"lab/tree/{repository.name}/{name}"}
    return f"/hub/user-redirect/git-pull?{urllib.parse.urlencode(query)}"


def shows(locator, text):
    locator.filter(has_text=text).first.wait_for(state="attached")


def opens(page, title):
    shows(notebook(page).locator("h1"), title)
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def run_all(page):
    choose(page, "Run", "Run All Cells")
    shows(notebook(page).locator(".jp-CodeCell").last.locator(".tfe-panel"), "")
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()


def save(page):
    with page.expect_response(lambda reply: reply.request.method == "PUT" and "/api/contents/" in reply.url):
        choose(page, "File", "Save Notebook")


def test_a_workspace_is_laid_out_as_the_server_starts(browser, proxy, tmp_path):
    hub = Hub(tmp_path / "hub", browser, proxy, from_guide("python", "Spawner.cmd"))
    with hub.running(), hub.visit("student-a", "/") as page:
        page.get_by_role("link", name="Clipping").first.click()
        opens(page, "Clipping")
        run_all(page)
        assert hub.listens_on() == {LOOPBACK}

        explorer = page.locator('[data-explorer="clipping"]').first
        explorer.locator(".tfx-error").wait_for()
        explorer.get_by_role("radio", name="1.9").press("Space")
        explorer.locator(".tfx-error").wait_for(state="hidden")

        prediction = page.locator("[data-practice]").first
        prediction.get_by_role("textbox").click()
        page.keyboard.insert_text("[6, 6, 6, 6]")
        page.keyboard.press("Enter")
        prediction.get_by_text("Right.", exact=True).wait_for()

        shows(answer(page, "relu6", RIGHT), "Correct.")
        answer(page, "safe_log", "tf.ones([2]) + tf.ones([3])")
        error = page.locator(".jp-OutputArea-output", has_text="Incompatible shapes: [2] vs. [3]").last
        assert "dispatch.py" not in error.inner_text()
    assert hub.progress("student-a")["clipping.relu6"].solved
    assert ProgressFile(hub.folder / "student-a/course").read_practice().count() == 1


def test_a_class_pulls_the_course_an_update_and_an_assignment(browser, proxy, tmp_path):
    course, homework = tmp_path / "course", tmp_path / "homework"
    assert main(["lab", str(course), "--no-start"]) == 0
    with ProgressFile(course).editing("clipping.safe_log") as instructors:
        instructors.solved = True
    start_repository(course)
    assert main(["assign", "clipping.relu6", "--out", "hw1"]) == 0
    (tmp_path / "hw1/student").rename(homework)
    start_repository(homework)

    hub = Hub(tmp_path / "hub", browser, proxy, "")
    chapter = link(course, "clipping.ipynb")
    with hub.running():
        for student, code, verdict in [("student-a", RIGHT, "Correct."), ("student-b", WRONG, "Not yet.")]:
            with hub.visit(student, chapter) as page:
                opens(page, "Clipping")
                run_all(page)
                shows(answer(page, "relu6", code), verdict)
                save(page)
        before = hub.progress("student-a")
        assert {name for name, entry in before.items() if entry.solved} == {"clipping.relu6"}
        theirs = hub.progress("student-b")["clipping.relu6"]
        assert (theirs.solved, theirs.attempts) == (False, 1)

        newer = nbformat.read(course / "clipping.ipynb", 4)
        newer.cells.insert(2, nbformat.v4.new_code_cell("added_later = True"))
        nbformat.write(newer, course / "clipping.ipynb")
        commit(course)
        with hub.visit("student-a", chapter) as page:
            opens(page, "Clipping")
            for code in ("added_later = True", RIGHT):
                shows(notebook(page).locator(".cm-content"), code)
            pulled = hub.folder / "student-a/course"
            ids = [cell["id"] for cell in json.loads((pulled / "clipping.ipynb").read_bytes())["cells"]]
            assert ids[: len(newer.cells)] == [cell.id for cell in newer.cells]
            assert hub.progress("student-a") == before
            assert "progress.json" not in git(pulled, "ls-files")

            page.goto(hub.address + link(homework, "hw1.ipynb"))
            opens(page, "hw1")
            notebook(page).locator(".cm-content", has_text="def relu6").last.fill(RIGHT)
            run_all(page)
            shows(notebook(page).locator(".tfe-panel"), "Correct.")
        assert hub.listens_on() == {LOOPBACK}
