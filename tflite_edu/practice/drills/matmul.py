"""The shape of a matrix product, with transposes, batches and `einsum`."""

from random import Random

from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, lines, sizes
from tflite_edu.widgets.explorers import matmul
from tflite_edu.widgets.markup import Content

_EQUATIONS = ("ij,jk->ki", "ij,kj->ik", "ij,j->i", "i,j->ij", "ij,ij->i", "bij,bjk->bik", "bij,jk->bki")
_RULE = N_(
    "The last two axes are the matrices, after any transpose. The columns of the first must equal "
    "the rows of the second, and that size goes. The axes before those are a batch, and they "
    "broadcast."
)


def write(rng: Random, level: int) -> Draft:
    if level == 3 and rng.random() < 0.4:
        return _einsum(rng)
    rows, inner, columns, other = sizes(rng, 4, 7)
    a, b = [rows, inner], [inner, columns]
    if rng.random() < 0.25:
        b = rng.choice([b[::-1], list(a), [inner]])
    elif rng.random() < 0.2:
        a, b = rng.choice([([1, inner], [inner, 1]), ([rows, 1], [1, columns]), (a, [inner, 1])])
    flags = {flag: level > 1 and rng.random() < 0.3 for flag in ("transpose_a", "transpose_b")}
    a, b = (shape[::-1] if on else shape for shape, on in zip((a, b), flags.values()))
    if level > 1 and len(b) > 1 and rng.random() < 0.35 * level:
        batches = [([8], [8]), ([other], []), ([], [other]), ([other], [1])]
        harder = [([other, 1], [8]), ([8], [4]), ([1, 8], [other, 1]), ([other, 8], [8])]
        first, second = rng.choice(batches if level == 2 else harder)
        a, b = first + a, second + b
    options = "".join(f", {flag}=True" for flag, on in flags.items() if on)
    product = f"tf.matmul(a, b{options})" if options or rng.random() < 0.4 else "a @ b"

    def work(run: Execution) -> Content:
        rule = (
            tr(_RULE)
            if len(b) > 1
            else tr("Both sides need at least two axes. `tf.linalg.matvec` takes a vector.")
        )
        return (
            matmul.picture(a, b, None, **flags),
            working.notes(rule if run.error else None),
            working.about_samples(),
        )

    return Draft(_code(a, b, product), "shape", work)


def _einsum(rng: Random) -> Draft:
    equation = rng.choice(_EQUATIONS)
    size = dict(zip("bijk", sizes(rng, 4)))
    a, b = ([size[letter] for letter in term] for term in equation.partition("->")[0].split(","))
    if rng.random() < 0.25:
        b.reverse()

    def work(run: Execution) -> Content:
        rule = tr("A letter stands for one size, wherever it appears.") if run.error else None
        picture = matmul.picture(a, b, equation, transpose_a=False, transpose_b=False)
        return picture, working.notes(rule), working.about_samples()

    return Draft(_code(a, b, f'tf.einsum("{equation}", a, b)'), "shape", work)


def _code(a: list[int], b: list[int], product: str) -> str:
    return lines(f"a = tf.ones({a})", f"b = tf.ones({b})", f"result = {product}")


SKILL = Skill("matmul-shapes", N_("Matmul shapes"), N_("Multiply matrices, and batches of them."), write)
