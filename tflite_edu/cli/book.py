"""`tflite-edu book build` and `tflite-edu book serve`."""

import argparse
from pathlib import Path

from tflite_edu.cli import reporting
from tflite_edu.cli.arguments import port_number, web_address
from tflite_edu.common.words import listed
from tflite_edu.site.build import build, check_installed
from tflite_edu.site.edition import contents
from tflite_edu.site.serve import DEFAULT_PORT, listen

DEFAULT_OUT = Path("_build", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    building = actions.add_parser("build", help="run every chapter and write the website")
    serving = actions.add_parser("serve", help="serve the website to this computer, building it if need be")
    for action in (building, serving):
        action.add_argument(
            "--out",
            type=Path,
            metavar="DIR",
            help=f"the site's folder ({DEFAULT_OUT}, in the current folder or the edition's)",
        )
        action.add_argument(
            "--edition", type=Path, metavar="DIR", help="a course folder that `tflite-edu edition` started"
        )
        action.add_argument(
            "--read-only", action="store_true", help="build a site that runs no Python and needs no npm"
        )
    building.add_argument(
        "--url", type=web_address, help="where the site will be published, for its notebooks to install from"
    )
    serving.set_defaults(url=None)
    serving.add_argument(
        "--port", type=port_number, help=f"{DEFAULT_PORT} if it is free; 0 takes any free port"
    )


def _build(out: Path, live: bool, url: str) -> None:
    reporting.mention_edition_here()
    print("Running every chapter and building the book...", flush=True)
    build(out, live=live, url=url)


def _build_edition(folder: Path, out: Path, live: bool, url: str) -> None:
    check_installed()
    from tflite_edu.site.edition.assembly import assembled  # It needs what has just been checked.

    with assembled(folder) as edition:
        if names := edition.left_out():
            print(f"Not published, as neither edition.yml nor its chapters name them: {listed(names)}")
        print(f'Running every chapter and building "{edition.outline.title}"...', flush=True)
        build(out, live=live, url=url, edition=edition)


def run(args: argparse.Namespace) -> None:
    edition = contents.locate(args.edition) if args.edition else None
    out = (args.out or (edition or Path()) / DEFAULT_OUT).expanduser()
    if args.action == "build" or not (out / "index.html").is_file():
        if edition:
            _build_edition(edition, out, live=not args.read_only, url=args.url or "")
        else:
            _build(out, live=not args.read_only, url=args.url or "")
        print(f"The book is in {out.resolve()}")
    elif edition:
        print("This is the site as it was last built. After a change, run `tflite-edu book build` again.")
    if args.action == "serve":
        with listen(out, args.port) as server:
            print(f"The book is at {server.url} (Ctrl+C stops the server)", flush=True)
            server.serve_forever()
