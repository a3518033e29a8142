"""An instructor's repository, set up as docs/jupyterhub.md says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.needs import missing

GUIDE = (Path(__file__).parents[2] / "docs/jupyterhub.md").read_text("utf-8")
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def from_guide(language, containing=""):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)
    return next(block for block in blocks if containing in block)


def git(folder, *arguments):
    if not shutil.which("git"):
        missing("git is not installed")
    who = ["-c", "user.name=Instructor", "-c", "user.email=instructor@example.org"]
    return subprocess.check_output(["git", *who, *arguments], cwd=folder, encoding="utf-8")


def start_repository(folder):
    for name in ("gitignore", "gitattributes"):
        (folder / f".{name}").write_text(from_guide(name))
    git(folder, "init", "--initial-branch", "main")
    commit(folder)


def commit(folder):
    git(folder, "add", ".")
    git(folder, "commit", "--message", "Update the course")
