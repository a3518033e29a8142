"""The `tflite-edu` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`.

These modules read arguments and print. The work is done in the packages below.
"""
