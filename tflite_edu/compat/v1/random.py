"""`tf.random` as 1.x had it: random tensors."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.random.distributions import (
    categorical, multinomial, normal, set_seed as set_random_seed, shuffle, truncated_normal, uniform,
)
from tflite_edu.ops.random.stateless import (
    Algorithm, fold_in, split, stateless_categorical, stateless_multinomial, stateless_normal,
    stateless_truncated_normal, stateless_uniform,
)

if _typing.TYPE_CHECKING:
    from tflite_edu.library.generators import (
        Generator, create_rng_state, get_global_generator, set_global_generator,
    )

__all__ = [
    "Algorithm", "Generator", "categorical", "create_rng_state", "fold_in", "get_global_generator",
    "multinomial", "normal", "set_global_generator", "set_random_seed", "shuffle", "split",
    "stateless_categorical", "stateless_multinomial", "stateless_normal", "stateless_truncated_normal",
    "stateless_uniform", "truncated_normal", "uniform",
]

__getattr__ = _explain_missing(__name__, {
    "Generator": "library.generators.Generator", "create_rng_state": "library.generators.create_rng_state",
    "get_global_generator": "library.generators.get_global_generator",
    "set_global_generator": "library.generators.set_global_generator",
})

__dir__ = __all__.copy
