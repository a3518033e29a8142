"""Shape rules for the functions that are not one op, and so have no single rule to quote."""

_SAME = "The result has the shape of the input."
_BROADCAST = "The inputs are lined up from the right; on each axis the sizes must be equal, or one must be 1."
_REDUCED = "The reduced axes vanish, or with `keepdims` stay with size 1."
_ASKED_FOR = "The result has the shape that is asked for."
_SEGMENTS = "The leading axes, which the ids cover, become one of size `num_segments`. The others stay."
_MEAN_LOSS = "The result is a scalar."
_PER_ELEMENT = "The labels and the logits have one shape, and so has the result."

SHAPE_RULES = {
    "adjoint": "The last two sizes change places.",
    "cholesky_solve": "An (..., n, n) factor and (..., n, k) right-hand sides give (..., n, k).",
    "clip_by_global_norm": "Each tensor keeps its shape. The joint length is a scalar.",
    "clip_by_norm": _SAME,
    "clip_by_value": "The result has the shape of `t`. The bounds may stretch to fit it.",
    "constant": "The shape of the value, or `shape` if that is given.",
    "count_nonzero": _REDUCED,
    "divide": _BROADCAST,
    "dropout": _SAME,
    "eigvalsh": "(..., n, n) gives (..., n).",
    "embedding_lookup": "The shape of `ids`, then that of one row of `params`.",
    "eye": "`batch_shape`, then `num_rows` and `num_columns`.",
    "from_dense": "The `dense_shape` is the shape of the input.",
    "global_norm": "The result is a scalar.",
    "in_top_k": "(n,) targets and (n, classes) predictions give (n,).",
    "l2_normalize": _SAME,
    "lbeta": "The last axis vanishes.",
    "leaky_relu": _SAME,
    "linspace": "The shape of `start`, with a new axis of size `num`.",
    "logical_xor": _BROADCAST,
    "lstsq": "An (..., m, n) matrix and (..., m, k) right-hand sides give (..., n, k).",
    "mean_squared_error": "The inputs broadcast, and the last axis vanishes.",
    "meshgrid": 'Each result has one axis for each input. With `indexing="xy"` the first two change places.',
    "moments": f"Two results of one shape. {_REDUCED}",
    "norm": _REDUCED,
    "normal": _ASKED_FOR,
    "ones": _ASKED_FOR,
    "placeholder": "The static shape is the one given. `None` leaves a size, or the whole shape, open.",
    "reduce_logsumexp": _REDUCED,
    "reduce_std": _REDUCED,
    "reduce_variance": _REDUCED,
    "repeat": "The size along `axis` becomes the total of the repeats. No axis gives a vector.",
    "selu": _SAME,
    "sequence_mask": "The shape of `lengths`, with a last axis of size `maxlen`.",
    "sigmoid_cross_entropy": _MEAN_LOSS,
    "sigmoid_cross_entropy_with_logits": _PER_ELEMENT,
    "softmax_cross_entropy": _MEAN_LOSS,
    "sort": _SAME,
    "sparse_softmax_cross_entropy": _MEAN_LOSS,
    "sparse_softmax_cross_entropy_with_logits": "The shape of the logits, without the axis of the classes.",
    "to_float": _SAME,
    "trace": "The last two axes vanish.",
    "truediv": _BROADCAST,
    "truncated_normal": _ASKED_FOR,
    "uniform": _ASKED_FOR,
    "unsorted_segment_mean": _SEGMENTS,
    "unsorted_segment_sqrt_n": _SEGMENTS,
    "weighted_cross_entropy_with_logits": _PER_ELEMENT,
    "where": "The three inputs broadcast. A condition alone gives a row for each true element, and a column "
    "for each axis.",
    "zeros": _ASKED_FOR,
}
