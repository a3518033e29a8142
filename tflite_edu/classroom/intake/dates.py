"""Read dates as people, spreadsheets and Moodle write them, and place them in a time zone."""

import contextlib
import re
import unicodedata
from datetime import UTC, datetime, tzinfo

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))? ?(am|pm)? ?(z|utc|(?:utc)?[+-]\d\d(?::?\d\d)?)?$")
_WEEKDAY = re.compile(r"\b(mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun)(day)?\b|星期.")
_END_OF_DAY = "23:59:59"
_EXAMPLE = "write it as 2027-03-01, '2027-03-01 17:00' or '2027-03-01 17:00+01:00'"


def parse(text: str) -> datetime:
    """A day alone means its end. It has a zone only if the text gives one. Raises ValueError."""
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    readings = set()
    if re.match(r"\d{4}-?\d\d-?\d\d[ t]\d\d(?![.,])", plain):
        with contextlib.suppress(ValueError):
            readings.add(datetime.fromisoformat(plain.upper()))
    if not readings:
        time = _TIME.search(plain)
        for year, month, day in _days(plain[: time.start()] if time else plain):
            with contextlib.suppress(ValueError):
                clock = _clock(time) if time else _END_OF_DAY
                readings.add(datetime.fromisoformat(f"{year:04}-{month:02}-{day:02} {clock}"))
    if len(readings) > 1:
        days = " or ".join(f"{each.day} {each:%B}" for each in sorted(readings))
        raise ValueError(f"{text!r} could be {days}; {_EXAMPLE}")
    if not readings or not 1980 <= (moment := readings.pop()).year < 3000:
        raise ValueError(f"{text!r} is not a date; {_EXAMPLE}")
    return moment


def _clock(time: re.Match[str]) -> str:
    hour, minute, second, half, zone = time.groups()
    hours = int(hour) % 12 + 12 * (half == "pm") if half and int(hour) <= 12 else int(hour)
    offset = "Z" if zone in ("z", "utc") else (zone or "").removeprefix("utc")
    return f"{hours:02}:{minute}:{second or '00'}{offset}"


def _days(text: str) -> list[tuple[int, int, int]]:
    """Each year, month and day that the text could mean. An unknown word may change the meaning."""
    words = re.findall(r"[^\W\d_]+", re.sub("[年月日]", " ", _WEEKDAY.sub(" ", text)))
    digits = re.findall(r"[0-9]{1,9}", text)
    match words, [int(each) for each in digits]:
        case [word], [day, year] if word[:3] in _MONTHS:
            return [(year + 2000 * (year < 100), _MONTHS.index(word[:3]) + 1, day)]
        case [], [year, month, day] if year > 999:
            return [(year, month, day)]
        case [], [first, second, year]:
            year += 2000 * (year < 100)
            return [(year, second, first)] + ([] if "." in text else [(year, first, second)])
    return []


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    """In UTC, where subtracting gives the time that really passed. None is this computer's zone."""
    return (moment.replace(tzinfo=zone) if moment.tzinfo is None else moment).astimezone(UTC)


def exactly(moment: datetime, zone: tzinfo | None) -> datetime:
    """As `in_zone`, for a time that someone typed. Raises ValueError."""
    if in_zone(moment.replace(fold=0), zone) != in_zone(moment.replace(fold=1), zone):
        raise ValueError(f"the clocks change at {moment:%Y-%m-%d %H:%M}; add the offset, as in +01:00")
    return in_zone(moment, zone)


def spell(moment: datetime, zone: tzinfo | None) -> str:
    local = moment.astimezone(zone)
    offset = f"{local:%z}"
    return f"{local:%Y-%m-%d %H:%M} (UTC{offset[:3]}:{offset[3:5]})"
