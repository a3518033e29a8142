"""The tracing explorer: `recorder` makes real calls of a `tf.function`, and `view` draws one of them."""
