"""The edges of a graph whose nodes are listed one under another, drawn as tracks beside the list."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from tflite_edu.widgets.markup import classes, tag

_LANE, _WIDEST = 12, 84  # Pixels.


def rails(inputs: Sequence[Sequence[int]], faint: Sequence[bool], current: int | None) -> Iterator[Markup]:
    """A slice of the drawing for each row. `inputs` has the earlier rows that lead to each row."""
    last_use = {source: row for row, sources in enumerate(inputs) for source in sources}
    last_firm_use = {
        source: row for row, sources in enumerate(inputs) for source in sources if not faint[row]
    }
    lanes: list[int] = []
    for row in range(len(inputs)):
        taken = {lanes[source] for source in range(row) if last_use.get(source, 0) > row}
        lanes.append(min(set(range(len(taken) + 1)) - taken))
    count = max(lanes) + 1

    def track(path: str, source: int, user: int, is_faint: bool) -> Markup:
        is_lit = current is not None and user <= current and source in inputs[current]
        return tag(classes("path", faint=is_faint, live=is_lit), d=path)

    for row, lane in enumerate(lanes):
        tracks = [
            track(
                f"M{lanes[source]} {int(source == row)}V2",
                source,
                row + 1,
                last_firm_use.get(source, 0) <= row,
            )
            for source in range(row + 1)
            if last_use.get(source, 0) > row
        ]
        for source in dict.fromkeys(inputs[row]):
            path = f"M{lanes[source]} 0Q{lanes[source]} 1 {lane} 1"
            tracks.append(tag(classes("path", faint=faint[row], live=row == current), d=path))
        drawing = tag(
            "svg",
            tracks,
            tag(classes("path.stop", faint=faint[row]), d=f"M{lane} 1h0"),
            viewBox=f"-0.5 0 {count} 2",
            preserveAspectRatio="none",
        )
        yield tag("div.rails", drawing, style=f"width: {min(count * _LANE, _WIDEST)}px", aria_hidden="true")
