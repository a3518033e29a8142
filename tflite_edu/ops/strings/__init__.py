"""Ops on text. A string tensor is an array of Python `bytes`, so these kernels loop in Python."""
