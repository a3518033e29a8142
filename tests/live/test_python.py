"""The engine, the chapters and the exercises in Pyodide, where integers have 32 bits and SciPy is absent."""

import inspect
import json

import nbformat
import pytest

from tests.conformance import replay
from tests.live.reading import in_worker
from tflite_edu import _paths
from tflite_edu.cli.notebooks import course_files
from tflite_edu.grading import catalog
from tflite_edu.site.live.pages import CANNOT_RUN

pytestmark = pytest.mark.browser


def code_cells(notebook):
    return [cell for cell in nbformat.reads(notebook.decode(), 4).cells if cell.cell_type == "code"]


CHAPTERS = {
    name: cells
    for name, contents in course_files(_paths.BOOK).items()
    if name.endswith(".ipynb") and (cells := code_cells(contents))
}


@pytest.fixture
def python(shared_page):
    """Runs code that must not fail, and returns what it printed."""

    def python(source):
        failed, text = in_worker(shared_page, source)
        assert not failed, f"{source[:1000]}\n{text}"
        return text

    python("[globals().pop(name) for name in list(globals()) if not name.startswith('__')];")
    return python


def test_this_is_the_browsers_python(python):
    source = "import importlib.util, sys; print(sys.platform, importlib.util.find_spec('scipy'))"
    assert python(source) == "emscripten None\n"


@pytest.mark.parametrize("name", replay.names())
def test_the_engine_does_what_tensorflow_did(python, name):
    cases = [case for case in replay.load(name) if "bfloat16" not in case["code"]]
    python(f"__file__ = 'replay.py'\n{inspect.getsource(replay)}")
    text = python(
        f"import contextlib, io\nwrong = {{}}\nfor case in json.loads({json.dumps(cases)!r}):\n"
        "    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):\n"
        "        got = replay(case)\n"
        "    if not agrees(case, got):\n"
        "        wrong[case['id']] = f\"{case['code']} gave {got}, not {case['expect']}\"\n"
        "print(json.dumps(wrong))"
    )
    assert cases and json.loads(text) == {}


@pytest.mark.parametrize("name", catalog.set_names())
def test_each_solution_passes_and_each_starter_and_mistake_fails(python, name):
    text = python(
        "from tflite_edu.grading import catalog, verify\n"
        f"for exercise in catalog.load_set({name!r}).exercises:\n"
        "    print(exercise.id, verify.problems(exercise, verify.SEEDS[:1]))"
    )
    assert text.splitlines() == [f"{exercise.id} []" for exercise in catalog.load_set(name).exercises]


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_live_cell_runs(python, shared_page, name):
    for cell in CHAPTERS[name]:
        tags = set(cell.metadata.get("tags", []))
        if not tags & set(CANNOT_RUN):
            failed, text = in_worker(shared_page, cell.source)
            assert failed == ("raises-exception" in tags), f"{cell.source}\n{text}"
