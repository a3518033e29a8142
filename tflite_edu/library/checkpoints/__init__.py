"""Saving the values of variables, and restoring them."""
