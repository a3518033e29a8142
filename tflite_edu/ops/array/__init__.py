"""Ops that make tensors, and that pick or move elements without computing with them."""
