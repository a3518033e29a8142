"""A reason is true of the learner's own code, or says that it is a guess."""

from pathlib import Path

import pytest

from tflite_edu import locale
from tflite_edu.grading import catalog, feedback, repairing, runner, source
from tflite_edu.grading.judge import Judge
from tflite_edu.grading.reasons import wording

SAMPLE = {each.name: each for each in catalog.select([str(Path(__file__).with_name("slips.py"))])}
JUDGES = {name: Judge(each) for name, each in SAMPLE.items()}


def judged(name, body, *, repair=False):
    """Without `repair`, as a class is graded: from the plain data alone."""
    lines = body if "return" in body else f"return {body}"
    text = f"def {name}({', '.join(SAMPLE[name].parameters)}):\n" + "".join(
        f"    {line}\n" for line in lines.split("\n")
    )
    judge, namespace = JUDGES[name], source.run_cell(text)
    verdict = judge.verdict(runner.run(judge.task, namespace))
    return repairing.with_repair(judge, verdict, namespace[name]) if repair else verdict


def test_a_missing_import_is_not_called_a_wrong_value():
    reason = judged("gaps", "tf.reduce_sum(a - b, 1) + math.log(1)", repair=True).misconception
    assert reason.name == "undefined-name"


def test_the_drawing_of_two_shapes_is_left_out_of_a_reason():
    reason = judged("gaps", "tf.reduce_sum(a - tf.ones([50], a.dtype), 1)").misconception
    assert "or one must be 1. On axis -1: 3 and 50 do not match. To line up" in reason.explanation


def test_the_search_ends_when_a_change_makes_a_dataset_endless():
    body = "n = len(list(tf.data.Dataset.range(2).repeat(1)))\nreturn tf.reduce_max(a * b, 1) + n"
    assert judged("gaps", body, repair=True).status == "wrong"


@pytest.mark.parametrize(
    ("name", "body", "slip"),
    [
        ("gaps", "tf.reduce_sum(b - a, 1)", "sign"),
        ("gaps", "tf.reduce_sum(a - b, 1) * 0.5", "constant-factor"),
        ("gaps", "tf.reduce_sum(a - b, 1) + 1", "constant-offset"),
        ("gaps", "tf.reduce_mean(a - b, 1)", "size-factor"),
        ("gaps", "tf.reduce_sum(a - b)", "extra-reduction"),
        ("gaps", "a - b", "missing-reduction"),
        ("gaps", "tf.reduce_sum(a, 1)", "unused-input"),
        ("gaps", "tf.reduce_sum(a - b, 1)[::-1]", "reversed"),
        ("gaps", "tf.cast(tf.reduce_sum(a - b, 1), tf.float64)", "wrong-dtype"),
        ("gaps", "tf.reduce_sum(tf.sqrt(a - b) * 3, 1)", "not-finite"),
        ("gaps", "tf.reduce_sum((a - b)[1:] * 3, 1)", "batch-axis"),
        ("gaps", "tf.reduce_sum(a - c, 1)", "undefined-name"),
        ("gaps", "[tf.reduce_sum(a - b, 1), a]", "inside-a-list"),
        ("gaps", "tf.reduce_sum(a - b, 1)[:-1]", "too-short"),
        ("gaps", "tf.concat([a[:1, 0], tf.reduce_sum(a - b, 1)[1:]], 0)", "one-position"),
        ("halves", "tf.minimum(x, 5) / 2", "some-inputs"),
        ("halves", "tf.identity(x)", "unchanged"),
        ("inside", "(x <= 0) | (x >= 5)", "inverted"),
        ("inside", "x > 0 and x < 5", "python-logic"),
        ("inside", "0 < x < 5", "python-logic"),
        ("inside", "x > 0 & x < 5", "missing-brackets"),
        ("inside", "tf.all(x)", "explained-error"),
        ("ends", "tf.reduce_max(x), tf.reduce_min(x)", "swapped-results"),
        ("ends", "low, high = x\nreturn low, high", "unpacking"),
    ],
)
def test_a_slip_is_known_by_its_results(name, body, slip):
    assert judged(name, body).misconception.name == slip


def on_a_tape(inside, *, before="", after="", asked="y, x"):
    block = "".join(f"    {line}\n" for line in inside.split("; "))
    return f"{before}\nwith tf.GradientTape() as t:\n{block}{after}\nreturn t.gradient({asked})"


@pytest.mark.parametrize(
    ("body", "cause", "line"),
    [
        (on_a_tape("y = x * x"), "not-watched", "t.gradient"),
        (on_a_tape("t.watch(x); y = x * x", asked="x, y"), "target-and-source-swapped", "t.gradient"),
        (on_a_tape("z = x * x; t.watch(x); y = z + 1"), "not-recorded", "z = x * x"),
        (on_a_tape("t.watch(x); z = x * x", after="y = z + 1"), "not-recorded", "y = z + 1"),
        (on_a_tape("y = z + 1", before="x = tf.Variable(x); z = x * x"), "not-recorded", "z = x * x"),
        (on_a_tape("t.watch(x); y = tf.square(x.numpy())"), "no-path", "t.gradient"),
        (on_a_tape("t.watch(x); y = tf.stop_gradient(x) * 2"), "no-gradient-on-the-path", "stop_gradient"),
        (on_a_tape("t.watch(x); z = x > 0; y = tf.cast(z, x.dtype)"), "integer-on-the-path", "z = x > 0"),
        (on_a_tape("t.watch(x); y = x * x", before="x = tf.cast(x, tf.int32)"), "integer-source", "gradient"),
    ],
)
def test_a_gradient_of_none_is_followed_to_where_its_path_broke(body, cause, line):
    reason = judged("slope", body).misconception
    assert reason.name == cause
    assert line in reason.text
    assert ("tape.watch" in reason.text) == (cause == "not-watched")


def test_a_known_mistake_is_certain_only_if_the_ops_agree():
    same = judged("halves", "tf.cast(tf.cast(x / 2, tf.int32), tf.float32)").misconception
    other = judged("halves", "tf.floor(x / 2)").misconception
    assert (same.name, same.is_a_guess) == ("through_integers", False)
    assert (other.name, other.is_a_guess) == ("through_integers", True)
    assert "guess" in other.text


@pytest.mark.parametrize(
    ("name", "body", "slip", "place"),
    [
        ("gaps", "d = b - a\nreturn tf.reduce_sum(d, 1)", "swapped-operands", "`b - a`"),
        ("gaps", "tf.reduce_sum(a, 1) - tf.reduce_sum(b, 0)", "wrong-axis", "`tf.reduce_sum(b, 0)`"),
        ("gaps", "tf.reduce_sum(a, 1) - tf.reduce_max(b, 1)", "wrong-function", "`tf.reduce_max`"),
        ("gaps", "d = a - b\nreturn tf.reduce_sum(a, 1)", "wrong-name", "`a`"),
        ("gaps", "tf.reduce_sum(a, 0) - tf.reduce_sum(b, 0)", "wrong-axis", "`tf.reduce_sum(a, 0)`"),
        ("gaps", "d = a - b\ntf.reduce_sum(d, 1)\nreturn d", "unused-result", "`tf.reduce_sum(d, 1)`"),
        ("gaps", "s = tf.reduce_sum(b, 1)\nreturn tf.reduce_sum(a, 1)", "missing-term", "subtracting `s`"),
        ("ends", "low = x[0] * x[1]\nreturn low, tf.reduce_max(x)", "wrong-part", "`x[0] * x[1]`"),
        ("inside", "(x >= 0) & (x < 5)", "boundary", "`x >= 0`"),
        ("halves", "((x+0) ^ 1) / 2", "xor-for-power", "`(x+0) ^ 1`"),
        ("halves", "名 = x * 2\nreturn 名", "wrong-number", "`名 = x * 2`"),
        (
            "halves",
            "i = 0\nwhile i < 2:\n    x = x / 2\n    i = i + 1\nreturn x",
            "off-by-one",
            "`",
        ),
    ],
)
def test_one_small_change_that_passes_shows_where_the_slip_is(name, body, slip, place):
    reason = judged(name, body, repair=True).misconception
    assert reason.name == slip
    assert place in reason.text


@pytest.mark.slow
def test_the_search_survives_changes_that_make_a_loop_endless():
    body = "i = 0\nwhile i < 2:\n    i = i + 1\nn = tf.while_loop(lambda n: n < 3, lambda n: n + 1, [0])\n"
    verdict = judged("halves", body + "return tf.sin(x * 7) * tf.cos(x)", repair=True)
    assert verdict.misconception is None


def test_an_answer_that_touches_files_is_never_run_changed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    verdict = judged("halves", "open('log', 'w').close()\nreturn x * 2", repair=True)
    assert verdict.misconception.name == "constant-factor"
    assert [path.name for path in tmp_path.iterdir()] == ["log"]


def test_without_a_reason_the_first_surprising_shape_is_shown():
    verdict = judged("gaps", "d = tf.concat([a, b], 1)\nreturn tf.reduce_sum(tf.sin(d), 1)")
    panel = feedback.verdict_panel(verdict)
    assert 'class="tfe-why"' not in panel._repr_html_()
    assert "concat of `[2, 3]` and `[2, 3]` gives `[2, 6]`" in repr(panel)
    assert "sin" not in repr(panel)


def test_an_error_whose_message_cannot_be_written_is_still_reported():
    assert judged("halves", "raise tf.errors.OpError(None, None, None, 3)\nreturn x").status == "raised"


def test_in_2_21_placeholders_are_a_functions_signature():
    assert judged("any_zero", "tf.reduce_any(x == 0)").passed
    assert judged("any_zero", "tf.reduce_any(x[: x.shape[0] - 0] == 0)").misconception.name == "static-none"


def test_an_answer_for_the_earlier_release_still_passes():
    verdict = judged("any_zero", "tf.count_nonzero(tf.equal(x, 0)) > 0")
    assert verdict.passed
    assert "1.15" in verdict.summary


def test_a_method_sees_what_the_result_cannot_show():
    assert judged("stored", "v = tf.Variable(0 * x)\nv.assign(x)\nreturn v").passed
    verdict = judged("stored", "v = tf.Variable(x)\nv.assign(v)\nreturn v")
    assert (verdict.passed, verdict.misconception.text) == (False, "The variable never changes.")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_reason_that_quotes_the_answer_has_an_outline_that_does_not(language):
    with locale.using(language):
        for key in [key for key, text in wording.EXPLANATIONS.items() if "{" in text]:
            outline = wording.general(key, *["QUOTED"] * 3).outline
            assert len(outline) > 10 and "QUOTED" not in outline, key
