"""The reasons that any exercise can give, by name. Class reports count them by their outlines.

After a slash, a key names another wording of the same reason.
"""

from tflite_edu.grading.verdict import Misconception
from tflite_edu.locale import N_, tr

EXPLANATIONS = {
    # From the results.
    "wrong-axis": (
        N_(
            "It looks as if an op works along the wrong axis. In a matrix, `axis=0` runs down each "
            "column and `axis=1` along each row; a reduction with no `axis` uses every element."
        )
    ),
    "missing-keepdims": (
        N_(
            "It looks as if an axis of size 1 has gone. A reduction drops its axis unless you pass "
            "`keepdims=True`, and an index such as `[0]` drops one too."
        )
    ),
    "extra-axis": N_("The values are right, but there is an extra axis of size 1. `tf.squeeze` removes one."),
    "transposed": N_("The values are right, but rows and columns have changed places."),
    "reshaped": N_("The values are right, and in the right order. Only their shape is wrong."),
    "reversed": N_("The values are right, but they run backwards along axis {}."),
    "reordered": N_("You have the right values, but they are in the wrong places."),
    "too-short": N_("The values that you have are right, but along axis {} the last ones are missing."),
    "too-short/start": N_(
        "The values that you have are right, but along axis {} the first ones are missing."
    ),
    "too-long": N_("The right values are all there, but along axis {} there are extra ones at the end."),
    "too-long/start": N_(
        "The right values are all there, but along axis {} there are extra ones at the start."
    ),
    "swapped-results": N_("You return the right results, but in the wrong order."),
    "repeated-items": N_("The right items are all there, but some of them appear more than once."),
    "missing-items": N_("Every item that you return is right, but some are missing."),
    "extra-items": N_("The right items are all there, but so are others that do not belong."),
    "sign": N_("Every value has the opposite sign. Is a subtraction reversed, or a minus missing?"),
    "lost-sign": N_("The sizes of the values are right, but the negative ones have become positive."),
    "inverted": N_("Every answer is the opposite of the right one. Is a comparison reversed?"),
    "complement": N_("Every value is 1 minus the right one. Do you count the opposite case?"),
    "reciprocal": N_("Every value is 1 divided by the right one. Are the two sides of a division swapped?"),
    "squared": N_("Every value is the square of the right one. Is a square root missing?"),
    "square-root": N_(
        "Every value is the square root of the right one. Is a square missing, or a root extra?"
    ),
    "logarithm": N_("Every value is the logarithm of the right one. Is an `exp` missing?"),
    "exponential": N_("Every value is `exp` of the right one. Is a logarithm missing?"),
    "constant-factor": N_("Every value is {} times the right one, so a constant factor is wrong or missing."),
    "constant-offset": N_("Every value is too large by {}, so a constant term is wrong or missing."),
    "constant-offset/small": N_("Every value is too small by {}, so a constant term is wrong or missing."),
    "size-factor": (
        N_(
            "Every value is the right one multiplied by {}. A sum and a mean differ in this way, and "
            "so do means over different counts."
        )
    ),
    "size-factor/divided": N_(
        "Every value is the right one divided by {}. A sum and a mean differ in this way, and so do "
        "means over different counts."
    ),
    "extra-reduction": N_("Your result is the {} of the right values. They should not be reduced so far."),
    "missing-reduction": N_("The right result is the {} of your values, so one reduction is missing."),
    "wrong-dtype": N_("The values are right, and only the dtype is wrong. {}"),
    "rounded": N_("Your values are the right ones with their fractions removed. {}"),
    "unrounded": N_("Your values still have fractions. Without them, they would be right."),
    "integer-division": N_(
        "The fractions have been rounded away: `//` gives whole numbers, and `/` does not."
    ),
    "not-finite": N_("Some of your values are `nan` or infinite. The first such value comes from `{}`."),
    "some-inputs": N_("Your result is wrong only where {}. What does your code do with such a value?"),
    "one-position": N_("Only position {} of axis {} is wrong. Look at how your code treats that position."),
    "one-position/last": N_(
        "Only position -1, the last, of axis {} is wrong. Look at how your code treats that position."
    ),
    "first-position-only": (
        N_(
            "The first position of axis {} is right, and all later ones are wrong. Is something that "
            "should change from one to the next left as it was, or changed wrongly?"
        )
    ),
    "unchanged": (
        N_(
            "Where it is wrong, your result is the input `{}`, unchanged. An op makes a new tensor, "
            "and that is the one to return."
        )
    ),
    "nearly": (
        N_(
            "Your values are close to the right ones, but not close enough. A small number may have "
            "been added, or digits lost: float32 keeps only about seven."
        )
    ),
    "static-shape": (
        N_(
            "The values are right. Only the static shape differs: that is what is known before the "
            "graph runs."
        )
    ),
    "inside-a-list": N_("The right result is item `[{}]` of what you return. Return only that."),
    "extra-text": N_("Each of your items is the right one with `{}` added."),
    "batch-axis": (
        N_(
            "The first axis of `{}` counts the examples, and the result should keep it. Yours does "
            "not, so an op may be working on that axis in place of a later one."
        )
    ),
    "accidental-broadcast": (
        N_(
            "One op met the shapes `{}` and `{}` and broadcast both, to `{}`. That pairs every element "
            "with every other. If you did not mean that, give the two the same shape first."
        )
    ),
    "fixed-batch-size": (
        N_(
            "This works only when the first axis of `{}` has size {}. Take sizes from the input: "
            "`tf.shape` knows them at run time, and `-1` stands for one size in a reshape."
        )
    ),
    "op-for-tensor": N_("That is an op, which is a node of the graph. Its tensors are in its `outputs`."),
    "unused-input": N_("Your function never uses `{}`, but the right result depends on it."),
    "numpy-for-tensors": (
        N_(
            "This computes with NumPy or plain Python in place of TensorFlow's ops. Those need the "
            "values at once, so they cannot be part of a graph, and gradients do not pass through them."
        )
    ),
    # From the path of a gradient.
    "integer-source": N_(
        "The gradient is `None`, because the source in `{}` is not a float. Only floats have gradients."
    ),
    "target-and-source-swapped": (
        N_(
            "The gradient is `None`, because the arguments in `{}` are in the wrong order. The target, "
            "which is the result, comes first."
        )
    ),
    "no-path": (
        N_(
            "The gradient is `None`, because in `{}` no chain of ops leads from the source to the "
            "target. NumPy, a Python number, `assign` and a new variable all break such a chain, and a "
            "name may now stand for another tensor."
        )
    ),
    "symbolic-number": (
        N_(
            "In `{}`, Python needs a number at once, but this tensor has a value only when the graph "
            "runs. Use ops on the whole tensor, with no Python loop."
        )
    ),
    "not-watched": (
        N_(
            "The gradient is `None`, because the tape in `{}` never watched that source. By itself, a "
            "tape watches only trainable variables, and this source is not one. Call `tape.watch` on "
            "it before it is used. If it should be a variable, see whether an `=` has replaced that "
            "variable by a tensor."
        )
    ),
    "not-recorded": (
        N_(
            "The gradient is `None`, because the tape did not record `{}`. It records only what runs "
            "inside its `with` block, after the source is watched."
        )
    ),
    "integer-on-the-path": N_(
        "The gradient is `None`, because `{}` makes integers or booleans, and no gradient passes "
        "through those."
    ),
    "no-gradient-on-the-path": N_("The gradient is `None`, because an op in `{}` lets no gradient through."),
    # From an error.
    "static-none": (
        N_(
            "A size that is unknown while the graph is built is `None` in the static shape, and "
            "nothing can be computed from it. `tf.shape` gives a tensor that holds the real sizes at "
            "run time."
        )
    ),
    "python-logic": (
        N_(
            "`{}` needs one `True` or `False`, because it uses Python's `and`, `or` or `not`, or a "
            "chain of comparisons. For tensors, write `&`, `|` and `~`, with brackets around each "
            "comparison."
        )
    ),
    "missing-brackets": (
        N_(
            "In `{}`, Python computes `&` and `|` before the comparisons. Put brackets around each "
            "comparison."
        )
    ),
    "explained-error": "{}",
    "forbidden-op": N_("It is in `{}`. The exercise is to get the same result from other ops."),
    "wrong-method": "{}",
    "unaccepted": "{}",
    "unknown-argument": N_("`{}` has no argument named `{}`. `help` lists those that a function has."),
    "unpacking": N_("In `{}`, the value has more items than there are names to take them."),
    "unpacking/fewer": N_("In `{}`, the value has fewer items than there are names to take them."),
    "no-such-tensor": N_("No tensor has that name. It is an op's name, a colon, and a number from 0 up."),
    "undefined-name": N_("`{}` is not defined there. Check its spelling, and that it is set or imported."),
}
# For the reasons whose words come from elsewhere, or end in words that do.
_OUTLINES = {
    "explained-error": N_("The code raises an error, whose message gives the cause."),
    "wrong-method": N_("The result is not reached in the way that the prompt asks."),
    "unaccepted": N_("The result does not meet a condition of the exercise."),
    "wrong-dtype": N_("The values are right, and only the dtype is wrong."),
    "rounded": N_("Your values are the right ones with their fractions removed."),
}


def general(key: str, *details: object, guess: bool = False, final: bool = False) -> Misconception:
    explanation = tr(EXPLANATIONS[key], *details).rstrip()  # The last detail may be empty.
    outline = tr(_OUTLINES.get(key, EXPLANATIONS[key]), *["…"] * len(details)) if details else ""
    return Misconception(key.partition("/")[0], explanation, bool(details), guess, final, outline)
