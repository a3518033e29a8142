"""Python functions as graphs: `tf.function`, and the ops that run such graphs."""
