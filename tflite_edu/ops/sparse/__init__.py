"""Sparse tensors and their ops."""
