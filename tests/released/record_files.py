"""Record the files that a release stores, by using it as a learner, a reader and an instructor would.

Run this file with that release installed, its live book built, and Chromium on PATH:

    python tests/released/record_files.py SITE tests/released/COMMIT
"""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

from tflite_edu import _paths
from tflite_edu.site.serve import Server

RIGHT = "def relu6(x):\n    return tf.clip_by_value(x, 0, 6)  # 我的答案"
WRONG = "def safe_log(p, floor):\n    return tf.math.log(p + floor)"
PREDICTIONS = 'which_bounds_fit = {"three_bounds": [2, 3], "two_bounds": [2, 3]}'
FIRST_CELL = "import tflite_edu as tf\n\nreadings = tf.constant([1.0, 9.0])\nprint(readings)"
OVERRIDES = "student-b,safe_log,0.5,Nearly: the floor is a bound.\r\nstudent-c,,3,Marked on paper.\r\n"


def command(folder, *arguments):
    subprocess.run([sys.executable, "-m", "tflite_edu.cli", *arguments], cwd=folder, check=True)


def copy(source, target, *names):
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (source / name).is_dir() else shutil.copyfile)(source / name, target / name)


def answer(source, target, **answers):
    notebook = nbformat.read(source, 4)
    for cell in notebook.cells:
        if "answer" in cell.metadata.get("tags", []):
            cell.source = answers.get(cell.metadata.exercise.partition(".")[2], cell.source)
    nbformat.write(notebook, target)


def record_workspace(scratch, out):
    folder = scratch / "workspace"
    lab = [sys.executable, "-m", "tflite_edu.cli", "lab", "workspace", "--no-browser", "--port", "0"]
    with subprocess.Popen(lab, cwd=scratch, stdout=subprocess.PIPE, text=True) as server:
        next(line for line in server.stdout if line.startswith("JupyterLab is at"))
        server.terminate()
    answer(folder / "clipping.ipynb", folder / "clipping.ipynb", relu6=RIGHT, safe_log=WRONG)
    cells = [
        f"import tflite_edu as tf\nfrom tflite_edu.grading import *\n{RIGHT}\n{WRONG}",
        "check('clipping.relu6', lambda x: x); hint('clipping.relu6'); check('clipping.relu6')",
        "check('clipping.safe_log'); show_solution('clipping.safe_log')",
    ]
    subprocess.run([sys.executable, "-c", "\n".join(cells)], cwd=folder, check=True)
    kernel = ".tflite-edu/jupyter/kernels/python3/kernel.json"
    text = (folder / kernel).read_text("utf-8")
    (folder / kernel).write_text(text.replace(json.dumps(sys.executable), '"python"'), "utf-8")
    kept = ["clipping.ipynb", "index.ipynb", "progress.json", ".tflite-edu/workspace.json", kernel]
    copy(folder, out / "workspace", *kept)


def record_page(site, out):
    with Server(site) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{server.url}clipping.html")
        for selector, source in [(".live-cell", FIRST_CELL), (".live-cell.tag_answer", RIGHT)]:
            page.locator(selector).first.locator(".cm-content").click()
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.insert_text(source)
        check = page.locator(".live-cell.tag_check").first
        for button, shown in [("Hint", "Hint 1 of"), ("Run", "Correct")]:
            check.get_by_role("button", name=button, exact=True).click()
            expect(check).to_contain_text(shown, timeout=120_000)
            expect(check).to_have_attribute("data-state", "done")
        with page.expect_download() as download:
            page.get_by_role("button", name="Export").click()
        download.value.save_as(out / "page" / "export.json")
        stored = {key: text for key, text in page.evaluate("({...localStorage})").items() if ":" in key}
        (out / "page" / "local-storage.json").write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
        server.shutdown()


def record_class(scratch, out):
    command(scratch, "assign", "clipping", "--out", "hw1", "--title", "Week 1", "--points", "relu6=2.5",
            "--time-limit", "20", "--nbgrader")  # fmt: skip
    (handed_in := scratch / "submissions").mkdir()
    handout = scratch / "hw1" / "student" / "hw1.ipynb"
    answer(handout, handed_in / "student-b.ipynb", relu6=RIGHT, safe_log=WRONG, which_bounds_fit=PREDICTIONS)
    (handed_in / "student-a.py").write_text(f"import tflite_edu as tf\n\n\n{RIGHT}\n", "utf-8")
    (handed_in / "student-c.txt").write_text("I handed mine in on paper.\n", "utf-8")
    command(scratch, "grade", "hw1", "submissions", "--out", "graded")
    with (scratch / "graded" / "overrides.csv").open("a", newline="") as overrides:
        overrides.write(OVERRIDES)
    command(scratch, "grade", "hw1", "submissions", "--out", "graded")
    kept = [".journal", "grades.csv", "overrides.csv", "feedback/student-c.html"]
    copy(scratch, out / "class", "hw1", "submissions", *(f"graded/{name}" for name in kept))


def main(site, out):
    with tempfile.TemporaryDirectory() as scratch:
        record_workspace(Path(scratch), out)
        record_class(Path(scratch), out)
    record_page(site, out)
    copy(site, out / "book", ".tflite-edu-site.json")
    copy(_paths.COURSE, out / "book", "_config.yml")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
