"""Lets `python -m tflite_edu.cli` stand in for `tflite-edu`."""

import sys

from tflite_edu.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
