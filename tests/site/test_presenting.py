"""A lecturer presents a chapter, from a read-only book and from a live one."""

import re

import pytest

from tests.site.browsing import Visitor, served
from tests.site.live.conftest import axe  # noqa: F401
from tests.site.live.reading import assert_accessible, cells, edit, expect, press, run
from tests.site.live.test_progress import export
from tests.site.tiny import write_book
from tflite_edu.site.build import build

pytestmark = pytest.mark.browser

PROJECTOR = {"width": 1024, "height": 768}
PARAGRAPHS = "\n\n".join(f"Paragraph {number}." for number in range(30))
CHAPTER = f"""
The opening.

```{{code-cell}}
from tflite_edu import widgets
letters = "abc"
```

## Long

{PARAGRAPHS}

## Asking

```{{admonition}} Predict
:class: tip predict

How many?
```

```{{code-cell}}
---
id: count
predict:
  - value: len(letters)
---
print("secret", len(letters))
```

```{{dropdown}} Why
There are three.
```

So it was three.

```{{admonition}} Predict
:class: tip predict

And in capitals?
```

```{{code-cell}}
print(letters.upper())
```

## Exploring

```{{code-cell}}
widgets.clipping(bounds="scalar")
```

## Exercises

<!-- exercises: clipping.relu6 -->
"""


def built(root, live):
    build(root / "site", write_book(root / "source", chapter=CHAPTER, prose="Only words."), live=live)
    return root / "site"


@pytest.fixture(scope="module")
def visit(browser, tmp_path_factory):
    with served(built(tmp_path_factory.mktemp("still"), live=False)) as url, Visitor(browser, url) as visitor:
        yield lambda name, **options: visitor.open(name, **{"viewport": PROJECTOR, **options})


@pytest.fixture(scope="module")
def live_url(npm, tmp_path_factory):
    with served(built(tmp_path_factory.mktemp("live"), live=True)) as url:
        yield url


@pytest.fixture
def visit_live(browser, live_url):
    with Visitor(browser, live_url) as visitor:
        yield lambda name, **options: visitor.open(name, **{"viewport": PROJECTOR, **options})


def bar(page):
    return page.get_by_role("navigation", name="Presentation")


def assert_at(page, number):
    expect(bar(page)).to_contain_text(f"{number} / 5")


def forward_until(page, label):
    for _ in range(10):
        if bar(page).get_by_role("button", name=label, exact=True).count():
            return
        page.keyboard.press("PageDown")
    pytest.fail(f"the forward button never said {label}")


def jump(page, title):
    bar(page).get_by_role("button", name="/ 5").click()
    page.get_by_role("dialog").get_by_role("link", name=title).click()
    expect(bar(page)).to_contain_text(title)


def answers(page):
    """What gives the first prediction away."""
    return [page.get_by_text(text) for text in ("secret 3", "There are three.", "So it was three.")]


def assert_held(page):
    expect(page.get_by_text("How many?")).to_be_visible()
    for answer in answers(page):
        expect(answer).to_be_hidden()


def assert_revealed(page):
    for answer in answers(page):
        expect(answer).to_be_visible()


def test_a_clicker_shows_every_paragraph_and_escape_stays_at_the_section(visit):
    page = visit("chapter.html")
    press(page, "Present")
    assert_at(page, 1)
    expect(page.locator(".bd-sidebar-primary")).to_be_hidden()
    expect(page.get_by_text("Paragraph 0.")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    seen = set()
    for _ in range(10):
        if not page.url.endswith("#long"):
            break
        seen.update(
            page.locator("#long p").evaluate_all("""all => all.filter((each) => {
                const { top, bottom } = each.getBoundingClientRect();
                return top >= 0 && bottom <= document.querySelector(".presenting-bar").offsetTop;
            }).map((each) => each.textContent)""")
        )
        page.keyboard.press("PageDown")
    assert seen == set(PARAGRAPHS.split("\n\n"))
    page.reload()
    assert_at(page, 3)
    page.keyboard.press("PageUp")
    expect(page.get_by_text("Paragraph 29.")).to_be_in_viewport()

    jump(page, "Exploring")
    page.keyboard.press("Escape")
    expect(page).to_have_url(re.compile(r"chapter\.html#exploring$"))
    expect(page.get_by_role("heading", name="Exploring")).to_be_in_viewport()
    expect(page.locator(".bd-sidebar-primary")).to_be_visible()
    press(page, "Present")
    assert_at(page, 4)


def test_each_prediction_waits_for_its_own_press(visit):
    page = visit("chapter.html?present#asking")
    assert_held(page)
    forward_until(page, "Reveal")
    assert_held(page)
    for _ in range(8):  # The key is held down.
        page.keyboard.down("PageDown")
    page.keyboard.up("PageDown")
    assert_revealed(page)
    capitals = page.get_by_text("ABC", exact=True)
    expect(capitals).to_be_hidden()
    page.keyboard.press("r")
    expect(capitals).to_be_in_viewport()
    page.get_by_role("button", name="Hide again").first.click()
    assert_held(page)
    page.keyboard.press("r")
    page.reload()
    assert_held(page)


def test_the_size_of_the_type_is_kept_and_print_has_the_whole_chapter(visit):
    page = visit("chapter.html")
    opening = page.get_by_text("The opening.")
    ordinary = opening.bounding_box()["height"]
    page.emulate_media(media="print")
    printed = page.locator("article").inner_text(), opening.bounding_box()
    page.emulate_media(media="screen")
    press(page, "Present")
    assert_at(page, 1)
    large = opening.bounding_box()["height"]
    page.keyboard.press("+")
    page.reload()
    assert_at(page, 1)
    assert opening.bounding_box()["height"] > 1.05 * large > 1.25 * ordinary
    page.emulate_media(media="print")
    assert (page.locator("article").inner_text(), opening.bounding_box()) == printed
    expect(bar(page)).to_be_hidden()


@pytest.mark.slow
def test_a_wrong_address_and_damaged_settings_open_the_first_section(visit):
    page = visit("index.html?present")
    expect(page.locator(".bd-sidebar-primary")).to_be_visible()
    page.evaluate('localStorage.setItem("tflite-edu-presenting", "{")')
    page.goto(page.url.replace("index", "prose") + "#%zz")
    expect(bar(page)).to_contain_text("1 / 1")


@pytest.mark.slow
def test_last_nights_work_is_neither_shown_nor_changed(visit_live):
    page = visit_live("chapter.html")
    box, answer = page.locator("[data-practice]"), page.locator(".live-cell.tag_answer")
    box.get_by_role("textbox").fill("4")
    press(box, "Check")
    expect(box).to_contain_text("You said 4")
    edit(answer, "# my answer")
    edit(cells(page).nth(2), "print('my note')")
    edit(cells(page).first, "letters = 'xyz'")
    page.set_viewport_size({"width": 1280, "height": 720})
    work = export(page)

    page.goto(page.url + "?present#asking")
    expect(cells(page).first).to_contain_text("xyz")
    expect(cells(page).nth(2)).not_to_contain_text("my note")
    run(cells(page).nth(1))  # It needs `letters`, from a hidden cell.
    expect(cells(page).nth(1)).to_have_attribute("data-state", "done")
    assert_held(page)
    box.get_by_role("textbox").fill("3")
    press(box, "Check")
    expect(box).to_contain_text("Right.")
    assert_revealed(page)
    press(page, "Hide again")
    expect(box.get_by_role("textbox")).to_be_visible()
    run(cells(page).nth(1))
    expect(box.get_by_role("textbox")).to_be_visible()
    assert_held(page)
    page.keyboard.press("r")
    run(cells(page).nth(1))
    assert_revealed(page)

    jump(page, "Between 0 and 6")
    expect(answer).not_to_contain_text("# my answer")
    press(answer, "Show my saved answer")
    expect(answer).to_contain_text("# my answer")
    edit(answer, "# with the class")
    run(page.locator(".live-cell.tag_check"))
    page.reload()
    expect(answer.get_by_role("button", name="Show my saved answer")).to_be_visible()
    expect(answer).not_to_contain_text("# with the class")
    press(answer, "Show what I typed earlier")
    expect(answer).to_contain_text("# with the class")
    press(bar(page), "Leave")
    expect(answer).to_contain_text("# my answer")
    assert export(page) == work


@pytest.mark.slow
def test_keys_stay_in_a_cell_or_a_control_only_while_it_is_in_use(visit_live):
    page = visit_live("chapter.html?present")
    edit(cells(page).first, "letters = 'abc'")
    for key in ["ArrowLeft", "g", "Space", "-", "PageDown"]:
        page.keyboard.press(key)
    expect(cells(page).first).to_contain_text("'abcg -'")
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    assert_at(page, 1)
    cells(page).first.locator(".cm-content").click()
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("PageDown")
    assert_at(page, 2)

    jump(page, "Exploring")
    explorer = page.locator("[data-explorer]")
    slider, before = explorer.get_by_role("slider").first, explorer.get_attribute("data-state")
    slider.press("ArrowRight")
    expect(explorer).not_to_have_attribute("data-state", before)
    slider.click()
    value = slider.input_value()
    forward_until(page, "Next")
    page.keyboard.press("PageDown")
    assert_at(page, 5)
    assert page.locator('[type="range"]').first.input_value() == value


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_accessible_and_reveals_without_python(visit_live, axe, scheme):  # noqa: F811
    page = visit_live("chapter.html?present#asking", color_scheme=scheme)
    expect(page.get_by_role("textbox", name="The value of")).to_be_visible()
    assert_accessible(page, axe)
    page.keyboard.press("r")
    assert_revealed(page)
    assert not page.workers
    jump(page, "Exploring")
    assert page.evaluate("document.documentElement.scrollWidth") <= PROJECTOR["width"]
    assert_accessible(page, axe)
    page.keyboard.press("g")
    assert_accessible(page, axe)
