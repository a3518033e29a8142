"""`tf.keras.layers` as 1.x had it: the parts of a model."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.models.layer import Layer
    from tflite_edu.models.layer_graph import Input, InputLayer
    from tflite_edu.models.layers.convolutional import (
        AveragePooling1D, AveragePooling2D, AveragePooling1D as AvgPool1D, AveragePooling2D as AvgPool2D,
        Conv1D, Conv2D, Conv1D as Convolution1D, Conv2D as Convolution2D, GlobalAveragePooling1D,
        GlobalAveragePooling2D, GlobalAveragePooling1D as GlobalAvgPool1D,
        GlobalAveragePooling2D as GlobalAvgPool2D, GlobalMaxPooling1D as GlobalMaxPool1D,
        GlobalMaxPooling2D as GlobalMaxPool2D, GlobalMaxPooling1D, GlobalMaxPooling2D,
        MaxPooling1D as MaxPool1D, MaxPooling2D as MaxPool2D, MaxPooling1D, MaxPooling2D,
    )
    from tflite_edu.models.layers.core import (
        Activation, Dense, Dropout, Embedding, Flatten, Lambda, LeakyReLU, ReLU, Reshape, Softmax,
    )
    from tflite_edu.models.layers.merging import Add, Concatenate, Multiply, add, concatenate
    from tflite_edu.models.layers.normalizing import (
        BatchNormalization, LayerNormalization, Normalization, Rescaling,
    )

__all__ = [
    "Activation", "Add", "AveragePooling1D", "AveragePooling2D", "AvgPool1D", "AvgPool2D",
    "BatchNormalization", "Concatenate", "Conv1D", "Conv2D", "Convolution1D", "Convolution2D", "Dense",
    "Dropout", "Embedding", "Flatten", "GlobalAveragePooling1D", "GlobalAveragePooling2D", "GlobalAvgPool1D",
    "GlobalAvgPool2D", "GlobalMaxPool1D", "GlobalMaxPool2D", "GlobalMaxPooling1D", "GlobalMaxPooling2D",
    "Input", "InputLayer", "Lambda", "Layer", "LayerNormalization", "LeakyReLU", "MaxPool1D", "MaxPool2D",
    "MaxPooling1D", "MaxPooling2D", "Multiply", "Normalization", "ReLU", "Rescaling", "Reshape", "Softmax",
    "add", "concatenate",
]

__getattr__ = _explain_missing(__name__, {
    "Activation": "models.layers.core.Activation", "Add": "models.layers.merging.Add",
    "AveragePooling1D": "models.layers.convolutional.AveragePooling1D",
    "AveragePooling2D": "models.layers.convolutional.AveragePooling2D",
    "AvgPool1D": "models.layers.convolutional.AveragePooling1D",
    "AvgPool2D": "models.layers.convolutional.AveragePooling2D",
    "BatchNormalization": "models.layers.normalizing.BatchNormalization",
    "Concatenate": "models.layers.merging.Concatenate", "Conv1D": "models.layers.convolutional.Conv1D",
    "Conv2D": "models.layers.convolutional.Conv2D", "Convolution1D": "models.layers.convolutional.Conv1D",
    "Convolution2D": "models.layers.convolutional.Conv2D", "Dense": "models.layers.core.Dense",
    "Dropout": "models.layers.core.Dropout", "Embedding": "models.layers.core.Embedding",
    "Flatten": "models.layers.core.Flatten",
    "GlobalAveragePooling1D": "models.layers.convolutional.GlobalAveragePooling1D",
    "GlobalAveragePooling2D": "models.layers.convolutional.GlobalAveragePooling2D",
    "GlobalAvgPool1D": "models.layers.convolutional.GlobalAveragePooling1D",
    "GlobalAvgPool2D": "models.layers.convolutional.GlobalAveragePooling2D",
    "GlobalMaxPool1D": "models.layers.convolutional.GlobalMaxPooling1D",
    "GlobalMaxPool2D": "models.layers.convolutional.GlobalMaxPooling2D",
    "GlobalMaxPooling1D": "models.layers.convolutional.GlobalMaxPooling1D",
    "GlobalMaxPooling2D": "models.layers.convolutional.GlobalMaxPooling2D",
    "Input": "models.layer_graph.Input", "InputLayer": "models.layer_graph.InputLayer",
    "Lambda": "models.layers.core.Lambda", "Layer": "models.layer.Layer",
    "LayerNormalization": "models.layers.normalizing.LayerNormalization",
    "LeakyReLU": "models.layers.core.LeakyReLU", "MaxPool1D": "models.layers.convolutional.MaxPooling1D",
    "MaxPool2D": "models.layers.convolutional.MaxPooling2D",
    "MaxPooling1D": "models.layers.convolutional.MaxPooling1D",
    "MaxPooling2D": "models.layers.convolutional.MaxPooling2D", "Multiply": "models.layers.merging.Multiply",
    "Normalization": "models.layers.normalizing.Normalization", "ReLU": "models.layers.core.ReLU",
    "Rescaling": "models.layers.normalizing.Rescaling", "Reshape": "models.layers.core.Reshape",
    "Softmax": "models.layers.core.Softmax", "add": "models.layers.merging.add",
    "concatenate": "models.layers.merging.concatenate",
})

__dir__ = __all__.copy
