"""How to draw a call with ragged tensors or strings. Each is a function of `tf` and a `Draws`."""

import random

import numpy as np

CHARACTERS = "aab  ,.Z9\té张🦆"
PATTERNS = [
    "a*", r"\w+", "(a|b)(.)", r"\s", "[^a-z]+", r"[[:alpha:]\d]", r"\W", r"\bb", ".$", "^.", "(?i)z", "é?.",
    r"[\S,]", r"\Qa.\E", r"\x{5f20}", "a{2}", "(", r"\p{L}+",
]  # fmt: skip


class Draws(random.Random):
    """Makes the same choices for either library. If `given` holds traced inputs, it hands those out."""

    def __init__(self, tf, seed, given=None):
        super().__init__(seed)
        self.tf, self.given, self.inputs = tf, given, []
        self.ragged_rank = self.choice([1, 1, 2])
        self.rows = self.choice([0, 1, 2, 3, 3, 4])
        self.inner = self.choice([(), (), (), (2,)])
        self.uniform = self.choice([None, None, 2]) if self.ragged_rank == 2 else None
        self.lengths = self._new_lengths()
        self.rank = 1 + self.ragged_rank + len(self.inner)

    def _new_lengths(self):
        nested = [[self.uniform or self.randint(0, 3) for _ in range(self.rows)]]
        while len(nested) < self.ragged_rank:
            nested.append([self.randint(0, 3) for _ in range(sum(nested[-1]))])
        return nested

    def _array(self, shape, dtype):
        draw = {
            "float64": lambda: self.randint(-40, 40) / 8,
            "int32": lambda: self.randint(1, 9),
            "int64": lambda: self.randint(0, 1),
            "bool": lambda: self.random() < 0.6,
            "object": lambda: self.text().encode(),
        }[dtype]
        return np.array([draw() for _ in range(int(np.prod(shape)))], dtype).reshape(shape)

    def _input(self, make):
        self.inputs.append(make() if self.given is None else self.given[len(self.inputs)])
        return self.inputs[-1]

    def text(self, longest=6):
        return "".join(self.choices(CHARACTERS, k=self.randint(0, longest)))

    def plain(self, shape, dtype="float64"):
        array = self._array(shape, dtype)
        return self.tensor(array, self.tf.string if dtype == "object" else None)

    def tensor(self, value, dtype=None):
        return self._input(lambda: self.tf.constant(value, dtype))

    def ragged(self, dtype="float64", new_rows=False, inner=None):
        """All the ragged values of a call have the same rows, unless `new_rows` asks for others."""
        nested = self._new_lengths() if new_rows else self.lengths
        array = self._array((sum(nested[-1]), *(self.inner if inner is None else inner)), dtype)

        def make():
            kind, flat = (
                self.tf.RaggedTensor,
                self.tf.constant(array, "string" if dtype == "object" else None),
            )
            if self.uniform:
                return kind.from_uniform_row_length(kind.from_row_lengths(flat, nested[1]), self.uniform)
            return kind.from_nested_row_lengths(flat, nested)

        return self._input(make)

    def strings(self):
        shape = self.choice([None, None, (), (3,), (2, 2)])
        return self.ragged("object") if shape is None else self.plain(shape, "object")

    def axis(self, added=0):
        return self.randrange(-self.rank - added, self.rank + added)

    def axes(self):
        return self.choice([None, self.axis(), self.axis(), self.sample(range(self.rank), 2)])

    def flag(self):
        return self.random() < 0.5

    def slice(self):
        start, stop = (self.choice([None, None, -4, -2, -1, 0, 1, 2, 4]) for _ in range(2))
        return slice(start, stop, self.choice([None, None, 1, 2, -1, -2]))

    def key(self):
        first = self.choice([self.randint(-2, 2), self.slice(), slice(None)])
        rest = [self.choice([self.slice(), self.slice(), None, 0]) for _ in range(self.randrange(self.rank))]
        return self.choice([(first, *rest), (first, *rest), (..., self.slice()), (None, first)])

    def partner(self):
        """Something that usually broadcasts with the call's ragged value."""
        ones = (1,) * self.ragged_rank
        shape = self.choice([None, None, (), (1,), (self.rows, *ones, *self.inner), (1, *ones, *self.inner)])
        if self.random() < 0.2:
            shape = self.choice([(2, 1, *ones, *self.inner), (2,), (self.rows, 2, *ones[1:], *self.inner)])
        return self.ragged(new_rows=self.random() < 0.1) if shape is None else self.plain(shape)

    def row_numbers(self, shape):
        numbers = [self.randrange(max(self.rows, 1)) for _ in range(int(np.prod(shape)))]
        return self.tensor(np.array(numbers, "int32").reshape(shape))


def _reduction(name, dtype):
    def call(tf, d):
        axes = d.axes()
        # With keepdims and no axis, TensorFlow gives an axis too many for each plain inner one.
        return getattr(tf.math, name)(d.ragged(dtype), axes, d.flag() and not (axes is None and d.inner))

    return call


def _segments(name):
    return lambda tf, d: getattr(tf.math, name)(d.ragged(), d.row_numbers([d.rows]), 4)


def _remade(factory, description):
    def call(tf, d):
        x = d.ragged()
        return getattr(tf.RaggedTensor, factory)(x.values, getattr(x, description)())

    return call


def _ngrams(tf, d):
    padding = d.choice([{}, {"pad_values": "_"}, {"pad_values": ("<", ">"), "padding_width": 1}])
    words = d.ragged("object", inner=())
    return tf.strings.ngrams(words, d.choice([1, 2, 4, [1, 3]]), preserve_short_sequences=d.flag(), **padding)


def _columns(tf, d):
    lengths = [[d.randint(0, 2) for _ in range(2)] for _ in range(2)]
    words, numbers = d.plain([sum(lengths[0])], "object"), d.plain([sum(lengths[1])], "int32")
    return [*map(tf.RaggedTensor.from_row_lengths, [words, numbers], lengths), d.plain([2, 2], "object")]


def _noise(d):
    return d.tensor([d.text(3).encode() + d.randbytes(d.randint(0, 4)) for _ in range(3)])


def _long_texts(d):
    return d.tensor([d.randbytes(d.randint(0, longest)) for longest in (3, 8, 16, 32, 64, 130, 300)])


DIFFERENTIABLE = {
    "getitem": lambda tf, d: d.ragged()[d.key()],
    "add": lambda tf, d: d.ragged() + d.partner(),
    "multiply": lambda tf, d: d.partner() * d.ragged(),
    "maximum": lambda tf, d: tf.maximum(d.ragged(), d.partner()),
    "elementwise": lambda tf, d: tf.clip_by_value(tf.nn.leaky_relu(-tf.exp(d.ragged()) / 2), -1.0, 0.0),
    "where": lambda tf, d: tf.where(d.ragged("bool"), d.ragged(), d.partner()),
    "add_n": lambda tf, d: tf.add_n([d.ragged(), d.ragged()]),
    "map_flat_values": lambda tf, d: tf.ragged.map_flat_values(tf.subtract, d.ragged(), d.ragged()),
    "reduce_sum": _reduction("reduce_sum", "float64"),
    "reduce_max": _reduction("reduce_max", "float64"),
    "reduce_mean": _reduction("reduce_mean", "float64"),
    "unsorted_segment_sum": _segments("unsorted_segment_sum"),
    "cumsum": lambda tf, d: tf.cumsum(d.ragged(), d.axis(), d.flag(), d.flag()),
    "softmax": lambda tf, d: tf.nn.softmax(d.ragged()),
    "concat": lambda tf, d: tf.concat([d.ragged(), d.ragged(new_rows=d.flag())], d.axis()),
    "concat with plain": lambda tf, d: tf.concat(
        [d.plain((d.rows, *[2] * d.ragged_rank, *d.inner)), d.ragged()], d.randint(0, 1)
    ),
    "stack": lambda tf, d: tf.stack([d.ragged(), d.ragged(new_rows=d.flag())], d.axis(1)),
    "ragged.stack": lambda tf, d: tf.ragged.stack([d.plain((n, *d.inner)) for n in (2, d.randint(1, 2))]),
    "tile": lambda tf, d: tf.tile(d.ragged(), [d.randint(1, 2) for _ in range(d.rank)]),
    "reverse": lambda tf, d: tf.reverse(d.ragged(), d.sample(range(d.rank), d.randint(1, 2))),
    "gather": lambda tf, d: tf.gather(d.ragged(), d.row_numbers(d.choice([(), (3,), (2, 2)]))),
    "gather by ragged": lambda tf, d: tf.gather(d.plain([2, 2]), d.ragged("int64"), axis=d.randint(0, 1)),
    "gather in batches": lambda tf, d: tf.gather(d.plain([d.rows, 2]), d.ragged("int64"), batch_dims=1),
    "gather_nd": lambda tf, d: tf.gather_nd(d.ragged(), d.row_numbers(d.choice([(3, 1), (2, 2, 1)]))),
    "embedding_lookup": lambda tf, d: tf.nn.embedding_lookup(d.plain([10, 2]), d.ragged("int32")),
    "boolean_mask": lambda tf, d: tf.ragged.boolean_mask(
        d.ragged(), d.plain([d.rows], "bool") if d.flag() else d.ragged("bool")
    ),
    "to_tensor": lambda tf, d: d.ragged().to_tensor(d.choice([None, -1.0])),
    "merge_dims": lambda tf, d: d.ragged().merge_dims(*sorted(d.choices(range(d.rank), k=2))),
    "expand_dims": lambda tf, d: tf.expand_dims(d.ragged(), d.axis(1)),
}

OTHERS = {
    "repr": lambda tf, d: tf.constant(
        repr(d.ragged(d.choice(["float64", "object"]))) * tf.executing_eagerly()
    ),
    "compare": lambda tf, d: (d.ragged() < d.partner()) ^ ~(d.ragged() == d.ragged()),
    "reduce_prod": _reduction("reduce_prod", "int32"),
    "reduce_min": _reduction("reduce_min", "int32"),
    "reduce_all": _reduction("reduce_all", "bool"),
    "reduce_any": _reduction("reduce_any", "bool"),
    "reduce_std": _reduction("reduce_std", "float64"),
    "unsorted_segment_max": _segments("unsorted_segment_max"),
    "unsorted_segment_mean": _segments("unsorted_segment_mean"),
    "from_value_rowids": _remade("from_value_rowids", "value_rowids"),
    "from_row_starts": _remade("from_row_starts", "row_starts"),
    "from_row_limits": _remade("from_row_limits", "row_limits"),
    "from_tensor": lambda tf, d: tf.RaggedTensor.from_tensor(
        d.plain([3, 2, 2], "int64"),
        **d.choice([{}, {"lengths": [1, -1, 3]}, {"padding": [0, 0]}, {"padding": 0, "ragged_rank": 2}]),
    ),
    "to_tensor with a shape": lambda tf, d: d.ragged().to_tensor(shape=d.choices([None, 1, 3], k=d.rank)),
    "to_sparse": lambda tf, d: d.ragged().to_sparse(),
    "from_sparse": lambda tf, d: tf.RaggedTensor.from_sparse(d.ragged().merge_dims(1, -1).to_sparse()),
    "measures": lambda tf, d: [
        *(measure(d.ragged()) for measure in (tf.size, tf.rank, tf.RaggedTensor.bounding_shape)),
        d.ragged().row_lengths(d.axis()),
    ],
    "shape": lambda tf, d: tf.fill(tf.shape(d.ragged())[: d.randint(1, d.rank)], 7),
    "reshape": lambda tf, d: tf.reshape(d.ragged(), tf.shape(d.ragged())),
    "where alone": lambda tf, d: tf.where(d.ragged("bool")),
    "where of 1.x": lambda tf, d: tf.compat.v1.where(
        d.plain([d.rows], "bool") if d.flag() else d.ragged("bool"), d.ragged(), d.ragged()
    ),
    "squeeze": lambda tf, d: tf.squeeze(tf.expand_dims(d.ragged(), axis := d.axis(1)), [axis]),
    "split": lambda tf, d: tf.split(d.ragged(), d.choice([1, 2, [1, 2]]), d.choice([0, 0, -1])),
    "one_hot": lambda tf, d: tf.one_hot(d.ragged("int32"), 3),
    "range": lambda tf, d: tf.ragged.range(d.plain([3], "int32"), 5, d.choice([1, -2, 1.5])),
    "segment ids": lambda tf, d: tf.ragged.segment_ids_to_row_splits(
        tf.ragged.row_splits_to_segment_ids(d.ragged().row_splits), d.choice([None, 5])
    ),
    "stack_dynamic_partitions": lambda tf, d: tf.ragged.stack_dynamic_partitions(
        d.ragged(), d.row_numbers([d.rows]), 4
    ),
    "cross": lambda tf, d: tf.ragged.cross(_columns(tf, d)),
    "cross_hashed": lambda tf, d: tf.ragged.cross_hashed(
        _columns(tf, d), d.choice([0, 97]), d.choice([None, 5])
    ),
    "strings.split": lambda tf, d: tf.strings.split(
        d.strings(), d.choice([None, " ", "ab"]), d.randint(-1, 2)
    ),
    "string_split": lambda tf, d: tf.compat.v1.string_split(
        d.plain([3], "object"), d.choice([None, "", ",a"]), d.flag()
    ),
    "bytes_split": lambda tf, d: tf.strings.bytes_split(d.strings()),
    "join": lambda tf, d: tf.strings.join([d.strings(), d.text(), d.plain([], "object")], d.text(1)),
    "reduce_join": lambda tf, d: tf.strings.reduce_join(
        d.ragged("object") if d.flag() else d.plain([2] * d.rank, "object"), d.axes(), not d.inner, "-"
    ),
    "unsorted_segment_join": lambda tf, d: tf.strings.unsorted_segment_join(
        d.plain([3, *d.inner], "object"), d.row_numbers([3]), 4, "-"
    ),
    "length": lambda tf, d: tf.strings.length(d.strings(), d.choice(["BYTE", "UTF8_CHAR"])),
    "case": lambda tf, d: d.choice([tf.strings.lower, tf.strings.upper])(
        d.strings(), d.choice(["", "utf-8"])
    ),
    "strip": lambda tf, d: tf.strings.strip(d.strings()),
    "substr": lambda tf, d: tf.strings.substr(
        d.strings() + "xy", d.randint(-3, 3), d.randint(0, 4), d.choice(["BYTE", "UTF8_CHAR"])
    ),
    "format": lambda tf, d: tf.strings.format(
        "{} and {}", [d.ragged("int32"), d.plain([7])], summarize=d.randint(1, 3)
    ),
    "regex_replace": lambda tf, d: tf.strings.regex_replace(
        d.strings(), d.choice(PATTERNS), d.choice(["", r"<\0>", r"\1\\"]), d.flag()
    ),
    "regex_full_match": lambda tf, d: tf.strings.regex_full_match(d.strings(), d.choice(PATTERNS) + ".*"),
    "unicode_split": lambda tf, d: tf.strings.unicode_split(d.strings(), "UTF-8"),
    "unicode_split_with_offsets": lambda tf, d: tf.strings.unicode_split_with_offsets(d.strings(), "UTF-8"),
    "unicode_decode": lambda tf, d: tf.strings.unicode_decode(d.strings(), "UTF-8"),
    "unicode_decode_with_offsets": lambda tf, d: tf.strings.unicode_decode_with_offsets(
        _noise(d), "UTF-8", d.choice(["replace", "ignore", "strict"]), 63, d.flag()
    ),
    "unicode_encode": lambda tf, d: tf.strings.unicode_encode(
        (d.ragged("int32") if d.flag() else d.plain([2] * d.randint(1, 3), "int32")) * 7000, "UTF-8"
    ),
    "unicode_transcode": lambda tf, d: tf.strings.unicode_transcode(
        _noise(d), d.choice(["UTF-8", "ISO-8859-1"]), d.choice(["UTF-8", "UTF-16-BE", "UTF-32-BE"])
    ),
    "ngrams": _ngrams,
    "to_hash_bucket": lambda tf, d: tf.strings.to_hash_bucket(_long_texts(d), 2**62),
    "to_hash_bucket_fast": lambda tf, d: tf.strings.to_hash_bucket_fast(_long_texts(d), 2**62 - 57),
    "to_hash_bucket_strong": lambda tf, d: tf.strings.to_hash_bucket_strong(
        _long_texts(d), 10**9, [3, 2**40]
    ),
}

CALLS = DIFFERENTIABLE | OTHERS
