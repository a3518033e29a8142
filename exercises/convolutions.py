"""Convolutions"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Rebuild, Repair, Write, mistake, question
from tflite_edu.locale import tr


def whole_numbers(rng, *shape):
    return rng.integers(-4, 5, shape).astype(np.float32)


def windows(images, size):
    """Of shape [batch, rows, columns, channels, height, width]."""
    return np.lib.stride_tricks.sliding_window_view(images, size, axis=(1, 2))


class ResultShapes(Predict):
    """Shapes of results

    Give the shape of each result, with all its axes, or `"error"`.
    """

    hints = [
        "Images are `[batch, height, width, channels]`, and filters are `[height, width, channels, count]`.",
        'With `"VALID"`, count the windows that fit. With `"SAME"`, divide by the stride and round up.',
    ]

    @question("shape", mistakes={(2, 4, 6, 3): "The result has one channel for each filter."})
    def valid():
        """Three rows fit into 6 in 4 ways, and three columns fit into 8 in 6 ways. There are 5 filters."""
        images, filters = tf.ones([2, 6, 8, 3]), tf.ones([3, 3, 3, 5])
        return tf.nn.conv2d(images, filters, strides=1, padding="VALID")

    @question("shape", mistakes={(1, 9, 6, 4): '`"SAME"` keeps the size only if the stride is 1.'})
    def same():
        """9 / 2 is rounded up to 5, and 6 / 2 is 3."""
        images, filters = tf.ones([1, 9, 6, 1]), tf.ones([5, 5, 1, 4])
        return tf.nn.conv2d(images, filters, strides=2, padding="SAME")

    @question("shape", mistakes={(1, 6, 6, 8): "Compare the channels of the images and of the filters."})
    def colour_filters():
        """The filters are for images with 3 channels, but these images have 2."""
        images, filters = tf.ones([1, 8, 8, 2]), tf.ones([3, 3, 3, 8])
        return tf.nn.conv2d(images, filters, strides=1, padding="VALID")

    @question("shape", mistakes={(3, 4, 2, 6): "A window that started at the last row would not fit."})
    def pooled():
        """Three windows fit into 7 rows, and the last row is ignored. Pooling keeps the channels."""
        return tf.nn.max_pool2d(tf.ones([3, 7, 4, 6]), ksize=2, strides=2, padding="VALID")


class FilterImage(Write):
    """One image, one filter

    `image` and `weights` are float32 matrices. Return the feature map of the filter `weights`, with a
    stride of 1 and no padding. It must be a matrix too, even if it has only one row.
    """

    hints = [
        "`tf.nn.conv2d` needs four axes on both sides, and the new axes are not in the same places.",
        "The image becomes `[1, height, width, 1]`, and the filter becomes `[height, width, 1, 1]`.",
        "Remove the first and the last axis of the result with `[0, :, :, 0]`.",
    ]

    def inputs(rng):
        for size, window in [((3, 3), (2, 2)), ((4, 6), (3, 2)), ((3, 5), (3, 3))]:
            yield {"image": whole_numbers(rng, *size), "weights": whole_numbers(rng, *window)}

    def starter(image, weights):
        return ...

    def solution(image, weights):
        images = image[tf.newaxis, :, :, tf.newaxis]
        filters = weights[:, :, tf.newaxis, tf.newaxis]
        return tf.nn.conv2d(images, filters, strides=1, padding="VALID")[0, :, :, 0]

    @mistake("A result with one row has lost that axis too. `tf.squeeze` removes every axis of size 1.")
    def squeezes_all(image, weights):
        return tf.squeeze(tf.nn.conv2d(image[None, :, :, None], weights[:, :, None, None], 1, "VALID"))

    @mistake('The image was padded with zeros. For no padding, use `"VALID"`.')
    def pads(image, weights):
        return tf.nn.conv2d(image[None, :, :, None], weights[:, :, None, None], 1, "SAME")[0, :, :, 0]


class CountWeights(Write):
    """Count the weights

    A network gets images with `channels` channels, and has several `Conv2D` layers, one after another.
    `counts` is a list of each layer's number of filters. Every filter is `size` × `size`. Return the total
    number of weights, including the biases, as a Python int.
    """

    hints = [
        "One filter has `size * size` weights for each channel of its input, and one bias.",
        "The second layer's input has one channel for each filter of the first layer.",
    ]

    def inputs(rng):
        for layers, size in [(1, 3), (2, 3), (3, 5), (2, 1)]:
            counts = [int(count) for count in rng.choice(np.arange(4, 12), layers, replace=False)]
            yield {"channels": int(rng.integers(1, 4)), "counts": counts, "size": size}

    def starter(channels, counts, size):
        return ...

    def solution(channels, counts, size):
        total = 0
        for count in counts:
            total += (size * size * channels + 1) * count
            channels = count
        return total

    @mistake("The biases are missing. Each filter has one.")
    def no_biases(channels, counts, size):
        return sum(size * size * a * b for a, b in zip([channels, *counts], counts))

    @mistake(
        "Only the first layer gets the image's channels. Each later one gets the feature maps before it."
    )
    def same_channels(channels, counts, size):
        return sum((size * size * channels + 1) * count for count in counts)

    @mistake("This counts one bias for each layer. Each filter has its own.")
    def one_bias(channels, counts, size):
        return sum(size * size * a * b + 1 for a, b in zip([channels, *counts], counts))


class ApplyFilters(Repair):
    """The filters are mixed

    `images` has shape `[batch, height, width, 1]`. `filters` has shape `[count, rows, columns]`, so
    `filters[0]` is the first filter. Channel `k` of the result should be the feature map of `filters[k]`,
    with a stride of 1 and no padding. The shape of the result is right, but its values are wrong.
    """

    difficulty = "medium"
    hints = [
        "Look at `moved[:, :, 0, 0]`. Is it the same as `filters[0]`?",
        "`tf.reshape` cannot move an axis. Use `tf.transpose` with `perm`, and then add the channel axis.",
    ]

    def inputs(rng):
        for size, shape in [((1, 3, 3), (2, 2, 2)), ((2, 4, 5), (4, 2, 3))]:
            yield {"images": whole_numbers(rng, *size, 1), "filters": whole_numbers(rng, *shape)}

    def starter(images, filters):
        count, rows, columns = filters.shape
        moved = tf.reshape(filters, [rows, columns, 1, count])
        return tf.nn.conv2d(images, moved, strides=1, padding="VALID")

    def solution(images, filters):
        moved = tf.transpose(filters, [1, 2, 0])[:, :, tf.newaxis, :]
        return tf.nn.conv2d(images, moved, strides=1, padding="VALID")

    @mistake("Each filter's rows and columns are exchanged. Without `perm`, a transpose reverses all axes.")
    def reverses_the_axes(images, filters):
        return tf.nn.conv2d(images, tf.transpose(filters)[:, :, None, :], 1, "VALID")


class LearnFilter(Repair):
    """The filter does not learn

    Somebody applied one 2 × 2 filter to `images`, with a stride of 1 and no padding, and did nothing else.
    The results are in `maps`. The function should find that filter by training, on the mean squared error
    (`"mse"`). It returns the filter as a NumPy array of shape `[2, 2]`. `use_bias=False` makes a layer
    with no bias.

    But the filter stays at 0. Repair the function, so that each weight is within 0.1 of the true one.
    """

    difficulty = "medium"
    hints = [
        "Look at the values in `maps`. Can this layer give all of them?",
        "relu gives no negative results, and its gradient is 0 where its input is 0 or less.",
    ]

    def inputs(rng):
        images = rng.choice([-1, 1], (4, 6, 6, 1)).astype(np.float32)
        true = rng.permutation(np.float32([-3, -1.5, 2, 2.5])).reshape(2, 2)
        yield {"images": images, "maps": (windows(images, (2, 2)) * true).sum((4, 5))}

    def accept(result, images, maps):
        true = np.linalg.lstsq(windows(images, (2, 2)).reshape(-1, 4), maps.ravel())[0]
        if np.all(np.abs(np.ravel(result) - true) <= 0.1):
            return None
        if not np.any(result):
            return tr("The filter is still 0. Can the layer give the negative values that are in `maps`?")
        return tr(
            "A weight is more than 0.1 from the true one. The layer must compute only the "
            "convolution, so that it can give the negative values in `maps` too."
        )

    def starter(images, maps):
        options = {"use_bias": False, "kernel_initializer": "zeros"}
        layer = tf.keras.layers.Conv2D(1, 2, activation="relu", **options)
        model = tf.keras.Sequential([layer])
        model.compile(tf.keras.optimizers.SGD(0.3), "mse")  # Gradient descent.
        model.fit(images, maps, epochs=12, verbose=0)
        return layer.get_weights()[0][:, :, 0, 0]

    def solution(images, maps):
        options = {"use_bias": False, "kernel_initializer": "zeros"}
        layer = tf.keras.layers.Conv2D(1, 2, **options)
        model = tf.keras.Sequential([layer])
        model.compile(tf.keras.optimizers.SGD(0.3), "mse")  # Gradient descent.
        model.fit(images, maps, epochs=12, verbose=0)
        return layer.get_weights()[0][:, :, 0, 0]


class PoolByHand(Rebuild):
    """Max pooling by hand

    `images` has shape `[batch, height, width, channels]`, and its height and width are even. Return its max
    pooling, with windows of 2 × 2 and a stride of 2. Use TensorFlow's ops, but no pooling op or layer.
    """

    difficulty = "medium"
    forbid = ["max_pool2d", "max_pool", "MaxPool", "AvgPool"]
    hints = [
        "A reshape can split the height into two axes: which window, and which row of that window.",
        "Reshape to `[batch, height // 2, 2, width // 2, 2, channels]`. Then reduce the two axes of size 2.",
    ]

    def inputs(rng):
        for shape in [(1, 2, 4, 1), (1, 4, 4, 2), (2, 6, 4, 3)]:
            size = np.prod(shape)
            yield {"images": (rng.permutation(size) - size * 2 // 3).reshape(shape).astype(np.float32)}

    def starter(images):
        return ...

    def solution(images):
        batch, height, width, channels = images.shape
        split = tf.reshape(images, [batch, height // 2, 2, width // 2, 2, channels])
        return tf.reduce_max(split, axis=[2, 4])

    @mistake("Each group is four pixels in reading order, not a square. Split the height and the width.")
    def four_in_a_row(images):
        batch, height, width, channels = images.shape
        return tf.reduce_max(tf.reshape(images, [batch, height // 2, width // 2, 4, channels]), axis=3)

    @mistake("This keeps the first pixel of each window. Max pooling keeps the largest of the four.")
    def first_pixel(images):
        return images[:, ::2, ::2]

    @mistake("These four pixels are half an image apart. In the reshape, each 2 comes after its half size.")
    def halves(images):
        batch, height, width, channels = images.shape
        return tf.reduce_max(tf.reshape(images, [batch, 2, height // 2, 2, width // 2, channels]), [1, 3])


class ConvolveByHand(Rebuild):
    """A whole convolution by hand

    `images` has shape `[batch, height, width, channels]`, and `filters` has shape
    `[rows, columns, channels, count]`. Return what `tf.nn.conv2d` gives with a stride of 1 and `"VALID"`.
    Use TensorFlow's ops, but no convolution op or layer. Python loops are allowed.
    """

    difficulty = "hard"
    forbid = ["conv2d", "conv1d", "convolution", "depthwise_conv2d", "Conv2D", "DepthwiseConv2dNative"]
    hints = [
        "Loop over the positions in the filter. `filters[i, j]` is a matrix of shape `[channels, count]`.",
        "That matrix meets the pixels `images[:, i : i + new_height, j : j + new_width]`.",
        "Take the matrix product of each such slice and its matrix, and add up the products.",
    ]

    def inputs(rng):
        for size, shape in [((1, 3, 3), (2, 2, 1, 1)), ((1, 3, 3), (2, 2, 2, 2)), ((2, 4, 6), (3, 2, 3, 4))]:
            yield {"images": whole_numbers(rng, *size, shape[2]), "filters": whole_numbers(rng, *shape)}

    def starter(images, filters):
        return ...

    def solution(images, filters):
        rows, columns = filters.shape[:2]
        new_height, new_width = images.shape[1] - rows + 1, images.shape[2] - columns + 1
        total = 0.0
        for i in range(rows):
            for j in range(columns):
                total += images[:, i : i + new_height, j : j + new_width] @ filters[i, j]
        return total

    @mistake("The filter is reversed here, as in some mathematics books. TensorFlow does not reverse it.")
    def reversed_filter(images, filters):
        rows, columns = filters.shape[:2]
        height, width = images.shape[1] - rows + 1, images.shape[2] - columns + 1
        places = [(i, j) for i in range(rows) for j in range(columns)]
        return sum(images[:, i : i + height, j : j + width] @ filters[-1 - i, -1 - j] for i, j in places)
