"""Ops that compute with the values of elements."""
