"""`tf.debugging`: checks of values, shapes and dtypes, written in ops over `tf.Assert`."""
