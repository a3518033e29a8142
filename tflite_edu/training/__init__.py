"""What trains a model: optimizers, initializers, and 1.x's ways to manage variables. Internal.

It is all written in ops, and has no kernels.
"""
