"""The arguments that more than one command takes."""

import argparse
import math
import re
from collections.abc import Callable
from pathlib import Path

from tflite_edu import locale
from tflite_edu.course.workspace import DEFAULT_NAME
from tflite_edu.locale import tr


def add_workspace(parser: argparse.ArgumentParser) -> None:
    meaning = tr("the workspace (default: the one that you are in, or {} in your home folder)", DEFAULT_NAME)
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=meaning)


def add_language(parser: argparse.ArgumentParser, meaning: str = "") -> None:
    """Without the flag, `main` fills the value in from the environment, or leaves it None."""
    names = "{" + ",".join(locale.LANGUAGES) + "}"
    parser.add_argument(
        "--language", type=_language, metavar=names, help=meaning or "zh is Simplified Chinese"
    )


def _language(text: str) -> str:
    try:
        return locale.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_limits(add: Callable[..., object]) -> None:
    """`add` is the `add_argument` of a parser or a group."""
    add(
        "--time-limit",
        type=_seconds,
        metavar="SECONDS",
        help="processor time for each answer and statement (at first, 10)",
    )
    add("--memory-limit", type=_megabytes, metavar="MB", help="for each notebook (at first, 1024)")


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def web_address(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not an address that starts with https:// or http://")
    return text


def number(text: str, least: float, most: float = 1e6) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from {least:g} to {most:,.0f}")
    return value


def _seconds(text: str) -> float:
    return number(text, 0.1)


def _megabytes(text: str) -> int:
    return int(number(text, 400))  # Python and the engine count too.
