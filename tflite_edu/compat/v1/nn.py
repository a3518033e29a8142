"""`tf.nn` as 1.x had it: the pieces of a neural network."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.array.sorting import top_k_v1 as top_k
from tflite_edu.ops.linalg.norms import l2_normalize
from tflite_edu.ops.math.elementary import tanh
from tflite_edu.ops.math.statistics import zero_fraction
from tflite_edu.ops.nn.activations import (
    elu, leaky_relu, log_softmax_v1 as log_softmax, relu, relu6, selu, sigmoid, softmax_v1 as softmax,
    softplus, softsign, silu_v1 as swish,
)
from tflite_edu.ops.nn.convolutions import conv1d_v1 as conv1d, conv2d_v1 as conv2d
from tflite_edu.ops.nn.layers import (
    batch_normalization, bias_add, dropout_v1 as dropout, embedding_lookup_v1 as embedding_lookup,
    moments_v1 as moments,
)
from tflite_edu.ops.nn.losses import (
    in_top_k_v1 as in_top_k, l2_loss,
    sigmoid_cross_entropy_with_logits_v1 as sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits_v1 as softmax_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits_v2,
    sparse_softmax_cross_entropy_with_logits_v1 as sparse_softmax_cross_entropy_with_logits,
    weighted_cross_entropy_with_logits_v1 as weighted_cross_entropy_with_logits,
)
from tflite_edu.ops.nn.pooling import (
    avg_pool_v1 as avg_pool, avg_pool1d, avg_pool_v1 as avg_pool2d, avg_pool as avg_pool_v2,
    max_pool_v1 as max_pool, max_pool1d, max_pool2d, max_pool as max_pool_v2,
)

__all__ = [
    "avg_pool", "avg_pool1d", "avg_pool2d", "avg_pool_v2", "batch_normalization", "bias_add", "conv1d",
    "conv2d", "dropout", "elu", "embedding_lookup", "in_top_k", "l2_loss", "l2_normalize", "leaky_relu",
    "log_softmax", "max_pool", "max_pool1d", "max_pool2d", "max_pool_v2", "moments", "relu", "relu6", "selu",
    "sigmoid", "sigmoid_cross_entropy_with_logits", "softmax", "softmax_cross_entropy_with_logits",
    "softmax_cross_entropy_with_logits_v2", "softplus", "softsign",
    "sparse_softmax_cross_entropy_with_logits", "swish", "tanh", "top_k",
    "weighted_cross_entropy_with_logits", "zero_fraction",
]

__getattr__ = _explain_missing(__name__)
