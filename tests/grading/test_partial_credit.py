import pytest

from tests.classroom.conftest import ESSAYS
from tflite_edu.grading import catalog, chapters, runner, selfcheck, verify
from tflite_edu.grading.format import ExerciseError
from tflite_edu.grading.judge import Judge


def changed(tmp_path, old, new):
    with open(ESSAYS, encoding="utf-8") as file:
        text = file.read()
    assert old in text
    (tmp_path / "essays.py").write_text(text.replace(old, new), "utf-8")
    return catalog.load_set(str(tmp_path / "essays.py")).exercises


@pytest.mark.parametrize(
    ("result", "share"),
    [
        ("tf.reduce_sum(x, -1)", 1),
        ("tf.reduce_sum(x)", 0.25),
        ("tf.reduce_sum(x, 1)", 0.75),  # It raises on a vector.
        ("tf.reduce_sum(x, -1)[..., None]", 0.5),  # The named mistake, in other words.
        ("tf.einsum('ij->i', x)", 0),  # Right for matrices, by a forbidden op.
        ("tf.reduce_max(x, -1)", 0),
        ("...", 0),
    ],
)
def test_a_wrong_answer_earns_what_its_author_offers(result, share):
    judge = Judge(catalog.load_set(ESSAYS).exercises[0])
    verdict = judge.verdict(runner.run_text(judge.task, f"def total(x):\n    return {result}"))
    assert (selfcheck.share(verdict), verdict.passed) == (share, share == 1)


def test_a_starter_that_would_earn_a_group_is_unsound(tmp_path):
    total, _ = changed(tmp_path, "return ...", "return tf.reduce_sum(x)")
    assert "the starter earns partial credit" in verify.problems(total)[0]


def test_a_case_needs_a_known_group(tmp_path):
    total, _ = changed(tmp_path, 'yield "vectors"', 'yield "vector"')
    assert "cases for each name in groups" in verify.problems(total)[0]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("credit=0.5", "credit=2", "a share of the points"),
        ('"vectors": 1,', '"vectors": -1,', "a weight of 0 or more"),
        ('(3, "Adds an axis with `[:, None]`")', "3", "a rubric of points and words"),
        ("    rubric =", "    points = 7\n    rubric =", "adds up to only 6"),
    ],
)
def test_an_authors_slips_are_named(tmp_path, old, new, problem):
    with pytest.raises(ExerciseError, match=problem):
        changed(tmp_path, old, new)


def test_a_rubric_follows_the_points_that_are_assigned(tmp_path):
    _, why = changed(tmp_path, "Words and parts", "Other")
    why.points = 3
    assert [points for points, _ in why.scaled_rubric.values()] == [1.5, 1.5, -0.5]


def test_a_written_question_cannot_stand_in_a_chapter():
    with pytest.raises(ExerciseError, match="hand it out with `assign`"):
        chapters.expand(f"<!-- exercises: {ESSAYS} -->")
