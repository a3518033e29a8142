"""The `tflite-edu` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse


class CommandError(Exception):
    """A problem that the user can fix; it is printed without a traceback."""


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
