import re
import shutil

import pytest

import tflite_edu as tf
from tests.agreement.recipes import RECIPES
from tests.site.tiny import write_book
from tflite_edu import _names, _paths
from tflite_edu.compat import v1
from tflite_edu.core.values import dtypes
from tflite_edu.site.build import build
from tflite_edu.site.notebooks import course_files
from tflite_edu.site.reference import facts, pages
from tflite_edu.site.reference.entries import entries
from tflite_edu.site.reference.probes import probe


def entry(name):
    return next(each for each in entries() if name in each.names or name in each.old_names)


def test_every_public_function_and_class_is_on_one_page():
    texts = [page.read_text("utf-8") for page in (_paths.BOOK / "reference").glob("*.md")]
    placed = [each for text in texts for each in pages.placed(text)]
    for module, attribute in [(tf, "names"), (v1, "old_names")]:
        public = [name for name, value in _names.public_names(module) if callable(value)]
        assert sorted(name for each in placed for name in getattr(each, attribute)) == sorted(public)


def test_every_function_that_runs_ops_has_a_shape_rule():
    assert [each.name for each in entries() if probe(each.value).ops and not facts.shape_rule(each)] == []


def test_every_op_that_is_compared_with_tensorflow_is_probed():
    others = ("zeros", "ones", "to_float", "nn.softmax_cross_entropy_with_logits_v2")  # No probe sees an op.
    others += ("losses.mean_squared_error",)  # Its entry is that of Keras's function.
    names = [name.removeprefix("compat.v1.") for name in RECIPES if not name.startswith("operator.")]
    names = [name for name in names if name not in others]
    assert [name for name in names if "Ops" not in facts.facts(entry(name))] == []


def test_an_example_marked_skip_is_shown_but_not_run():
    def drastic():
        """
        >>> raise SystemExit  # doctest: +SKIP
        """

    assert probe(drastic).transcript == ">>> raise SystemExit"


def test_an_example_shows_what_it_prints_and_not_what_its_docstring_says():
    def stale():
        """
        >>> print(tf.add(1, 2).numpy())
        4
        """

    assert probe(stale).transcript == ">>> print(tf.add(1, 2).numpy())\n3"


@pytest.mark.parametrize("name", ["subtract", "math.rint", "pow", "math.segment_sum", "linalg.det", "gather"])
def test_trying_a_single_op_finds_the_dtypes_of_its_definition(name):
    found = probe(entry(name).value)
    (op,) = found.ops
    assert found.results.keys() == op.dtypes


def test_a_composite_function_is_not_described_by_its_ops():
    found = probe(tf.truediv)
    assert found.results.keys() == dtypes.NUMBERS  # Cast alone would take bool too.
    assert (found.results[tf.int8], found.results[tf.int32]) == (tf.float32, tf.float64)
    assert facts.accepted(entry("clip_by_norm")) == "`t`: floats."


def test_an_option_of_the_example_does_not_narrow_the_dtypes():
    assert facts.accepted(entry("as_string")) == "`input`: any dtype. The result is `string`."


def test_a_missing_gradient_is_mentioned():
    assert "Gradient" in facts.facts(entry("floor"))
    assert "Gradient" not in facts.facts(entry("math.imag"))


def test_names_are_given_by_release():
    assert facts.old_spellings(entry("multiply")) == (
        "`tf.multiply`, `tf.math.multiply` (from 1.15), `tf.mul` (before 1.0)"
    )
    assert facts.facts(entry("placeholder"))["In 2.21"] == "only as `tf.compat.v1.placeholder`"


def test_the_table_of_old_names_has_each_kind_of_change():
    table = pages.expand("<!-- reference: old names -->")
    assert "| `tf.diag` | `tf.linalg.tensor_diag` |" in table
    assert "| `tf.reduce_sum` | Gone: `reduction_indices`, `keep_dims`. |" in table
    assert "| `tf.to_float` | In 2.x, use `tf.cast`. |" in table
    assert "| `tf.add` |" not in table


def test_a_workspace_has_the_tables_but_no_link_to_a_page_that_it_lacks():
    files = course_files(_paths.BOOK)
    assert b"tf.matrix_inverse" in files["names.ipynb"]
    assert b"tf.linalg.inv" in files["reference.ipynb"]
    assert not [name for name, content in files.items() if b"](reference/" in content]


def test_a_built_entry_can_be_searched_for_and_leads_to_its_source(tmp_path):
    source = write_book(tmp_path / "source", names="<!-- reference: old names -->")
    (source / "reference").mkdir()
    shutil.copy(_paths.BOOK / "reference" / "complex.md", source / "reference")
    with (source / "_toc.yml").open("a", encoding="utf-8") as toc:
        toc.write("  - glob: reference/*\n")
    build(tmp_path / "site", source)

    def read(name):
        return (tmp_path / "site" / name).read_text("utf-8")

    assert 'href="reference/complex.html#tf-signal-fft"' in read("names.html")
    assert re.search(r'"tf-signal-fft", ?"fft"', read("searchindex.js"))
    section = read("reference/complex.html").partition('<section id="tf-signal-fft">')[2]
    page, line = re.search(r'href="\.\./(source/[^"#]+)#(line-\d+)"', section).groups()
    listing = re.sub(r"<[^>]*>", "", read(page).partition(f'<span id="{line}">')[2])
    assert listing.splitlines()[1].startswith("def fft(")
