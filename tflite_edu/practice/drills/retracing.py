"""How often a `tf.function` is traced."""

from random import Random

from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, lines, numbers
from tflite_edu.widgets.markup import Content

_RULE = N_(
    "Python's lines run only while the function is traced. A tensor causes a new trace if its "
    "shape or dtype is new, whatever its values. A Python value causes one if the value is new."
)
_SIGNATURE = N_(
    "With an `input_signature` there is one trace, which every tensor that fits shares. `None` "
    "fits any size. A tensor of another rank or dtype is refused."
)
_ARRAYS = N_("A NumPy array counts as a tensor, and NumPy's floats are `float64`.")
_LISTS = N_("A Python list is not a tensor: each number in it counts by its value.")


def write(rng: Random, level: int) -> Draft:
    has_signature = rng.random() < 0.12 * (level + 1)
    if has_signature:
        arguments = _for_a_signature(rng, level)
        decorator = "spec = tf.TensorSpec([None], tf.float32)\n@tf.function(input_signature=[spec])"
    else:
        arguments, decorator = _arguments(rng, level), "@tf.function"
    head = lines("traces = []", decorator, "def f(x):", "    traces.append(1)", "    return x") + "\n"
    calls = [f"f({each})" for each in arguments]

    def work(run: Execution) -> Content:
        again, rows = Execution(head), []
        for call in calls:
            before = len(again.names["traces"])
            try:
                again.evaluate(call)
            except TypeError:
                rows.append([f"`{call}`", tr("**refused**")])
                break
            is_traced = len(again.names["traces"]) > before
            rows.append([f"`{call}`", tr("**traced**") if is_traced else tr("reused", context="drill")])
        return working.steps([tr("Call", context="drill"), tr("What happens")], *rows), working.notes(
            tr(_SIGNATURE if has_signature else _RULE),
            tr(_ARRAYS) if any(each.startswith("np.") for each in arguments) else None,
            tr(_LISTS) if any(each.startswith("[") for each in arguments) else None,
        )

    return Draft(lines(head, *calls, "result = len(traces)"), "value", work)


def _floats(rng: Random, *shape: int) -> object:
    return numbers(rng, shape, [float(each) for each in range(1, 10)])


def _arguments(rng: Random, level: int) -> list[str]:
    """Calls come from a few families, so that some of them share a trace."""
    number, length = rng.randint(1, 8), rng.randint(2, 3)
    families = [
        lambda: f"tf.constant({rng.randint(1, 9)})",
        lambda: f"tf.constant({numbers(rng, [length])})",
        lambda: str(rng.choice([number, number + 1])),
        lambda: f"tf.constant({numbers(rng, [rng.randint(1, 3)])})",
        lambda: f"tf.constant({_floats(rng, length)})",
        lambda: f"tf.ones([{length}])",
        lambda: f'"{rng.choice(["train", "test"])}"',
        lambda: f"np.array({_floats(rng, length)})",
        lambda: str([number, rng.choice([number, 9])]),
        lambda: f"tf.zeros([{length}], tf.{rng.choice(['float64', 'int32'])})",
    ]
    chosen = rng.sample(families[: 3 * level + 1], level + 1)
    return [rng.choice(chosen)() for _ in range(level + rng.randint(2, 3))]


def _for_a_signature(rng: Random, level: int) -> list[str]:
    arguments = [
        rng.choice([f"tf.ones([{length}])", f"tf.constant({_floats(rng, length)})"])
        for length in rng.sample(range(1, 5), min(level + 1, 3))
    ]
    if rng.random() < 0.5:
        misfits = [
            f"tf.constant({numbers(rng, [2])})",
            f"tf.ones([{rng.randint(1, 3)}, 2])",
            "tf.constant(1.0)",
        ]
        arguments.insert(rng.randint(1, len(arguments)), rng.choice(misfits))
    return arguments


SKILL = Skill("retracing", N_("Retracing"), N_("Count how often a `tf.function` is traced."), write)
