"""Why a submission has no marks. The instructor reads these in English, as they are also stored."""

import enum
import re

from tflite_edu.locale import N_, tr


class Reason(enum.StrEnum):
    """One that another's {} would also match comes before it."""

    EMPTY = N_("the file is empty")
    NOT_CODE = N_("the file is neither a notebook nor a .py file")
    WEB_PAGE = N_("the file is named as a notebook, but it is a web page")
    NOT_JSON = N_("the file is named as a notebook, but it is not JSON")
    NO_CELLS = N_("the file is JSON, but not a notebook: it has no cells")
    DAMAGED_NOTEBOOK = N_("the notebook is damaged or cut short ({})")
    NO_ANSWERS = N_("the file defines none of this assignment's answers; is it the right one?")
    TOO_LARGE = N_("the file is larger than {} MB")
    TOO_MUCH_CODE = N_("the file has more than {} characters of code")
    TOO_MANY_STATEMENTS = N_("the file has more than {} top-level statements")
    LINK = N_("the file is a link to somewhere outside the submissions")
    SPECIAL_FILE = N_("this is not an ordinary file")
    UNREADABLE = N_("the file cannot be read: {}")
    COPY_IS_GONE = N_("the copy kept from an earlier run is gone; grade its folder again")

    EMPTY_ZIP = N_("the zip is empty")
    DAMAGED_ZIP = N_("the zip is damaged or cut short ({})")
    UNUSUAL_ZIP = N_("the zip packs this file in an unusual way; unpack it and grade the folder")
    LOCKED_ZIP = N_("the file cannot be read from the zip: it needs a password")
    UNREADABLE_IN_ZIP = N_("the file cannot be read from the zip: {}")
    HUGE_ZIP = N_("{} is refused: it unpacks to {} MB in {} entries, and the limit is {} MB in {}")
    ESCAPING_ZIP = N_("{} is refused: its entry {} points outside the zip's folder")

    TOO_SLOW = N_("it runs for over {} seconds in all; raise --time-limit")
    ENDS_PYTHON = N_("it ends Python in a way that no one statement explains")
    TOO_MANY_STOPS = N_("more than {} of its statements crash or break a limit")
    MACHINE = N_("a fault of the grading machine ({})")
    GRADER = N_("the grader failed on this file ({})")


def translated(reason: str) -> str:
    """For the student."""
    for each in Reason:
        if found := re.fullmatch("(.*)".join(map(re.escape, each.split("{}"))), reason):
            return tr(each.value, *found.groups())
    return reason
