"""The two ways in which the classroom refuses something."""


class ClassroomError(Exception):
    """A problem that the instructor can fix. It stops the command."""


class Ungradable(Exception):
    """Why one submission cannot be graded. The rest of the class goes on."""
