"""Small course folders, made as an instructor makes them."""

import io
import json
import zipfile

from tflite_edu.cli.main import main

SECRETS = (b"ReadingsByDay", b"readings_by_day", b"SECRET")
PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><circle cx="15" cy="15" r="9"/></svg>'
)
MORE = """
![A dot](pictures/dot.svg) is in no tensor.
See [clipping](clipping.md), [](variables.md) and [week 2](draft.md).

```{code-cell} ipython3
:id: from-a-file
print("Read", open("data/week.csv").read())
```
"""


def start(folder, *chapters, title="A course"):
    assert main(["edition", str(folder)]) == 0
    choose(folder, *chapters, title=title)
    return folder


def choose(folder, *chapters, title="A course"):
    listed = "".join(f"  - {each}\n" for each in chapters or ["chapters/temperatures.md"])
    text = f"version: 1\ntitle: {json.dumps(title)}\nchapters:\n{listed}# SECRET note\n"
    (folder / "edition.yml").write_text(text, "utf-8")


def put(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, "utf-8")


def append(folder, text):
    """Add to the sample chapter. Returns the number of the first new line."""
    path = folder / "chapters" / "temperatures.md"
    before = path.read_text("utf-8")
    path.write_text(before + text, "utf-8")
    return before.count("\n") + 1


def fill(folder):
    """A picture, data and links to dropped chapters, among things that must stay private."""
    append(folder, MORE)
    put(folder, "chapters/pictures/dot.svg", PICTURE)
    put(folder, "chapters/data/week.csv", "12,15,9")
    put(folder, "chapters/draft.md", "# SECRET")
    put(folder, "exercises/exam.py", "SECRET")
    for place in ("", "private/", "chapters/", "chapters/data/"):
        put(folder, f"{place}hw1/instructor/assignment.json", "SECRET")
        put(folder, f"{place}grades.csv", "SECRET")
    return folder


def leaks(folder):
    """The files, and members of archives, that hold something private."""

    def found(name, contents):
        if name.endswith((".zip", ".whl")):
            archive = zipfile.ZipFile(io.BytesIO(contents))
            return [hit for each in archive.namelist() for hit in found(f"{name}/{each}", archive.read(each))]
        return [name] if any(secret in contents for secret in SECRETS) else []

    paths = [path for path in folder.rglob("*") if path.is_file() and "runtime" not in path.parts]
    assert paths
    return [hit for path in paths for hit in found(str(path), path.read_bytes())]
