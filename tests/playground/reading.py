"""Run code in the playground, and read what it found as plain text."""

import html
import re

from tflite_edu.playground import report, running
from tflite_edu.playground.listing import shapes
from tflite_edu.playground.settings import PlaygroundSettings
from tflite_edu.widgets.markup import join


def run(code, *releases):
    return running.run(PlaygroundSettings(code, *releases))


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def shown(code, *releases):
    return words(report.draw(run(code, *releases))["html"])


def by_line(findings):
    """For each line that has tensors, what is written beside it."""
    return {
        number: [words(join(each.label, " ", each.kind, " ", shapes(each))) for each in line.tensors.values()]
        for number, line in findings.lines.items()
        if line.tensors
    }


def lines(code, *releases):
    findings = run(code, *releases).runs[0]
    assert findings.failure is None, findings.failure
    return by_line(findings)
