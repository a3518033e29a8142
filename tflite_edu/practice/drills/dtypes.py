"""The dtype that a value gets, that an op returns, and that two operands must share."""

from random import Random

from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, lines, numbers
from tflite_edu.practice.reading import ERROR
from tflite_edu.widgets.markup import Content

Step = tuple[str, str]  # An expression, and the rule that decides its dtype.

_SAME = N_("Two tensors must have the same dtype. Neither is converted for you.")
_PYTHON = N_("A Python number takes the tensor's dtype, but a Python float cannot become an integer.")
_DIVISION = N_(
    "`/` gives floats: `float64` for `int32` and `int64`, `float32` for smaller integers. Floats keep "
    "their dtype."
)
_FUNCTIONS = [
    ("{0} / {0}", _DIVISION),
    ("{0} / 2", _DIVISION),
    ("{0} // 2", N_("`//` keeps the dtype.")),
    ("{0} > 2", N_("A comparison gives `bool`.")),
    ("tf.reduce_mean({0})", N_("A mean keeps the dtype, even an integer one.")),
    ("tf.reduce_sum({0})", N_("A sum keeps the dtype.")),
    ("tf.argmax({0})", N_("`argmax` gives positions, as `int64`.")),
    ("tf.shape({0})", N_("`tf.shape` gives sizes, as `int32`.")),
    ("tf.size({0})", N_("`tf.size` gives a count, as `int32`.")),
    ("tf.sqrt({0})", N_("`sqrt` keeps the dtype of floats, and refuses integers.")),
    ("tf.exp({0})", N_("`exp` keeps the dtype of floats, and refuses integers.")),
    ("tf.zeros_like({0})", N_("`zeros_like` keeps the dtype.")),
    ("tf.zeros(tf.shape({0}))", N_("`tf.zeros` gives `float32` unless it is told otherwise.")),
]


def write(rng: Random, level: int) -> Draft:
    first = _tensor(rng)
    if level == 1 and rng.random() < 0.45:
        steps = {"result": rng.choice([first, _literal(rng)])}
    elif level == 1 or (level == 2 and rng.random() < 0.25):
        steps = {"a": first, **_arithmetic(rng, "a")}
    elif level == 2:
        steps = {"a": first, "result": _function(rng, _FUNCTIONS)}
    else:
        numeric = [each for each in _FUNCTIONS if ">" not in each[0]]
        steps = {"a": first, "b": _function(rng, numeric), **_arithmetic(rng, "b")}

    def work(run: Execution) -> Content:
        rows = []
        for name, (_, rule) in steps.items():
            dtype = f"`{run.names[name].dtype.name}`" if name in run.names else tr(ERROR)
            rows.append([f"`{name}`", dtype, rule])
            if name not in run.names:
                break
        return working.steps([tr("Name", context="drill"), tr("Dtype"), tr("Why")], *rows)

    return Draft(lines(*(f"{name} = {code}" for name, (code, _) in steps.items())), "dtype", work)


def _tensor(rng: Random) -> Step:
    whole = numbers(rng, [2])
    mixed = [whole[0], whole[1] + 0.5]
    named = rng.choice(["int64", "float64", "float16", "uint8", "int16"])
    return rng.choice(
        [
            (f"tf.constant({whole})", tr("Python integers become `int32`.")),
            (f"tf.constant({[float(each) for each in whole]})", tr("Python floats become `float32`.")),
            (f"tf.constant({mixed})", tr("One Python float makes the whole list `float32`.")),
            (
                f"tf.constant(np.array({mixed}))",
                tr("An array keeps its dtype, and NumPy's floats are `float64`."),
            ),
            (f"tf.constant({whole}, tf.{named})", tr("The dtype is given.")),
            (f"tf.range({whole[0]}, {whole[0] + 2})", tr("`tf.range` of Python integers gives `int32`.")),
            ("tf.ones([2])", tr("`tf.ones` gives `float32` unless it is told otherwise.")),
            (f"tf.fill([2], {whole[0]})", tr("`tf.fill` takes the dtype of its value.")),
        ]
    )


def _literal(rng: Random) -> Step:
    number = rng.randint(3, 9)
    return rng.choice(
        [
            (f"tf.constant({number}_000_000_000)", tr("An integer too large for `int32` becomes `int64`.")),
            (f"tf.constant([{number} > 5, False])", tr("Python's `True` and `False` become `bool`.")),
            (f'tf.constant("{number}")', tr("Text becomes `string`, whatever it says.")),
            (
                f'tf.constant([{number}, "two"])',
                tr("All elements share one dtype, so text and numbers do not mix."),
            ),
            (
                f"tf.constant({number}.5, tf.int32)",
                tr("`tf.constant` never drops a fraction. `tf.cast` does."),
            ),
            (f"tf.cast({number}.5, tf.int32)", tr("`tf.cast` gives the dtype that it is asked for.")),
        ]
    )


def _function(rng: Random, functions: list[Step]) -> Step:
    template, rule = rng.choice(functions)
    return template.format("a"), tr(rule)


def _arithmetic(rng: Random, name: str) -> dict[str, Step]:
    operator, number = rng.choice("+-*"), rng.randint(2, 9)
    chance = rng.random()
    if chance < 0.5:
        return {"result": (f"{name} {operator} {rng.choice([number, number, number + 0.5])}", tr(_PYTHON))}
    if chance < 0.65:
        cast = f"tf.cast(other, {name}.dtype)"
        return {
            "other": _tensor(rng),
            "result": (f"{name} {operator} {cast}", tr("After the cast, the dtypes agree.")),
        }
    if chance < 0.85 and name != "a":
        return {"result": (f"{name} {operator} a", tr(_SAME))}
    return {"other": _tensor(rng), "result": (f"{name} {operator} other", tr(_SAME))}


SKILL = Skill("dtypes", N_("Dtypes"), N_("Follow the dtype through constants and ops."), write)
