"""The dtype that a value gets, that an op returns, and that two operands must share."""

from random import Random

from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, lines, numbers
from tflite_edu.widgets.markup import Content

Step = tuple[str, str]  # An expression, and the rule that decides its dtype.

_SAME = "Two tensors must have the same dtype. Neither is converted for you."
_PYTHON = "A Python number takes the tensor's dtype, but a Python float cannot become an integer."
_DIVISION = "`/` gives floats: `float64` for `int32` and `int64`, `float32` for smaller integers."
_FUNCTIONS = [
    ("{0} / {0}", f"{_DIVISION} Floats keep their dtype."),
    ("{0} / 2", f"{_DIVISION} Floats keep their dtype."),
    ("{0} // 2", "`//` keeps the dtype."),
    ("{0} > 2", "A comparison gives `bool`."),
    ("tf.reduce_mean({0})", "A mean keeps the dtype, even an integer one."),
    ("tf.reduce_sum({0})", "A sum keeps the dtype."),
    ("tf.argmax({0})", "`argmax` gives positions, as `int64`."),
    ("tf.shape({0})", "`tf.shape` gives sizes, as `int32`."),
    ("tf.size({0})", "`tf.size` gives a count, as `int32`."),
    ("tf.sqrt({0})", "`sqrt` keeps the dtype of floats, and refuses integers."),
    ("tf.exp({0})", "`exp` keeps the dtype of floats, and refuses integers."),
    ("tf.zeros_like({0})", "`zeros_like` keeps the dtype."),
    ("tf.zeros(tf.shape({0}))", "`tf.zeros` gives `float32` unless it is told otherwise."),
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
            dtype = f"`{run.names[name].dtype.name}`" if name in run.names else "an error"
            rows.append([f"`{name}`", dtype, rule])
            if name not in run.names:
                break
        return working.steps(["Name", "Dtype", "Why"], *rows)

    return Draft(lines(*(f"{name} = {code}" for name, (code, _) in steps.items())), "dtype", work)


def _tensor(rng: Random) -> Step:
    whole = numbers(rng, [2])
    mixed = [whole[0], whole[1] + 0.5]
    named = rng.choice(["int64", "float64", "float16", "uint8", "int16"])
    return rng.choice(
        [
            (f"tf.constant({whole})", "Python integers become `int32`."),
            (f"tf.constant({[float(each) for each in whole]})", "Python floats become `float32`."),
            (f"tf.constant({mixed})", "One Python float makes the whole list `float32`."),
            (
                f"tf.constant(np.array({mixed}))",
                "An array keeps its dtype, and NumPy's floats are `float64`.",
            ),
            (f"tf.constant({whole}, tf.{named})", "The dtype is given."),
            (f"tf.range({whole[0]}, {whole[0] + 2})", "`tf.range` of Python integers gives `int32`."),
            ("tf.ones([2])", "`tf.ones` gives `float32` unless it is told otherwise."),
            (f"tf.fill([2], {whole[0]})", "`tf.fill` takes the dtype of its value."),
        ]
    )


def _literal(rng: Random) -> Step:
    number = rng.randint(3, 9)
    return rng.choice(
        [
            (f"tf.constant({number}_000_000_000)", "An integer too large for `int32` becomes `int64`."),
            (f"tf.constant([{number} > 5, False])", "Python's `True` and `False` become `bool`."),
            (f'tf.constant("{number}")', "Text becomes `string`, whatever it says."),
            (
                f'tf.constant([{number}, "two"])',
                "All elements share one dtype, so text and numbers do not mix.",
            ),
            (f"tf.constant({number}.5, tf.int32)", "`tf.constant` never drops a fraction. `tf.cast` does."),
            (f"tf.cast({number}.5, tf.int32)", "`tf.cast` gives the dtype that it is asked for."),
        ]
    )


def _function(rng: Random, functions: list[Step]) -> Step:
    template, rule = rng.choice(functions)
    return template.format("a"), rule


def _arithmetic(rng: Random, name: str) -> dict[str, Step]:
    operator, number = rng.choice("+-*"), rng.randint(2, 9)
    chance = rng.random()
    if chance < 0.5:
        return {"result": (f"{name} {operator} {rng.choice([number, number, number + 0.5])}", _PYTHON)}
    if chance < 0.65:
        cast = f"tf.cast(other, {name}.dtype)"
        return {
            "other": _tensor(rng),
            "result": (f"{name} {operator} {cast}", "After the cast, the dtypes agree."),
        }
    if chance < 0.85 and name != "a":
        return {"result": (f"{name} {operator} a", _SAME)}
    return {"other": _tensor(rng), "result": (f"{name} {operator} other", _SAME)}


SKILL = Skill("dtypes", "Dtypes", "Follow the dtype through constants and ops.", write)
