import pytest

from tests.site.live.reading import cells, edit, expect, move, notices, press, run
from tflite_edu.widgets.explorers import EXPLORERS

pytestmark = pytest.mark.browser


@pytest.fixture
def cell(shared_page):
    """The cell that prints `built 42`, which needs the first cell's `x`."""
    cell = cells(shared_page).nth(2)
    yield cell
    press(cell, "Reset")


def test_shift_enter_runs_the_edited_cell_after_those_above_it(cell):
    edit(cell, "print(x + 1)")
    cell.page.keyboard.press("Shift+Enter")
    expect(cell.locator(".cell_output")).to_have_text("tf.Tensor(7, shape=(), dtype=int32)")
    expect(cell.get_by_role("status")).to_have_text("Done")  # The error above it is one that is meant.
    expect(cells(cell.page).nth(3)).to_have_attribute("data-state", "idle")


def test_a_failure_above_is_pointed_out(cell):
    first = cells(cell.page).first
    edit(first, "x = = 1")
    expect(run(cell, "int(x)")).to_contain_text("NameError")
    expect(cell.get_by_role("status")).to_have_text("A cell above raised an error")
    press(first, "Reset")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("print('a', end=''); x", "a<tf.Tensor: shape=(), dtype=int32, numpy=6>"),
        ("x;", ""),
        ("display(1, 'a'); type(1)", "1'a'int"),
        ("print('1%', end='\\r', flush=True); print('2%')", "2%"),
        ("tf.print('from', x)", "from 6"),
        ("print('é😀')", "é😀"),
        ("@tf.function\ndef f(x):\n    while x < 20:\n        x *= 2\n    return x\nint(f(x))", "24"),
        (
            "print(tf.math.digamma(1.0).numpy().round(4), tf.math.zeta(2.0, 1.0).numpy().round(4))",
            "-0.5772 1.6449",
        ),
    ],
)
def test_output(cell, source, shown):
    expect(run(cell, source)).to_have_text(shown)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("def f():\n    return x + 0.5\nf()", "line 2, in f\n       1 def f():\n ----> 2     return x + 0.5"),
        ("x +", "SyntaxError: invalid syntax"),
        ("print(1，2)", "switch the keyboard to English"),
        ("%time x", "work in JupyterLab"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("input()", "Assign the value in the cell"),
        ("def f(): f()\nf()", "RecursionError"),
        ("import tensorflow", "import tflite_edu as tf"),
        ("import matplotlib.pyplot", "matplotlib is not available in the page"),
        ("tf.constant(1.0, tf.bfloat16)", "bfloat16 is not available in the page"),
    ],
)
def test_an_error_shows_the_readers_lines_and_not_the_engines(cell, source, shown):
    error = run(cell, source).locator(".traceback").text_content()
    assert shown in error and ".py" not in error.replace(".pyplot", "")


def test_help_works(cell):
    expect(run(cell, "help(tf.clip_by_value)")).to_contain_text("clip_value_min")


@pytest.mark.parametrize(
    "form", ["print({})", "{}", "raise ValueError({})", "import warnings; warnings.warn({})"]
)
def test_what_a_reader_prints_stays_text(cell, form):
    markup = "<img src=x onerror=window.broken=1>"
    output = run(cell, form.format(repr(markup)))
    expect(output).to_contain_text(markup)
    assert output.locator("img").count() == 0


def test_a_models_summary_scrolls_while_other_text_wraps(cell):
    source = "from tflite_edu import keras as k; k.Sequential([k.Input((2,)), k.layers.Dense(1)]).summary()"
    title, table, totals = run(cell, source).locator("pre").all()
    expect(table).to_contain_text("(None, 1)")
    for block, wrapping in ((title, "pre-wrap"), (table, "pre"), (totals, "pre-wrap")):
        expect(block).to_have_css("white-space", wrapping)


def test_a_rich_display_is_drawn_without_its_scripts(cell):
    markup = "<b onclick=window.broken=1>bold</b><script>window.broken=1</script>"
    output = run(cell, f"class Rich:\n    def _repr_html_(self): return {markup!r}\nRich()")
    output.locator("b").click()
    assert cell.page.evaluate("window.broken") is None


@pytest.mark.parametrize("flood", ["print('x' * 10**7)", "for i in range(10**5): display(i)"])
def test_a_flood_is_cut_and_the_error_after_it_still_shows(cell, flood):
    output = run(cell, f"{flood}\n1 / 0")
    expect(output).to_contain_text("the rest is not shown")
    assert "ZeroDivisionError" in output.text_content() and len(output.text_content()) < 210_000


def test_reset_brings_back_the_built_cell_and_can_be_undone(cell):
    run(cell, "'mine'")
    press(cell, "Reset")
    expect(cell.locator(".cm-content")).to_contain_text('print("built"')
    expect(cell.locator(".cell_output")).to_have_text("built 42")
    press(cell, "Undo reset")
    expect(cell.locator(".cm-content")).to_have_text("'mine'")


def test_a_folded_answer_and_a_moved_explorer_are_left_alone_on_the_way_down(shared_page):
    explorer = shared_page.locator("[data-explorer]")
    move(explorer)
    state = explorer.get_attribute("data-state")
    run(cells(shared_page).last)
    expect(shared_page.get_by_text("folded 6")).to_be_hidden()
    assert explorer.get_attribute("data-state") == state
    expect(run(cells(shared_page).nth(3))).to_be_visible()


def test_an_explorer_that_fails_says_so_and_python_lives_on(shared_page):
    explorer = shared_page.locator("[data-explorer]")
    explorer.evaluate("each => each.dataset.explorer = 'no_such'")
    explorer.get_by_role("slider").last.press("ArrowLeft")
    expect(notices(shared_page)).to_contain_text("KeyError: 'no_such'")
    move(explorer)
    expect(notices(shared_page)).to_be_empty()


def test_a_cell_that_cannot_run_keeps_its_output_and_says_why(shared_page):
    cell = shared_page.locator(".tag_needs-bfloat16")
    expect(cell.locator(".cell_output")).to_contain_text("dtype=bfloat16")
    expect(cell.locator(".live-note")).to_contain_text("needs bfloat16, which the page lacks")


def test_keys_stay_in_the_editor_but_tab_can_pass_through(cell):
    keyboard, editor = cell.page.keyboard, cell.locator(".cm-content")
    edit(cell, "1")
    for key in ["ArrowRight", "/", "2", "Tab", "Escape", "Tab"]:
        keyboard.press(key)
    assert editor.text_content() == "    1/2" and cell.page.url.endswith("chapter.html")
    expect(cell.get_by_role("button", name="Run")).to_be_focused()
    keyboard.press("Shift+Tab")
    keyboard.press("Shift+Tab")
    expect(editor).not_to_be_focused()


@pytest.mark.slow
def test_an_endless_loop_that_floods_can_be_stopped_from_a_later_cell(cell):
    later = cells(cell.page).nth(3)
    edit(cell, "while True: print('again')")
    press(later, "Run")
    expect(cell.locator(".cell_output")).to_contain_text("the rest is not shown")
    press(later, "Stop")
    expect(later.get_by_role("status")).to_contain_text("Stopped in another cell")
    expect(run(cell, "int(x)")).to_have_text("6")


@pytest.mark.slow
def test_a_crash_is_reported_and_python_starts_again(visitor):
    cell = cells(visitor.open("chapter.html")).first
    run(cell, "import os; os.abort()")
    expect(notices(cell.page)).to_contain_text("Python crashed")
    expect(run(cell, "1 + 1")).to_have_text("2")
    visitor.problems.clear()  # Pyodide logs its own death.


@pytest.mark.slow
def test_every_explorer_responds_as_built_and_when_its_cell_is_run(visitor):
    page = visitor.open("explorers.html")
    explorers = page.locator("[data-explorer]").all()
    assert {each.get_attribute("data-explorer") for each in explorers} == set(EXPLORERS)
    for explorer, cell in zip(explorers, cells(page).all()[1:], strict=True):
        built = explorer.get_attribute("data-state")
        move(explorer)
        run(cell)
        assert explorer.get_attribute("data-state") == built
        move(explorer)
        expect(explorer).to_have_css("border-radius", "10px")
