"""Ops that decide what runs, in which order, and how gradients pass."""
