"""Large calls of what has no recipe: strings, sparse and ragged tensors, datasets, loops and checks."""

from functools import cache

import numpy as np

# A call's composite values are made from its arrays before it is timed.
COMPOSITES = {
    "sparse": "tf.sparse.from_dense(few)",
    "unordered": "tf.SparseTensor(tf.where(few)[::-1], tf.boolean_mask(few, few != 0), few.shape)",
    "ragged": "tf.RaggedTensor.from_row_lengths(flat, lengths)",
    "pieces": "tf.strings.split(lines)",
    "points": "tf.strings.unicode_decode(lines, 'UTF-8')",
}

CALLS = {
    "constant from a list": "tf.constant(np.asarray(flat).tolist())",
    "debugging.assert_equal": "tf.debugging.assert_equal(x, x)",
    "debugging.assert_near": "tf.debugging.assert_near(x, x)",
    "debugging.assert_less": "tf.debugging.assert_less(x, 9.0)",
    "map_fn": "tf.map_fn(tf.reduce_sum, x)",
    "vectorized_map": "tf.vectorized_map(tf.reduce_sum, x)",
    "scan": "tf.scan(tf.add, x)",
    "foldl": "tf.foldl(tf.add, x)",
    "TensorArray": "tf.TensorArray(tf.float32, 1000).unstack(x).stack()",
    "strings.bytes_split": "tf.strings.bytes_split(words)",
    "strings.join": "tf.strings.join([words, words], ' ')",
    "strings.length": "tf.strings.length(words)",
    "strings.lower": "tf.strings.lower(words)",
    "strings.upper": "tf.strings.upper(words, 'utf-8')",
    "strings.ngrams": "tf.strings.ngrams(pieces, 2)",
    "strings.reduce_join": "tf.strings.reduce_join(tf.reshape(words, [-1, 10]), 1)",
    "strings.regex_full_match": "tf.strings.regex_full_match(words, '[a-m].*')",
    "strings.regex_replace": "tf.strings.regex_replace(lines, '[aeiou]', '_')",
    "strings.split": "tf.strings.split(lines)",
    "strings.strip": "tf.strings.strip(words)",
    "strings.substr": "tf.strings.substr(words, 1, 3)",
    "strings.to_hash_bucket": "tf.strings.to_hash_bucket(words, 1000)",
    "strings.to_hash_bucket_fast": "tf.strings.to_hash_bucket_fast(words, 1000)",
    "strings.to_hash_bucket_strong": "tf.strings.to_hash_bucket_strong(words, 1000, [1, 2])",
    "strings.unicode_decode": "tf.strings.unicode_decode(lines, 'UTF-8')",
    "strings.unicode_decode_with_offsets": "tf.strings.unicode_decode_with_offsets(lines, 'UTF-8')",
    "strings.unicode_encode": "tf.strings.unicode_encode(points, 'UTF-8')",
    "strings.unicode_split": "tf.strings.unicode_split(lines, 'UTF-8')",
    "strings.unicode_transcode": "tf.strings.unicode_transcode(lines, 'UTF-8', 'UTF-16-BE')",
    "strings.unsorted_segment_join": "tf.strings.unsorted_segment_join(words, lengths, 20)",
    "equal, of strings": "words == words[::-1]",
    "unique, of strings": "tf.unique(words)",
    "sparse.add": "tf.sparse.add(sparse, sparse)",
    "sparse.concat": "tf.sparse.concat(1, [sparse, sparse])",
    "sparse.fill_empty_rows": "tf.sparse.fill_empty_rows(sparse, 1.0)",
    "sparse.reduce_max": "tf.sparse.reduce_max(sparse, 1)",
    "sparse.reduce_sum": "tf.sparse.reduce_sum(sparse, 0)",
    "sparse.reorder": "tf.sparse.reorder(unordered)",
    "sparse.reshape": "tf.sparse.reshape(sparse, [100, -1])",
    "sparse.retain": "tf.sparse.retain(sparse, sparse.values > 0)",
    "sparse.slice": "tf.sparse.slice(sparse, [100, 100], [500, 500])",
    "sparse.sparse_dense_matmul": "tf.sparse.sparse_dense_matmul(sparse, x[:, :64])",
    "sparse.transpose": "tf.sparse.transpose(sparse)",
    "ragged.boolean_mask": "tf.ragged.boolean_mask(ragged, ragged > 0)",
    "ragged.constant": "tf.ragged.constant([[1.0] * (i % 20) for i in range(10_000)])",
    "ragged.cross": "tf.ragged.cross([pieces[:1000], pieces[:1000]])",
    "ragged.cross_hashed": "tf.ragged.cross_hashed([pieces[:1000], pieces[:1000]], 100)",
    "ragged.range": "tf.ragged.range(lengths)",
    "ragged.stack": "tf.ragged.stack([ragged, ragged], 1)",
    "ragged.stack_dynamic_partitions": "tf.ragged.stack_dynamic_partitions(words, lengths, 20)",
    "ragged add": "ragged + tf.cast(lengths, tf.float32)[:, None]",
    "ragged concat": "tf.concat([ragged, ragged], 1)",
    "ragged gather": "tf.gather(ragged, lengths)",
    "ragged reduce_max": "tf.reduce_max(ragged, 1)",
    "ragged reduce_mean": "tf.reduce_mean(ragged, 1)",
    "ragged reduce_sum": "tf.reduce_sum(ragged, 0)",
    "ragged slice": "ragged[:, 1:-1]",
    "ragged tile": "tf.tile(ragged, [2, 2])",
    "RaggedTensor.from_tensor": "tf.RaggedTensor.from_tensor(few, padding=0.0)",
    "RaggedTensor.to_sparse": "ragged.to_sparse()",
    "RaggedTensor.to_tensor": "ragged.to_tensor()",
    "RaggedTensor.value_rowids": "tf.ragged.row_splits_to_segment_ids(ragged.row_splits)",
    "Dataset.batch": "list(tf.data.Dataset.from_tensor_slices(lengths).batch(100))",
    "Dataset.shuffle": "list(tf.data.Dataset.from_tensor_slices(lengths).shuffle(1000, 1).batch(100))",
    "Dataset.map": "list(tf.data.Dataset.range(10_000).map(lambda i: i * 2).batch(100))",
    "Dataset.filter": "list(tf.data.Dataset.range(10_000).filter(lambda i: i % 2 == 0).batch(100))",
    "Dataset.reduce": "tf.data.Dataset.from_tensor_slices(x).reduce(x[0], lambda a, b: a + b)",
}


@cache
def arrays() -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    letters = rng.integers(ord("a"), ord("z") + 1, (100_000, 9), np.uint8)
    words = [row[:length].tobytes() for row, length in zip(letters, rng.integers(2, 10, len(letters)))]
    x, lengths = rng.uniform(-1, 1, (1000, 1000)).astype(np.float32), rng.integers(0, 20, 100_000)
    return {
        "x": x,
        "few": np.where(rng.random(x.shape) < 0.1, x, 0),
        "lengths": lengths,
        "flat": rng.normal(size=lengths.sum()).astype(np.float32),
        "words": np.array(words, object),
        "lines": np.array([b" ".join(words[i : i + 10]) for i in range(0, len(words), 10)], object),
    }
