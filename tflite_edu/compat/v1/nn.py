"""`tf.nn` as 1.x had it: the pieces of a neural network."""

from tflite_edu._names import explain_missing as _explain_missing
from tflite_edu.ops.activations import (
    bias_add,
    elu,
    leaky_relu,
    relu,
    relu6,
    selu,
    sigmoid,
    softplus,
    softsign,
)
from tflite_edu.ops.elementary import tanh
from tflite_edu.ops.losses import l2_loss
from tflite_edu.ops.norms import l2_normalize
from tflite_edu.ops.v1 import (
    dropout,
    embedding_lookup,
    in_top_k,
    log_softmax,
    moments,
    sigmoid_cross_entropy_with_logits,
    softmax,
    softmax_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits_v2,
    sparse_softmax_cross_entropy_with_logits,
    top_k,
    weighted_cross_entropy_with_logits,
)

__all__ = [
    "bias_add", "dropout", "elu", "embedding_lookup", "in_top_k", "l2_loss", "l2_normalize", "leaky_relu",
    "log_softmax", "moments", "relu", "relu6", "selu", "sigmoid", "sigmoid_cross_entropy_with_logits",
    "softmax", "softmax_cross_entropy_with_logits", "softmax_cross_entropy_with_logits_v2", "softplus",
    "softsign", "sparse_softmax_cross_entropy_with_logits", "tanh", "top_k",
    "weighted_cross_entropy_with_logits",
]  # fmt: skip

__getattr__ = _explain_missing(__name__)
