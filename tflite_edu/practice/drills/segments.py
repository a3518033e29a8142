"""Group elements by their ids, sorted or not."""

from random import Random

import numpy as np

from tflite_edu.locale import N_, tr
from tflite_edu.practice.drills import working
from tflite_edu.practice.drills.drafts import Draft, Execution, Skill, constant, lines, numbers
from tflite_edu.widgets.grids import grid
from tflite_edu.widgets.markup import Content


def write(rng: Random, level: int) -> Draft:
    count = rng.randint(4, 6)
    is_unsorted = level > 1 and rng.random() < 0.55
    ids = sorted([0, 1, *rng.choices(range(3), k=count - 2)])
    if level > 1 and rng.random() < 0.5:
        skipped = rng.randint(0, 1)
        ids = [each + (each >= skipped) for each in ids]
    segments = max(ids) + 1 + (rng.choice([0, 0, 0, 1, 1, -1]) if is_unsorted else 0)
    if is_unsorted or rng.random() < 0.15:
        rng.shuffle(ids)
    if level == 3 and rng.random() < (0.6 if is_unsorted else 0.1):
        ids[rng.randrange(count)] = -1
    if rng.random() < 0.05:
        ids.pop()

    # An unsorted maximum fills an empty segment with a number that nobody should have to type.
    can_compare = not is_unsorted or set(ids) >= set(range(segments))
    ways = ["sum", "sum", "max", "min"] if can_compare else ["sum", "sum"]
    how = rng.choice([*ways, "prod"] if level == 3 else ways)
    call = (
        "tf.math.unsorted_segment_{}(data, ids, " + f"{segments})"
        if is_unsorted
        else "tf.math.segment_{}(data, ids)"
    )
    asks_shape = rng.random() < 0.25
    if asks_shape:
        data = f"data = tf.ones({[count, *rng.sample(range(2, 5), rng.randint(1, 2 if level == 3 else 1))]})"
    else:
        data = constant("data", numbers(rng, [count]))
    code = lines(data, f"ids = {ids}", f"result = {call.format(how)}")

    def work(run: Execution) -> Content:
        picture = (
            working.shapes_in(run, "data")
            if asks_shape
            else working.combined(run, "data", how, call.format("sum"))
        )
        said = (
            _refusal(ids, count, segments if is_unsorted else None)
            if run.error
            else _notes(run, ids, is_unsorted)
        )
        return grid("ids", np.array(ids), tone="second"), picture, working.notes(*said)

    return Draft(code, "shape" if asks_shape else "value", work)


def _refusal(ids: list[int], count: int, segments: int | None) -> list[str]:
    if len(ids) != count:
        return [
            tr(
                "There must be one id for each place on axis 0 of `data`. It has {}, for {} ids.",
                count,
                len(ids),
            )
        ]
    if segments is not None:
        return [tr("With `num_segments` {}, the largest id allowed is {}.", segments, segments - 1)]
    return [
        tr("A `segment_` op needs ids of 0 or more that never go down. An `unsorted_segment_` op does not.")
    ]


def _notes(run: Execution, ids: list[int], is_unsorted: bool) -> list[str]:
    length = run.shape()[0]
    if is_unsorted:
        said = [
            tr("What has id `i` goes to place `i` of the result, whose length is `num_segments`: {}.", length)
        ]
    else:
        said = [
            tr(
                "What has id `i` goes to place `i` of the result, whose length is the largest id plus one: "
                "{}.",
                length,
            )
        ]
    if empty := sorted(set(range(length)) - set(ids)):
        filler = run.array()[empty[0]].flat[0]
        said.append(tr("Nothing has id {}, so this op puts {:g} there.", empty[0], filler))
    if min(ids) < 0:
        said.append(tr("An unsorted op drops what has a negative id."))
    return said


SKILL = Skill("segments", N_("Segments"), N_("Combine the elements that share an id."), write)
