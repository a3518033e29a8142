import json

import pytest

from tflite_edu.site import SiteError, manifest


def folder(path, files, built=True):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    if built:
        manifest.write(path, files)
    return path


def contents(path):
    return {name: (path / name).read_text() for name in manifest.files_in(path)}


@pytest.fixture
def fresh(tmp_path):
    return folder(tmp_path / "fresh", {"index.html": "new", "_static/a.css": "new"})


def test_a_rebuild_replaces_its_own_files_and_keeps_the_users(tmp_path, fresh):
    out = folder(tmp_path / "out", {"index.html": "old", "gone.html": "old"})
    mine = {"CNAME": "mine", "_static/mine.css": "mine", ".git/HEAD": "mine"}
    manifest.publish(fresh, folder(out, mine, built=False))
    assert contents(out) == {**contents(fresh), **mine}


def test_an_empty_repository_is_a_fit_destination(tmp_path, fresh):
    out = folder(tmp_path / "out", {".git/HEAD": "mine"}, built=False)
    manifest.publish(fresh, out)
    assert contents(out) == {**contents(fresh), ".git/HEAD": "mine"}


def test_someone_elses_folder_is_refused(tmp_path, fresh):
    out = folder(tmp_path / "out", {"thesis.txt": "mine"}, built=False)
    with pytest.raises(SiteError, match="not a built book"):
        manifest.publish(fresh, out)
    with pytest.raises(SiteError, match="is a file"):
        manifest.publish(fresh, out / "thesis.txt")
    assert contents(out) == {"thesis.txt": "mine"}


def test_a_users_file_is_not_overwritten(tmp_path, fresh):
    out = folder(folder(tmp_path / "out", {"index.html": "old"}), {"_static/a.css": "mine"}, built=False)
    with pytest.raises(SiteError, match="did not write"):
        manifest.publish(fresh, out)
    assert contents(out) == {"index.html": "old", "_static/a.css": "mine"}


@pytest.mark.parametrize(
    "text, reason",
    [
        ("", "damaged"),
        ("[]", "damaged"),
        (json.dumps({"version": 1, "files": "index.html"}), "damaged"),
        *(
            (json.dumps({"version": 1, "files": [name]}), "damaged")
            for name in ["../mine", "..\\mine", "/mine", "C:mine", "", 3]
        ),
        (json.dumps({"version": 2}), "newer"),
    ],
)
def test_a_list_that_cannot_be_trusted_deletes_nothing(tmp_path, fresh, text, reason):
    out = folder(tmp_path / "out", {"index.html": "old"})
    (out / manifest.NAME).write_text(text)
    with pytest.raises(SiteError, match=reason):
        manifest.publish(fresh, out)
    assert contents(out) == {"index.html": "old"}
