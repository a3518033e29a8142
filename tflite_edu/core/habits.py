"""NumPy's and PyTorch's spellings, and TensorFlow's in their place. A test tries each on the real one."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from tflite_edu.locale import N_, tr

Wrapped = TypeVar("Wrapped", bound=Callable[..., Any])


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {name: ours for names, ours in rows.items() for name in names.split()}


FUNCTIONS = _table(
    {
        "array asarray tensor as_tensor from_numpy": "tf.constant",
        "sum": "tf.reduce_sum",
        "mean average": "tf.reduce_mean",
        "prod": "tf.reduce_prod",
        "max amax": N_("tf.reduce_max for the largest element, or tf.maximum to compare two tensors"),
        "min amin": N_("tf.reduce_min for the smallest element, or tf.minimum to compare two tensors"),
        "any": "tf.reduce_any",
        "all": "tf.reduce_all",
        "std": "tf.math.reduce_std",
        "var": "tf.math.reduce_variance",
        "logsumexp": "tf.reduce_logsumexp",
        "dot inner": N_("tf.tensordot(a, b, axes=1), or tf.matmul for matrices"),
        "outer": "tf.tensordot(a, b, axes=0)",
        "mm bmm": "tf.matmul",
        "inverse": "tf.linalg.inv",
        "diagonal": "tf.linalg.diag_part",
        "tril triu": "tf.linalg.band_part",
        "arange": "tf.range",
        "full": "tf.fill",
        "full_like": "tf.fill(tf.shape(tensor), value)",
        "empty": "tf.zeros",
        "rand": "tf.random.uniform",
        "randn": "tf.random.normal",
        "randint": "tf.random.uniform(shape, low, high, tf.int32)",
        "manual_seed": "tf.random.set_seed",
        "concatenate cat hstack vstack": "tf.concat",
        "unsqueeze": "tf.expand_dims",
        "permute swapaxes moveaxis": "tf.transpose",
        "flatten ravel": "tf.reshape(tensor, [-1])",
        "flip": "tf.reverse",
        "take index_select": "tf.gather",
        "nonzero argwhere": "tf.where",
        "topk": "tf.math.top_k",
        "repeat_interleave": "tf.repeat",
        "numel": "tf.size",
        "clip clamp": "tf.clip_by_value",
        "power": "tf.pow",
        "absolute": "tf.abs",
        "arctan2": "tf.atan2",
        "arctan": "tf.atan",
        "isnan": "tf.math.is_nan",
        "isinf": "tf.math.is_inf",
        "isfinite": "tf.math.is_finite",
        "float": "tf.float32",
        "int": "tf.int32",
        "long": "tf.int64",
        "no_grad": N_("tf.stop_gradient. Outside a tf.GradientTape, nothing is recorded anyway"),
    }
)

ATTRIBUTES = _table(
    {
        "T t transpose permute": "tf.transpose(tensor)",
        "astype to type": "tf.cast(tensor, dtype)",
        "float": "tf.cast(tensor, tf.float32)",
        "int long": "tf.cast(tensor, tf.int64)",
        "reshape view": "tf.reshape(tensor, shape)",
        "flatten ravel": "tf.reshape(tensor, [-1])",
        "size": N_("tf.size(tensor) for the number of elements, or tensor.shape"),
        "numel": "tf.size(tensor)",
        "dim": "len(tensor.shape)",
        "unsqueeze": "tf.expand_dims(tensor, axis)",
        "item": "tensor.numpy().item()",
        "tolist": "tensor.numpy().tolist()",
        "clone copy": "tf.identity(tensor)",
        "detach": "tf.stop_gradient(tensor)",
        "backward grad requires_grad requires_grad_": N_(
            "tape.gradient(target, source), with a tf.GradientTape"
        ),
        "clip clamp": "tf.clip_by_value(tensor, low, high)",
        "dot": "tf.tensordot(tensor, other, axes=1)",
        "std": "tf.math.reduce_std(tensor)",
        "var": "tf.math.reduce_variance(tensor)",
        "log": "tf.math.log(tensor)",
        "real": "tf.math.real(tensor)",
        "imag": "tf.math.imag(tensor)",
        "conj": "tf.math.conj(tensor)",
    }
)
ATTRIBUTES |= {
    name: f"tf.reduce_{name}(tensor)" for name in ("sum", "mean", "prod", "max", "min", "any", "all")
}
ATTRIBUTES |= {
    name: f"tf.{name}(tensor)"
    for name in ("abs", "argmax", "argmin", "argsort", "cumsum", "exp", "round", "sort", "sqrt", "squeeze")
}

KEYWORDS = _table(
    {
        "dim dims axes": "axis",
        "keepdim keep_dims": "keepdims",
        "min a_min": "clip_value_min",
        "max a_max": "clip_value_max",
        "descending": "direction",
    }
)


def spelling(ours: str) -> str:
    return tr("That is NumPy's or PyTorch's spelling. In TensorFlow, use {}.", tr(ours))


def add_keyword_advice(error: TypeError, function: Callable[..., Any], keywords: dict[str, Any]) -> None:
    """If Python refused the call itself because of such a keyword, add what it is called here."""
    if error.__traceback__ is None or error.__traceback__.tb_next is not None:
        return
    known = inspect.signature(function).parameters
    pairs = [(name, KEYWORDS[name]) for name in keywords if name not in known and KEYWORDS.get(name) in known]
    if pairs:
        advice = tr(", and ").join(tr("`{}=` in place of `{}=`", ours, theirs) for theirs, ours in pairs)
        error.args = (f"{error}\n" + tr("Write {}.", advice),)


def with_keyword_advice(function: Wrapped) -> Wrapped:
    """Only a function that has one of those arguments pays for a wrapper."""
    code = getattr(function, "__code__", None)
    if code is None or set(code.co_varnames[: code.co_argcount]).isdisjoint(KEYWORDS.values()):
        return function

    @wraps(function)
    def advised(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except TypeError as error:
            add_keyword_advice(error, function, kwargs)
            raise

    return named_as(function, advised)


def named_as(function: Wrapped, wrapper: Any) -> Wrapped:
    """Make a wrapper's frames carry the function's name, for tracebacks and call sites."""
    wrapper.__code__ = wrapper.__code__.replace(co_name=function.__name__)
    return cast(Wrapped, wrapper)
