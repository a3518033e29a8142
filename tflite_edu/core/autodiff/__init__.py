"""Gradients: one backward walk, and the tape that records the steps for it."""
