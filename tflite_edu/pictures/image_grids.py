"""Tensors as images."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu.common.words import counted, sentences
from tflite_edu.locale import tr
from tflite_edu.pictures import heat_maps, parts, pixels
from tflite_edu.pictures.output import FinishedPicture, draw
from tflite_edu.pictures.reading import array_of, labels_of
from tflite_edu.widgets.markup import Content, classes, tag

MOST_IMAGES = 64
_MOST_PIXELS, _LONGEST_SIDE = 120_000, 256
_CHANNELS = (1, 3, 4)


def images(batch: Any, labels: Any = None, *, predictions: Any = None, title: str = "") -> None:
    """Draw a grid of images, of shape (count, height, width) or (count, height, width, channels).

    One image alone is drawn too. `labels` puts a number or a word under each. With `predictions` as well,
    those that differ from their labels are marked.
    """
    values = array_of(batch, tr("The batch of images"))
    shape = values.shape
    has_a_label_each = (
        labels is not None and values.ndim == 3 and array_of(labels, "labels").size == len(values)
    )
    if values.ndim == 2 or (_is_one_image(shape) and not has_a_label_each):
        values = values[None]
    if values.ndim == 3:
        values = values[..., None]
    if values.ndim != 4 or values.shape[-1] not in _CHANNELS or not values.size:
        raise ValueError(
            tr(
                "Shape {} is not a batch of images.\n"
                "Give (count, height, width), or (count, height, width, channels) with 1, 3 or 4 "
                "channels.",
                shape,
            )
        )
    if values.dtype.kind not in "biuf":
        raise TypeError(tr("An image must hold real numbers, but its dtype is {}.", values.dtype.name))
    if len(shape) == 2 and labels is not None and array_of(labels, "labels").size == shape[0] > 1:
        raise ValueError(
            tr(
                "Shape {} is one image, but there are {} labels.\n"
                "If each row is an image, use tf.reshape(x, [-1, height, width]) first.",
                shape,
                shape[0],
            )
        )

    count, title = len(values), parts.caller_words(title)
    captions, wrong = _captions(labels, predictions, count)
    html, notes = image_grid(list(values[:MOST_IMAGES]), captions, count, wrong)
    if labels is not None and predictions is not None:
        notes.append(tr("{:,} of {:,} predictions differ from their labels.", len(wrong), count))
    panel = tag("div.pic-panel", parts.title(title), html, parts.notes(notes))
    size = tr("{} of {} × {} pixels.", counted(count, "image"), values.shape[1], values.shape[2])
    named = tr("Labels: {}.", parts.with_semicolons(captions)) if any(captions) else ""
    draw(
        FinishedPicture(panel, sentences(title and tr("{}:", title, context="picture"), size, named, *notes))
    )


def _is_one_image(shape: tuple[int, ...]) -> bool:
    return len(shape) == 3 and shape[2] in _CHANNELS and shape[1] > 4


def _captions(labels: Any, predictions: Any, count: int) -> tuple[list[str], set[int]]:
    """The words under the images that are drawn, and the positions of all wrong predictions."""
    given = {"labels": labels, "predictions": predictions}
    columns = [labels_of(value, name, count) for name, value in given.items() if value is not None]
    if not columns:
        return [""] * min(count, MOST_IMAGES), set()
    true, said = columns[0], columns[-1]
    if (true.dtype.kind == "U") != (said.dtype.kind == "U"):
        raise TypeError(
            tr("One of labels and predictions holds text, and the other numbers.\nGive both in one way.")
        )
    wrong = set(np.flatnonzero(true != said).tolist()) if len(columns) == 2 else set()
    texts = [
        [str(each) if isinstance(each, str) else parts.written(each) for each in column[:MOST_IMAGES]]
        for column in (true, said)
    ]
    captions = [
        tr("✗ {}, not\N{NO-BREAK SPACE}{}", guess, label) if position in wrong else label
        for position, (label, guess) in enumerate(zip(*texts))
    ]
    return captions, wrong


def looks_like_images(values: np.ndarray) -> bool:
    """One image or a batch, with its channels last, and with values that colours could have."""
    if values.ndim not in (3, 4) or min(values.shape[-3:-1]) < 8 or values.dtype.kind not in "iuf":
        return False
    if values.dtype == np.uint8 or values.shape[-1] == 1:
        return values.shape[-1] in _CHANNELS
    if values.shape[-1] != 3:
        return False
    low, high = pixels.finite_range(values[..., :256, :256, :][: 256 if values.ndim == 3 else 8])
    return low >= 0 and high <= 255


def tensor_as_images(values: np.ndarray) -> tuple[Content, list[str]]:
    """The last three axes are height, width and channel. Channels that are not colours are drawn apart."""
    planes = values[..., None] if values.ndim == 2 else values
    is_split = planes.shape[-1] not in _CHANNELS or (planes.shape[-1] == 4 and planes.dtype != np.uint8)
    counts = (*planes.shape[:-3], planes.shape[-1] if is_split else 1)
    pictures, captions = [], []
    for *leading, channel in heat_maps.leading_indices(counts, MOST_IMAGES):
        picture = planes[tuple(leading)]
        pictures.append(picture[..., channel : channel + 1] if is_split else picture)
        index = [*map(str, leading), *([":", ":", str(channel)] if is_split else [])]
        captions.append(f"[{', '.join(index)}]" if index else "")
    return image_grid(pictures, captions, math.prod(counts), set())


def _brightness(values: np.ndarray) -> pixels.ColourScale:
    """The usual range that holds the values, so that a dark image looks dark. The 8 × 8 digits reach 16."""
    low, high = pixels.finite_range(values)
    is_grey, is_whole = values.shape[-1] == 1, values.dtype.kind in "iu"
    tops = (1, 16, 255) if is_grey else (255,) if is_whole else (1, 255)
    # Resizing can leave a value a little above 1.
    top = next((each for each in tops if low >= 0 and high <= each * 1.001), None)
    if top and 1.001 < high < top / 2 and high % 1:  # A filter's results have no usual range.
        top = None
    return pixels.ColourScale(0, top, pixels.GREY) if top else pixels.ColourScale(low, high, pixels.GREY)


def image_grid(
    pictures: Sequence[np.ndarray], captions: Sequence[str], total: int, wrong: set[int]
) -> tuple[Content, list[str]]:
    """Images of one shape, (height, width, channels), on one scale of brightness. Also returns notes."""
    height, width, channels = pictures[0].shape
    step = max(
        heat_maps.steps_for(height, width, min(_LONGEST_SIDE, math.isqrt(_MOST_PIXELS // len(pictures))))
    )
    notes = heat_maps.thinning_note((step, step))
    if total > len(pictures):
        notes.append(tr("Only the first {} of {:,} images are drawn.", len(pictures), total))
    steps = step, step
    if len(pictures) * pictures[0].size > heat_maps.MOST_SCANNED:
        pictures, steps = [picture[::step, ::step] for picture in pictures], (1, 1)
    stacked = np.stack(pictures)
    scale = _brightness(stacked)

    side = 200 if len(pictures) == 1 else 96 if len(pictures) <= 6 or max(height, width) > 32 else 56
    across, down = (max(8, side * size / max(height, width)) for size in (width, height))
    tiles = []
    for position, (picture, caption) in enumerate(zip(pictures, captions)):
        levels = (scale.fractions(picture[:: steps[0], :: steps[1]]) * 255).round().astype(np.uint8)
        colours = np.full((*levels.shape[:2], 4), 255, np.uint8)
        colours[..., : max(3, channels)] = levels
        signs = pixels.mark_special(colours, picture, steps)
        content = pixels.image(colours, tr("Image {}, of {} by {} pixels", position, height, width)), signs
        area = tag("div.pic-area", content, style=f"width:{across:.0f}px;aspect-ratio:{across / down:.4g}")
        tile = classes("div.pic-tile", **{"pic-wrong": position in wrong})
        tiles.append(tag(tile, area, parts.shortened(caption, 48), style=f"width:{max(across, 56):.0f}px"))

    key: list[Content] = [scale.bar()] if channels == 1 else []
    if channels > 1:
        notes.append(
            tr("Each channel is drawn from {} to {}.", parts.written(scale.low), parts.written(scale.high))
        )
    return (tag("div.pic-group", tiles), parts.legend(key + pixels.special_legend(stacked))), notes
