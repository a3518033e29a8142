"""How to draw a call of each op, one file a family. A recipe's key is the op's name after `tf.`."""

from tests.agreement.drawer import RECIPES
from tests.agreement.recipes import (  # noqa: F401
    creation,
    elementwise,
    images,
    indexing,
    linalg,
    matrix_functions,
    nn,
    numerics,
    operators,
    randomness,
    reductions,
    reshaping,
    segments,
    sequences,
)

__all__ = ["RECIPES"]
