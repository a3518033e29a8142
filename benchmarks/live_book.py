"""What the live book costs a reader: the download before the first result, and the time to answer.

    python -m benchmarks.live_book                  # builds a short sample book, with every explorer
    python -m benchmarks.live_book SITE PAGE.html   # measures a page of a site that is already built

Exits with status 1 if a target is missed. It needs Chromium on PATH, or named in TFLITE_EDU_CHROMIUM.
"""

import argparse
import gzip
import os
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import sync_playwright

from tests.site.browsing import Visitor, served
from tests.site.live.reading import cells, edit, move, wait_for_python
from tests.site.live.sample import write_sample
from tflite_edu.grading import catalog
from tflite_edu.grading.judge import Judge
from tflite_edu.site.build import build

MOST_MEGABYTES = 13
MOST_MILLISECONDS = 100
REPEATS = 9

# Timed inside the page, from the reader's event to the first frame after the answer.
WATCH = """(element) => {
    if (element.times) return (element.times.length = 0);
    let start;
    const begin = () => (start = performance.now());
    for (const type of ["click", "input"]) element.addEventListener(type, begin, { capture: true });
    element.times = [];
    new MutationObserver(() => {
        if (start === undefined || /waiting|running/.test(element.dataset.state)) return;
        const began = start;
        start = undefined;
        requestAnimationFrame(() => element.times.push(performance.now() - began));
    }).observe(element, { attributeFilter: ["data-state"] });
}"""


def timed(locator, action, repeats):
    element = locator.element_handle()
    element.evaluate(WATCH)
    for done in range(repeats):
        action(locator)
        locator.page.wait_for_function("([each, done]) => each.times.length > done", arg=[element, done])
    return element.evaluate("each => each.times")


def press_run(cell):
    cell.get_by_role("button", name="Run", exact=True).click()


def going_down(page):
    """The time of each cell below the first, run in order."""
    for cell in cells(page).all()[1:]:
        if "tag_check" not in cell.get_attribute("class"):
            yield from timed(cell, press_run, 1)


def trying_again(page):
    """For each exercise, the median time to check its solution after an edit."""
    answers, checks = (page.locator(f".live-cell.tag_{role}").all() for role in ("answer", "check"))
    for answer, check in zip(answers, checks, strict=True):
        name = re.search(r'check\("(.*?)"', check.text_content())[1]
        solution, times = Judge(catalog.find(name)).solution_text, []
        for attempt in range(4):
            edit(answer, f"{solution}\n# {attempt}")
            times += timed(check, press_run, 1)
        yield name, statistics.median(times[1:])


def megabytes(site, visitor):
    names = {unquote(urlsplit(url.removeprefix(visitor.url)).path) for url in visitor.requests}
    files = [site / name for name in names if (site / name).is_file()]
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) / 1e6


def measure(site, name):
    """Rows of what was measured, its value, its unit and its target."""
    program = os.environ.get("TFLITE_EDU_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright, served(site) as url:
        browser = playwright.chromium.launch(executable_path=program)
        with Visitor(browser, url) as visitor:
            page = visitor.open(name)
            yield "Download to read the page, gzipped", megabytes(site, visitor), "MB", None
            first, *warm = timed(cells(page).first, press_run, REPEATS + 1)
            yield "Download before the first result, gzipped", megabytes(site, visitor), "MB", MOST_MEGABYTES
            yield "First result, from a local server", first / 1000, "s", None
            yield "Warm cell, median", statistics.median(warm), "ms", MOST_MILLISECONDS
            for explorer in page.locator("[data-explorer]").all():
                times = timed(explorer, move, REPEATS)
                label = f"Warm {explorer.get_attribute('data-explorer')} explorer, median"
                yield label, statistics.median(times), "ms", MOST_MILLISECONDS
            yield "The next cell, median", statistics.median(going_down(page)), "ms", MOST_MILLISECONDS
            for exercise, time in trying_again(page):
                yield f"{exercise} again, median", time, "ms", None

            page = visitor.open(name, save_data=False)
            wait_for_python(page)
            yield (
                "First result, after reading for a while",
                timed(cells(page).first, press_run, 1)[0] / 1000,
                "s",
                None,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("site", nargs="?", type=Path)
    parser.add_argument("page", nargs="?", default="clipping.html")
    args = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        if args.site is None:
            args.site, args.page = Path(scratch, "site"), "explorers.html"
            build(args.site, write_sample(Path(scratch, "source")), live=True)
        for label, value, unit, target in measure(args.site.resolve(), args.page):
            verdict = "" if target is None else f"{'within' if value <= target else 'MISSES'} {target}"
            missed |= verdict.startswith("MISSES")
            print(f"{label:<46}{value:8.1f} {unit:<3} {verdict}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
