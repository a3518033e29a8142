"""The ops, one file a family. Internal: use them under TensorFlow's names.

Gradients are written in ops, so families need each other. They import each other as modules, and look
inside only when called, which makes the circle harmless.
"""
