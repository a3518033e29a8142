"""The base of every error that a command prints without a traceback."""


class UserError(Exception):
    """A problem that the user can fix. Its message names the cause."""
