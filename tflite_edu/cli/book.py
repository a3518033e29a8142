"""`tflite-edu book build` and `tflite-edu book serve`."""

import argparse
import textwrap
from pathlib import Path

from tflite_edu import locale
from tflite_edu.cli import reporting
from tflite_edu.cli.arguments import add_language, port_number, web_address
from tflite_edu.common.words import listed
from tflite_edu.locale import tr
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
        add_language(action, "build only this language, in half the time")
    building.add_argument(
        "--url", type=web_address, help="where the site will be published, for its notebooks to install from"
    )
    serving.set_defaults(url=None)
    serving.add_argument(
        "--port", type=port_number, help=f"{DEFAULT_PORT} if it is free; 0 takes any free port"
    )


def _build(out: Path, live: bool, url: str, languages: list[str]) -> None:
    reporting.mention_edition_here()
    print(tr("Running every chapter and building the book..."), flush=True)
    build(out, live=live, url=url, languages=languages)
    for language in set(languages) - {locale.ENGLISH}:
        _list_untranslated(language)


def _list_untranslated(language: str) -> None:
    from tflite_edu.site.translation import catalogs  # It needs what the build has checked.

    if passages := list(catalogs.untranslated(language)):
        print(f"New or changed since the translation, and so shown in English ({len(passages)}):")
    for name, text in passages:
        print(f"  {language}/{name}.po: {textwrap.shorten(text, 80, placeholder='...')}")


def _build_edition(folder: Path, out: Path, live: bool, url: str, language: str) -> None:
    check_installed()
    from tflite_edu.site.edition.assembly import assembled  # It needs what has just been checked.

    with assembled(folder) as edition:
        if names := edition.left_out():
            print(f"Not published, as neither edition.yml nor its chapters name them: {listed(names)}")
        print(f'Running every chapter and building "{edition.outline.title}"...', flush=True)
        build(out, live=live, url=url, edition=edition, languages=[language])


def _folder_of(language: str, site: Path) -> str:
    if (site / language / "index.html").is_file():
        return f"{language}/"
    if language != locale.ENGLISH and f'lang="{language}'.encode() not in (site / "index.html").read_bytes():
        print(f"This site was built without {locale.LANGUAGES[language]}. `tflite-edu book build` adds it.")
    return ""


def run(args: argparse.Namespace) -> None:
    edition = contents.locate(args.edition) if args.edition else None
    out = (args.out or (edition or Path()) / DEFAULT_OUT).expanduser()
    if args.action == "build" or not (out / "index.html").is_file():
        live, url = not args.read_only, args.url or ""
        if edition:  # An instructor's own chapters have one language.
            _build_edition(edition, out, live, url, args.language or locale.language())
        else:
            _build(out, live, url, [args.language] if args.language else list(locale.LANGUAGES))
        print(tr("The book is in {}", out.resolve()))
    elif edition:
        print("This is the site as it was last built. After a change, run `tflite-edu book build` again.")
    if args.action == "serve":
        with listen(out, args.port) as server:
            url = server.url + _folder_of(args.language or locale.language(), out)
            print(tr("The book is at {} (Ctrl+C stops the server)", url), flush=True)
            server.serve_forever()
