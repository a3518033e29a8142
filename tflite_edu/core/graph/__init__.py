"""Graphs of ops, and the sessions that run them."""
