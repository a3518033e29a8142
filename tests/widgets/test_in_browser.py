"""explorer.js against the real Python, joined as any page would join them."""

import json

import pytest
from playwright.sync_api import expect

from tests.widgets.reading import opened
from tflite_edu.widgets.explorers import respond
from tflite_edu.widgets.still import SCRIPT, STYLE

pytestmark = pytest.mark.browser

CONNECT = """async (source) => {
  const { connect } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const ask = async (changes) => { await window.gate; return python(changes); };
  connect(document.querySelector("main"), ask)(await ask({}));
}"""


@pytest.fixture
def explore(browser):
    page = browser.new_page(viewport={"width": 320, "height": 800})
    page.asked = []

    def open_explorer(name, **arguments):
        state = opened(name, **arguments).state

        def python(changes):
            nonlocal state
            page.asked.append(changes)
            state, html = respond(name, state, changes)
            return html

        page.expose_function("python", python)
        page.set_content(f"<style>{STYLE.read_text(encoding='utf-8')}</style><main></main>")
        page.evaluate(CONNECT, SCRIPT.read_text(encoding="utf-8"))
        return page

    yield open_explorer
    page.close()


def test_clipping_works_by_keyboard_alone(explore):
    page = explore("clipping", release="1.7", bounds="row")
    # JupyterLab claims the arrow keys in this way.
    page.evaluate("document.addEventListener('keydown', (e) => /Arrow/.test(e.key) && e.preventDefault())")
    verdict = page.get_by_role("status")
    for key in ["Tab", "ArrowRight"]:
        page.keyboard.press(key)
    expect(verdict).to_contain_text("In 1.8, clip_by_value(t, min, max) refuses bounds of shape [4]")
    for key in ["ArrowRight", "Tab", "Tab", "ArrowLeft"]:
        page.keyboard.press(key)
    expect(page.locator(".tfx-says")).to_have_text("t[0, 0] = -8, with min -4 and max 4, is raised to -4")
    expect(page.get_by_role("slider", name="Lower bound")).to_be_focused()
    for key in ["Tab", "Tab", "ArrowDown"]:
        page.keyboard.press(key)
    expect(page.locator(".tfx-says")).to_have_text("t[1, 0] = 5, with min -4 and max 4, is lowered to 4")


def test_typing_is_never_rewritten_and_a_mistake_is_explained(explore):
    page = explore("broadcasting")
    field = page.get_by_role("textbox", name="Shape of b")
    field.fill("")
    field.press_sequentially("2 5")
    expect(page.get_by_role("status")).to_contain_text("[3, 1] and [2, 5] do not broadcast")
    field.press("?")
    expect(page.get_by_role("alert")).to_contain_text("write whole numbers")
    expect(field).to_have_value("2 5?")
    page.get_by_role("button", name="matrix + row").click()
    expect(field).to_have_value("[3]")
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_busy_python_is_shown_and_then_gets_only_the_latest_value(explore):
    page = explore("clipping", low=0)
    page.evaluate("() => { window.gate = new Promise((resolve) => (window.release = resolve)); }")
    for _ in range(4):
        page.get_by_role("slider", name="Lower bound").press("ArrowLeft")
    expect(page.locator("[data-tfx-waiting]")).to_have_count(1)
    page.evaluate("release()")
    expect(page.locator("[data-tfx-waiting]")).to_have_count(0)
    assert page.asked[1:] == [{"low": -1}, {"low": -4}]
    assert json.loads(page.locator("[data-state]").get_attribute("data-state"))["low"] == -4


def test_a_menu_and_a_switch_work_by_keyboard_and_follow_an_example(explore):
    page = explore("reductions")
    for key in ["Tab", "ArrowDown", "Tab", "Tab", "Tab", "Space"]:
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text("reduce_prod(x, axis=0, keepdims=True)")
    page.get_by_role("button", name="all that follows").click()
    expect(page.get_by_role("combobox", name="Op")).to_have_value("cumsum")
    expect(page.get_by_role("checkbox", name="reverse")).to_be_checked()


def test_the_stepper_works_by_keyboard_and_keeps_its_node_in_view(explore):
    page = explore("graph_stepper")
    current = page.locator("[aria-current]")
    expect(current).to_be_in_viewport()
    for key in ["Tab", "Home", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator(".tfx-detail")).to_contain_text("Step 1 of 30: add ")
    page.get_by_role("button", name="Next").press("Enter")
    expect(current).to_contain_text("add_1")
    expect(current).to_be_in_viewport()
    expect(page.get_by_role("button", name="Next")).to_be_focused()


def test_a_call_is_added_by_typing_its_arguments_and_pressing_enter(explore):
    page = explore("function_tracing", calls=["1"])
    field = page.get_by_role("textbox", name="Or write the arguments")
    field.press_sequentially("tf.constant([7])")
    field.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Call 2 traces again")
    field.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Call 3 reuses trace 2")
    page.get_by_role("button", name="Remove the last").press("Enter")
    expect(page.locator("[aria-current]")).to_contain_text("makes trace 2")


@pytest.mark.parametrize(
    "name, arguments",
    [
        ("clipping", {"bounds": "full", "low": -9, "high": 9}),
        ("broadcasting", {"a": [10, 1], "b": [10]}),
        ("broadcasting", {"a": [2, 3, 4, 5, 6, 7], "b": [1000, 1000]}),
        ("reductions", {"op": "cumprod", "shape": [2, 24]}),
        ("segments", {"op": "unsorted_segment_max", "ids": [0] * 10}),
        ("matmul", {"a": [2, 2, 12], "b": [12, 2]}),
        ("reshaping", {"shape": [4, 6], "new_shape": [-1]}),
        ("graph_stepper", {}),
        ("convolution", {"size": 10, "kernel": 5, "padding": "SAME", "dilations": 3}),
        ("gradient_tape", {"function": "an integer"}),
        ("function_tracing", {"function": "if", "options": "input_signature"}),
    ],
)
def test_nothing_spills_from_a_small_phone(explore, name, arguments):
    assert explore(name, **arguments).evaluate("document.documentElement.scrollWidth") <= 320
