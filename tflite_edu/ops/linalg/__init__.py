"""Linear algebra. In all of it, leading axes are a batch of matrices."""
