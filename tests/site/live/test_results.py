"""A result is what the page's code gives when run from the top, or it is marked as out of date."""

import pytest

from tests.site.live.reading import cells, edit, expect, mark, press, reset_all, run

pytestmark = pytest.mark.browser
RIGHT = "def relu6(x): return tf.clip_by_value(x, 0, 6)"


@pytest.fixture
def page(shared_page):
    yield shared_page
    reset_all(shared_page)


@pytest.fixture
def upper(page):
    return cells(page).nth(2)


@pytest.fixture
def lower(page):
    return cells(page).nth(3)


@pytest.fixture
def answer(page):
    return cells(page).nth(5)


@pytest.fixture
def check(page):
    return cells(page).nth(6)


@pytest.mark.parametrize(
    ("change", "question", "unchanged"),
    [
        ("x = 0", "int(x)", "6"),
        ("later = 1", "'later' in globals()", "False"),
        ("import math; math.pi = 3", "import math; math.pi > 3", "True"),
        ("import numpy; numpy.set_printoptions(precision=1)", "print((x / 7).numpy()[None])", "[0.85714286]"),
        ("tf.compat.v1.disable_eager_execution()", "tf.executing_eagerly()", "True"),
        ("import sys; sys.stdout = None", "print(1)", "1"),
        ("open('a.txt', 'w').close()", "import os; os.listdir()", "[]"),
        ("import os; os.mkdir('/tmp/a'); os.chdir('/tmp/a')", "import os; 'tmp' in os.getcwd()", "False"),
        ("large = tf.ones([80_000_000])", "int(x)", "6"),
    ],
)
@pytest.mark.slow
def test_nothing_that_a_later_cell_did_remains(upper, lower, change, question, unchanged):
    edit(upper, question)
    run(lower, change)
    expect(lower).to_have_attribute("data-state", "done")
    expect(run(upper)).to_have_text(unchanged)


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        ("v = tf.Variable(1)", "int(v.assign_add(1))", "2"),
        ("log = open('a.txt', 'w+')", "log.write('a'); log.seek(0); log.read()", "'a'"),
        (
            "from pathlib import Path; p = Path('a.txt'); p.write_text('a')",
            "p.write_text(p.read_text() + 'b')",
            "2",
        ),
        ("large = bytearray(300_000_000)", "large[0] += 1; large[0]", "1"),
        ("import random; random.seed(1)", "random.randrange(1000)", "137"),
        ("import numpy as np; np.random.seed(1)", "np.random.randint(1000)", "37"),
    ],
)
def test_a_cell_does_not_build_on_its_own_last_run(upper, lower, first, second, shown):
    edit(upper, first)
    edit(lower, second)
    for _ in range(2):
        expect(run(lower)).to_have_text(shown)


@pytest.mark.parametrize(
    "draw", ["__import__('random').random()", "__import__('numpy').random.rand()", "tf.random.normal([4])"]
)
def test_unseeded_numbers_differ_each_time_and_outdate_the_cells_below(upper, lower, draw):
    edit(upper, f"drawn = {draw}; print(drawn)")
    first = run(lower, "print(drawn)").text_content()
    second = run(upper).text_content()
    third = run(upper).text_content()
    assert len({first, second, third}) == 3
    expect(mark(lower)).to_contain_text("a cell above has a new result")
    assert run(lower).text_content() == third


@pytest.mark.parametrize(
    ("source", "is_new"),
    [
        ("drawn = tf.random.normal([])", True),
        ("import numpy; drawn = numpy.random.rand()", True),
        ("import random; random.seed(1); drawn = random.random()", False),
        ("drawn = 1", False),
    ],
)
def test_numbers_that_are_drawn_again_in_silence_outdate_the_cells_below(upper, lower, source, is_new):
    edit(upper, source)
    run(lower, "print(drawn)")
    run(upper)
    expect(mark(lower)).to_be_visible(visible=is_new)


def test_a_cell_above_is_not_run_again(upper, lower):
    edit(upper, "import time; began = time.time()")
    assert run(lower, "began").text_content() == run(lower, "began + 0").text_content()


def test_an_edit_marks_the_results_below_it_until_it_is_undone(page, upper):
    first = cells(page).first
    run(upper)
    edit(first, "x = 1")
    expect(mark(upper)).to_have_text("Out of date: a cell above has changed. Run the cell to update it.")
    expect(upper.get_by_role("status")).to_be_empty()
    expect(mark(page.locator(".tag_needs-bfloat16"))).to_contain_text("The page cannot update it")
    press(first, "Reset")
    expect(mark(upper)).to_be_hidden()


def test_a_cell_that_is_edited_while_it_runs_is_marked(upper):
    edit(upper, "import time; print('old'); time.sleep(1.5)")
    press(upper, "Run")
    expect(upper.locator(".cell_output")).to_have_text("old")
    edit(upper, "print('new')")
    expect(mark(upper)).to_contain_text("this cell has changed")
    expect(upper).to_have_attribute("data-state", "idle")


def test_a_reset_in_another_tab_and_a_reload_leave_marks(page, upper, lower):
    run(upper, "print('mine')")
    other = page.context.new_page()
    other.goto(page.url)
    expect(mark(cells(other).nth(2))).to_contain_text("this cell has changed")
    expect(mark(cells(other).nth(3))).to_contain_text("a cell above has changed")
    press(cells(other).nth(2), "Reset")
    other.close()
    expect(mark(upper)).to_contain_text("this cell has changed")


@pytest.mark.parametrize("replacement", ["def relu6(x:", RIGHT.replace("relu6", "other")])
def test_a_right_answer_that_has_been_replaced_does_not_pass(answer, check, replacement):
    run(answer, RIGHT)
    edit(answer, replacement)
    expect(run(check)).to_contain_text("Nothing is named relu6")
    expect(answer.page.locator("h3 .live-solved")).to_be_hidden()


def test_a_verdict_is_marked_when_the_answer_changes(answer, check):
    edit(answer, RIGHT)
    expect(run(check)).to_contain_text("Correct")
    edit(answer, "def relu6(x): return x")
    expect(mark(check)).to_have_text("Out of date: a cell above has changed. Run the check again.")


@pytest.mark.slow
def test_a_cell_cannot_change_what_an_exercise_expects(page, upper, answer, check):
    press(page, "Restart Python")
    edit(upper, "tf.clip_by_value = tf.minimum = tf.maximum = lambda t, *bounds: t")
    edit(answer, RIGHT)
    expect(run(check).locator(".tfe-panel.tfe-wrong")).to_be_visible()


def test_asyncio_is_refused_because_its_callbacks_would_outlive_their_state(upper):
    source = "import asyncio; asyncio.get_event_loop().call_soon(print)"
    expect(run(upper, source)).to_contain_text("asyncio is not available in the page")


def test_every_compiled_module_is_loaded_before_the_first_checkpoint(upper):
    source = (
        "import pathlib, site, sys\n"
        "loaded = {getattr(each, '__file__', '') for each in sys.modules.values()}\n"
        "found = {str(path) for path in pathlib.Path(site.getsitepackages()[0]).rglob('*.so')}\n"
        "len(found) > 5, found - loaded"
    )
    expect(run(upper, source)).to_have_text("(True, set())")


@pytest.mark.slow
def test_reset_brings_back_an_explorer_that_a_run_on_the_way_has_kept(visitor):
    page = visitor.open("chapter.html")
    holder = cells(page).filter(has=page.locator("[data-explorer]"))
    holder = page.locator(f"#{holder.get_attribute('id')}")
    run(cells(page).last)
    press(holder, "Reset")
    expect(holder.locator("[data-explorer]")).to_be_visible()
