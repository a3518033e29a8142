"""Git runs this as `python -P -m tflite_edu.cli.merge_driver %O %A %B %P`. See docs/jupyterhub.md."""

import argparse
from pathlib import Path

from tflite_edu.common import files
from tflite_edu.course import merging

_VERSIONS = {"base": "the earlier version", "ours": "your version", "theirs": "the new version"}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Merge notebooks by cell, into the file `ours`.")
    for version in _VERSIONS:
        parser.add_argument(version, type=Path)
    parser.add_argument("name", help="the notebook's path in the repository")
    args = parser.parse_args(arguments)
    notebooks = []
    for version, described in _VERSIONS.items():
        try:
            notebooks.append(merging.read(getattr(args, version).read_bytes()))
        except ValueError as error:
            # Not a failure: git would stop half way through the merge, and so would every later pull.
            print(f"Kept your {args.name} as it is, because {described} cannot be read: {error}.")
            return
    files.write(args.ours, merging.merge(*notebooks))


if __name__ == "__main__":
    main()
