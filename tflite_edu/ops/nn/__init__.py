"""The pieces of a neural network."""
