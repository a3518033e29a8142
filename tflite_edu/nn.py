"""`tf.nn`: the pieces of a neural network."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.array.sorting import top_k
from tflite_edu.ops.linalg.norms import l2_normalize
from tflite_edu.ops.math.elementary import tanh
from tflite_edu.ops.math.statistics import zero_fraction
from tflite_edu.ops.nn.activations import (
    elu, gelu, leaky_relu, log_softmax, relu, relu6, selu, sigmoid, silu, softmax, softplus, softsign,
    silu as swish,
)
from tflite_edu.ops.nn.convolutions import conv1d, conv2d
from tflite_edu.ops.nn.layers import batch_normalization, bias_add, dropout, embedding_lookup, moments
from tflite_edu.ops.nn.losses import (
    in_top_k, l2_loss, sigmoid_cross_entropy_with_logits, softmax_cross_entropy_with_logits,
    sparse_softmax_cross_entropy_with_logits, weighted_cross_entropy_with_logits,
)
from tflite_edu.ops.nn.pooling import avg_pool, avg_pool1d, avg_pool2d, max_pool, max_pool1d, max_pool2d

__all__ = [
    "avg_pool", "avg_pool1d", "avg_pool2d", "batch_normalization", "bias_add", "conv1d", "conv2d", "dropout",
    "elu", "embedding_lookup", "gelu", "in_top_k", "l2_loss", "l2_normalize", "leaky_relu", "log_softmax",
    "max_pool", "max_pool1d", "max_pool2d", "moments", "relu", "relu6", "selu", "sigmoid",
    "sigmoid_cross_entropy_with_logits", "silu", "softmax", "softmax_cross_entropy_with_logits", "softplus",
    "softsign", "sparse_softmax_cross_entropy_with_logits", "swish", "tanh", "top_k",
    "weighted_cross_entropy_with_logits", "zero_fraction",
]

__getattr__ = _explain_missing(__name__)
