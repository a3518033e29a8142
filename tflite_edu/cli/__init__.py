"""The `tflite-edu` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""


class CommandError(Exception):
    """A problem that the user can fix; it is printed without a traceback."""
