"""A tape's gradient: its value, and when it is `None` or an error."""

from random import Random

from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, lines, numbers
from tflite_edu.practice.judging import truth_of
from tflite_edu.widgets import parts
from tflite_edu.widgets.grids import grid
from tflite_edu.widgets.markup import Content

Term = tuple[str, str]  # An expression of `x`, and the rule for its gradient.

_SOURCES = {
    "variable": ("x = tf.Variable({})", "", ""),
    "watched": (
        "x = tf.constant({})",
        "    tape.watch(x)",
        N_("The tape watches this constant because it was told to."),
    ),
    "constant": (
        "x = tf.constant({})",
        "",
        N_("A tape does not watch a constant by itself. With no `tape.watch(x)`, the gradient is `None`."),
    ),
    "frozen": (
        "x = tf.Variable({}, trainable=False)",
        "",
        N_("A tape watches only trainable variables by itself, so the gradient is `None`."),
    ),
}
_ASKED_TWICE = N_(
    "A tape gives one gradient and then forgets. Only one with `persistent=True` can be asked again."
)


def write(rng: Random, level: int) -> Draft:
    is_vector = level == 3 or (level == 2 and rng.random() < 0.5)
    value = numbers(rng, [rng.choice([2, 2, 3])] if is_vector else [], [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0])
    source = rng.choices(list(_SOURCES), [14, 3, 2, 1 if level > 1 else 0])[0]
    making, watching, about_source = _SOURCES[source]
    terms = rng.sample(_smooth_terms(rng), 2 if level > 1 or rng.random() < 0.6 else 1)
    if level > 1:
        terms[0] = rng.choice(_special_terms(rng) + (_vector_terms(rng, len(value)) if level == 3 else []))
        rng.shuffle(terms)
    if is_vector:
        terms = [(each if _is_scalar(each) else f"tf.reduce_sum({each})", rule) for each, rule in terms]
    asks_twice = rng.random() < 0.15
    persistent = "persistent=True" if asks_twice and rng.random() < 0.4 else ""

    def program(target: str, twice: bool) -> str:
        return lines(
            making.format(value),
            f"with tf.GradientTape({persistent}) as tape:",
            watching,
            f"    y = {target}",
            "first = tape.gradient(y, x)" if twice else "",
            "result = tape.gradient(y, x)",
        )

    def work(run: Execution) -> Content:
        headings = [tr("Line", context="drill"), tr("What happens")]
        if run.error:
            return working.steps(headings, ["`first = …`", tr("Works.")], ["`result = …`", tr(_ASKED_TWICE)])
        if source in ("constant", "frozen"):
            return working.steps(headings, [f"`{making.format(value)}`", tr(about_source)])
        slopes = [Execution(program(term, False)).result for term, _ in terms]
        rows = [
            [f"`{term}`", f"`{truth_of('value', each)}`", rule] for (term, rule), each in zip(terms, slopes)
        ]
        adding = tr("The gradients of the terms add up, and one that is `None` adds nothing.")
        tensors = parts.side_by_side(
            grid("x", run.array("x"), tone="first"), grid("result", run.array(), tone="result")
        )
        said = working.notes(
            adding if len(terms) > 1 else None, tr(about_source), tr(_ASKED_TWICE) if asks_twice else None
        )
        return (
            working.steps([tr("Term", context="drill"), tr("Its gradient"), tr("Why")], *rows),
            said,
            tensors,
        )

    target = " + ".join(term for term, _ in terms)
    if len(target) > 44:
        target = f"({terms[0][0]}\n         + {terms[1][0]})"
    return Draft(program(target, asks_twice), "value", work)


def _is_scalar(term: str) -> bool:
    return term.startswith(("tf.reduce_", "x["))


def _smooth_terms(rng: Random) -> list[Term]:
    a, b = rng.sample(range(2, 7), 2)
    return [
        (f"{a} * x", tr("The slope of `{} * x` is {}.", a, a)),
        ("x * x", tr("Both factors are `x`, so the slope is `2 * x`.")),
        (f"{b} * x ** 2", tr("The slope is `{} * x`.", 2 * b)),
        ("x ** 3", tr("The slope is `3 * x ** 2`.")),
        (f"(x - {a}) ** 2", tr("The slope is `2 * (x - {})`.", a)),
    ]


def _special_terms(rng: Random) -> list[Term]:
    a = rng.randint(2, 6)
    return [
        (f"{a} * tf.nn.relu(x)", tr("The slope is {} where `x` is above 0, and 0 elsewhere.", a)),
        ("tf.abs(x)", tr("The slope is 1 where `x` is above 0, and −1 where it is below.")),
        (
            "x * tf.stop_gradient(x)",
            tr("The stopped factor counts as a constant, so the slope is its value."),
        ),
        ("tf.stop_gradient(x * x)", tr("No gradient passes through `stop_gradient`.")),
        ("tf.square(x.numpy())", tr("The tape cannot follow a value through NumPy.")),
        ("tf.floor(x)", tr("`floor` has no gradient.")),
        (
            f"{a} * tf.minimum(x, 1.5)",
            tr("The slope is {} where `x` is the smaller one, and 0 elsewhere.", a),
        ),
    ]


def _vector_terms(rng: Random, length: int) -> list[Term]:
    a, rows = rng.randint(2, 4), rng.randint(2, 5)
    return [
        (
            f"tf.reduce_mean({a * length} * x)",
            tr("A mean shares the slope of {} among {} elements.", a * length, length),
        ),
        (f"tf.reduce_max({a} * x)", tr("Only the largest element reaches the result.")),
        ("x[0] * x[1]", tr("The slope of each factor is the other one. An element that is not used gets 0.")),
        (
            f"x + tf.ones([{rows}, {length}])",
            tr("Broadcasting uses each element {} times, and they add up.", rows),
        ),
        (f"x[-1] * {a}", tr("Only the last element is used.")),
    ]


SKILL = Skill("gradients", N_("Gradients"), N_("Work out a tape's gradient. It may be `None`."), write)
