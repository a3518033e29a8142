"""`tflite-edu book build` and `tflite-edu book serve`."""

import argparse
from pathlib import Path

from tflite_edu.cli.arguments import port_number, web_address
from tflite_edu.site.build import build
from tflite_edu.site.serve import DEFAULT_PORT, listen

DEFAULT_OUT = Path("_build", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    building = actions.add_parser("build", help="run every chapter and write the website")
    serving = actions.add_parser("serve", help="serve the website to this computer, building it if need be")
    for action in (building, serving):
        action.add_argument(
            "--out", type=Path, default=DEFAULT_OUT, metavar="DIR", help="the site's folder (%(default)s)"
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
    print("Running every chapter and building the book...", flush=True)
    build(out, live=live, url=url)
    print(f"The book is in {out.resolve()}")


def run(args: argparse.Namespace) -> None:
    out = args.out.expanduser()
    if args.action == "build" or not (out / "index.html").is_file():
        _build(out, live=not args.read_only, url=args.url or "")
    if args.action == "serve":
        with listen(out, args.port) as server:
            print(f"The book is at {server.url} (Ctrl+C stops the server)", flush=True)
            server.serve_forever()
