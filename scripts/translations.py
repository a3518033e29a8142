"""Bring the catalogues up to date with the English, or check them. docs/translating.md has the steps."""

import argparse
import sys

from tflite_edu import locale
from tflite_edu.site.translation import catalogs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["update", "check", "missing"])
    parser.add_argument("prefix", nargs="?", default="", help="of the catalogues' names, as in book/clipping")
    args = parser.parse_args()
    lines = []
    for language in locale.LANGUAGES.keys() - {locale.ENGLISH}:
        if args.action == "update":
            catalogs.update(language, args.prefix)
        elif args.action == "check":
            lines += [
                each for each in catalogs.problems(language) if each.startswith(f"{language}/{args.prefix}")
            ]
        else:
            found = catalogs.untranslated(language)
            lines += [f"{language}/{name}.po: {text}" for name, text in found if name.startswith(args.prefix)]
    sys.stdout.buffer.write("".join(f"{line}\n" for line in lines).encode())
    return int(bool(lines))


if __name__ == "__main__":
    sys.exit(main())
