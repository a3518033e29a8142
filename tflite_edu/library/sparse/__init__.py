"""`tf.sparse`: ops that work on the indices and values of a sparse tensor, and never write it out."""
