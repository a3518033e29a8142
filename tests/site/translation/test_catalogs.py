"""The catalogues are sound, hold prose only, and give way to English that has changed."""

import shutil

import jupytext
import pytest

from tflite_edu import _paths, locale
from tflite_edu.course import glossary, passages, toc
from tflite_edu.site import languages
from tflite_edu.site.chapter_text import Expander
from tflite_edu.site.translation import catalogs, faults, originals


def test_no_translation_has_a_broken_field_link_or_piece_of_code():
    assert list(catalogs.problems("zh")) == []


@pytest.mark.parametrize(
    ("english", "chinese", "is_message", "fault"),
    [
        ("Axis {} has size {}.", "轴 {1} 的大小是 {0}。", True, ""),
        ("Axis {} has size {}.", "轴的大小是 {}。", True, "fields"),
        ("Axis {} has size {}.", "轴 {} 的大小是 {1}。", True, "fields"),
        ("It is {!r}.", "它是 {}。", True, "fields"),
        ("It is {}.", "它是 ｛}。", True, "fields"),
        ("See [this](a.md).", "见[这里](a.md)。", False, ""),
        ("See [this](a.md).", "见[这里](b.md)。", False, "links"),
        ("See [this](a.md).", "见[这里]（a.md）。", False, "links"),
        ("Call `f(a, b)`.", "调用 `f(a，b)`。", False, "code"),
        ("It is $x^2$.", "它是 $x^3$。", False, "formulas"),
        ("**Note.** This", "**注意。**这", False, "bold"),
        ("**Note.** This", "**注意**。这", False, ""),
        ("| a | b |", "| 甲，乙 |", False, "cells"),
        ("First.", "1. 第一。", False, "blocks"),
    ],
)
def test_faults(english, chinese, is_message, fault):
    found = " ".join(faults.find(english, chinese, is_message=is_message))
    assert fault in found and bool(found) == bool(fault)


PAGE = """# A title

One line
and another.

1. An item
   that wraps.
   - An inner item

| Words | `code` |
| --- | --- |
| `only` | `code` |

```python
print("Some words")
```

````{admonition} A box
:class: tip

> A quotation
````

```{code-cell}
---
predict:
  - {choice: x, label: A label, options: [one, two]}
  - value: y
    why: >
      A folded
      reason
---
why = "Some words"
```
"""


def test_only_prose_is_a_passage():
    assert passages.find(PAGE) == [
        "A title",
        "One line and another.",
        "An item that wraps.",
        "An inner item",
        "| Words | `code` |",
        "A box",
        "A quotation",
        "A label",
        "A folded reason",
    ]
    assert passages.replace(PAGE, str) == PAGE
    shouted = passages.replace(PAGE, str.upper)
    assert "1. AN ITEM THAT WRAPS.\n   - AN INNER ITEM" in shouted and "> A QUOTATION" in shouted
    assert shouted.count("Some words") == 2
    assert passages.find(shouted) == [each.upper() for each in passages.find(PAGE)]


def test_every_page_has_the_same_cells_and_headings_in_chinese():
    def code(text):
        cells = jupytext.reads(text, fmt="md:myst").cells
        return [cell.source if cell.cell_type == "code" else None for cell in cells]

    with locale.using("zh"):
        expander = Expander(_paths.BOOK)
        for page in toc.pages(_paths.BOOK):
            chinese, english = expander.beside_the_english(page)
            assert chinese != english and code(chinese) == code(english), page.name
            assert code(languages.with_english_anchors(chinese, english)) == code(english), page.name
            assert len(passages.headings(chinese)) == len(passages.headings(english)), page.name
            for passage in passages.find(chinese):
                texts = [x for each in passages.PARSER.parseInline(passage) for x in each.children]
                assert not any("**" in each.content for each in texts if each.type == "text"), passage


@pytest.mark.parametrize("heading", ["Predict\n---", "> ## Predict", "- ## Predict"])
def test_a_heading_of_another_form_is_only_translated(heading):
    with locale.using("zh"):
        chinese = passages.translated("own", heading)
    assert languages.with_english_anchors(chinese, heading) == heading.replace("Predict", "预测")


def test_the_glossary_is_in_the_order_of_its_english_headings():
    text = (_paths.BOOK / "glossary.md").read_text("utf-8")
    with locale.using("zh"):
        chinese = passages.translated("glossary", text)
    assert [each for _, each in passages.headings(chinese)[1:]] == [x for _, x in passages.headings(text)[1:]]


def test_a_term_gets_its_english_once_and_not_inside_another_word():
    terms = [glossary.Term("rank", "Axes.", "", "阶"), glossary.Term("tensor", "An array.", "", "张量")]
    english = glossary.link("page", "A stage.\n\nThe rank of a tensor.", terms)
    linked = glossary.link_in_chinese("page", "一个阶段。\n\n**张量**（tensor）的阶，张量。", english, terms)
    assert linked == (
        '一个阶段。\n\n[**张量**](glossary.md#tensor "An array.")（tensor）'
        '的[阶](glossary.md#rank "Axes.")（rank），张量。'
    )


def test_changed_english_shows_and_is_listed_and_its_old_translation_is_kept(tmp_path, monkeypatch):
    (tmp_path / "zh" / "book").mkdir(parents=True)
    shutil.copy(catalogs.path_of("zh", "book/clipping"), tmp_path / "zh" / "book")
    old = "The other values do not change, and"
    text = (_paths.BOOK / "clipping.md").read_text("utf-8").replace(old, "The other values stay, and")
    english = {"book/clipping": list(map(originals.Original, passages.find(text)))}
    with locale.using("zh"):
        shown = passages.translated("clipping", text)
    assert "The other values stay" in shown and "First we learn" not in shown

    monkeypatch.setattr(locale, "FOLDER", tmp_path)
    monkeypatch.setattr(originals, "by_catalog", lambda prefix="": english)
    for _ in range(2):
        [(name, passage)] = catalogs.untranslated("zh")
        assert name == "book/clipping" and passage.startswith("The other values stay")
        catalogs.update("zh")
    assert f'#, fuzzy\n#| msgid "{old}' in catalogs.path_of("zh", name).read_text("utf-8")
    assert b"The other values" not in locale.compiled("zh", name)
