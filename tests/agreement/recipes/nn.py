"""The pieces of a neural network, and its losses."""

from tests.agreement.drawer import COMMON, FLOATS, recipe


def _floats(d, shape, **options):
    return d.array(shape, d.dtype(FLOATS), **options)


@recipe("nn.softmax nn.log_softmax compat.v1.nn.softmax compat.v1.nn.log_softmax")
def softmax(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {d.pick('axis', 'dim') if 'v1' in f else 'axis'}={d.axis(shape)})"


@recipe("nn.bias_add")
def bias_add(d, f):
    shape, dtype = d.shape(2), d.dtype(COMMON)
    return f"{f}({d.array(shape, dtype)}, {d.array(shape[-1:], dtype)})"


@recipe("nn.dropout compat.v1.nn.dropout")
def dropout(d, f):
    shape = d.shape()
    share = f"{d.pick('rate', 'keep_prob') if 'v1' in f else 'rate'}={d.pick(0.25, 0.5)}"
    noise = d.pick(None, None, [d.pick(size, 1) for size in shape] or None)
    return f"{f}({_floats(d, shape)}, {share}, noise_shape={noise}, seed={d.int(0, 2**31)})"


@recipe("nn.embedding_lookup compat.v1.nn.embedding_lookup")
def embedding_lookup(d, f):
    rows = d.scaled(3)
    table = _floats(d, [rows, d.length(1, 3)])
    return f"{f}({table}, {d.indices(d.shape(0, 2), rows)}, max_norm={d.pick(None, 1.5)})"


@recipe("nn.in_top_k compat.v1.nn.in_top_k")
def in_top_k(d, f):
    rows = d.size()
    predictions, targets = d.array([rows, 4], "float32"), d.indices([rows], 4)
    return f"{f}({predictions}, {targets}, 2)" if "v1" in f else f"{f}({targets}, {predictions}, 2)"


@recipe("nn.l2_loss")
def l2_loss(d, f):
    return f"{f}({d.array(d.shape(), edges=d.flag())})"


@recipe(
    *(
        f"{v1}nn.{how}_cross_entropy_with_logits"
        for v1 in ("", "compat.v1.")
        for how in ("sigmoid", "weighted")
    )
)
def sigmoid_loss(d, f):
    shape, weight = d.shape(), ", pos_weight=2.0" if "weighted" in f else ""
    return f"{f}(labels={_floats(d, shape, low=0, high=1)}, logits={_floats(d, shape)}{weight})"


@recipe(
    "nn.softmax_cross_entropy_with_logits compat.v1.nn.softmax_cross_entropy_with_logits",
    "compat.v1.nn.softmax_cross_entropy_with_logits_v2",
)
def softmax_loss(d, f):
    shape = [*d.shape(0, 2), d.length(1, 3)]
    return f"{f}(labels=tf.nn.softmax({_floats(d, shape)}), logits={_floats(d, shape)})"


@recipe("nn.sparse_softmax_cross_entropy_with_logits compat.v1.nn.sparse_softmax_cross_entropy_with_logits")
def sparse_softmax_loss(d, f):
    shape, classes = d.shape(0, 2), d.scaled(3)
    return f"{f}(labels={d.indices(shape, classes)}, logits={_floats(d, [*shape, classes])})"


def _weights(d, shape):
    """One weight, or one for each loss. Some are 0, since those do not count in the mean."""
    each = d.rng.choice([0.0, 0.5, 2.0], shape)
    return d.pick(1.0, 0.5, each.tolist() if each.size else 1.0)


@recipe("compat.v1.losses.mean_squared_error")
def mean_squared_error(d, f):
    shape = d.shape(1, 3)
    return f"{f}({_floats(d, shape)}, {_floats(d, shape)}, {_weights(d, shape)})"


@recipe("compat.v1.losses.sigmoid_cross_entropy")
def mean_sigmoid_loss(d, f):
    shape = d.shape(1, 3)
    labels = _floats(d, shape, low=0, high=1)
    return f"{f}({labels}, {_floats(d, shape)}, {_weights(d, shape)}, {d.pick(0, 0.25)})"


@recipe("compat.v1.losses.softmax_cross_entropy")
def mean_softmax_loss(d, f):
    rows = d.size()
    labels = f"tf.one_hot({d.indices([rows], 3)}, 3)"
    return f"{f}({labels}, {_floats(d, [rows, 3])}, {_weights(d, [rows])}, {d.pick(0, 0.25)})"


@recipe("compat.v1.losses.sparse_softmax_cross_entropy")
def mean_sparse_softmax_loss(d, f):
    rows = d.size()
    return f"{f}({d.indices([rows], 3)}, {_floats(d, [rows, 3])}, {_weights(d, [rows])})"


@recipe("nn.gelu")
def gelu(d, f):
    return f"{f}({_floats(d, d.shape())}, {d.flag()})"


@recipe("nn.silu compat.v1.nn.swish")
def silu(d, f):
    return f"{f}({_floats(d, d.shape())}{'' if 'v1' in f else d.pick('', ', 0.5')})"


@recipe("nn.batch_normalization")
def batch_normalization(d, f):
    shape = d.shape(1)
    x, mean, variance = _floats(d, shape), _floats(d, shape[-1:]), _floats(d, shape[-1:], low=0.1)
    offset, scale = (_floats(d, shape[-1:]) if d.flag() else None for _ in range(2))
    return f"{f}({x}, {mean}, {variance}, {offset}, {scale}, 0.001)"
