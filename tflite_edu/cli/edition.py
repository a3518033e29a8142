"""`tflite-edu edition`: start a course folder of an instructor's own."""

import argparse
from pathlib import Path

from tflite_edu.site.edition import starting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--title", default="Our TensorFlow course", help="the course's name (%(default)s)")


def run(args: argparse.Namespace) -> None:
    folder = args.folder.expanduser()
    starting.start(folder, args.title)
    named = f'"{folder}"' if " " in str(folder) else folder
    trial = "../class-workspace" if folder.resolve() == Path.cwd() else "class-workspace"
    print(f"""Your course folder is {folder.resolve()}

  edition.yml  The title, and the chapters in their order. Edit this first.
  chapters/    Your welcome page, and a sample chapter.
  exercises/   Sets for your chapters. They are published, with their solutions.
  private/     Sets for `tflite-edu assign`. They are never published.

To see it as a website:  tflite-edu book serve --edition {named}
To see it in JupyterLab: tflite-edu lab {trial} --edition {named}""")
