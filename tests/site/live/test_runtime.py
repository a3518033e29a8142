import shutil

import pytest

from tflite_edu.cli.main import main
from tflite_edu.site import SiteError
from tflite_edu.site.live import runtime


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(runtime.CACHE_VARIABLE, str(tmp_path / "my caché"))
    return tmp_path / "my caché"


def test_without_npm_the_build_says_what_to_do(empty_cache, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["book", "build", "--out", str(tmp_path / "site")]) == 1
    message = capsys.readouterr().err
    assert "Install Node.js" in message and "--read-only" in message
    assert not (tmp_path / "site").exists()


def test_a_failed_fetch_says_why_and_leaves_nothing_in_the_cache(npm, empty_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
    with pytest.raises(SiteError, match=r"(?s)needs a network.*ENOTCACHED.*--read-only"):
        runtime.fetch()
    assert list(empty_cache.iterdir()) == []


def test_a_cached_runtime_needs_no_npm_and_may_be_copied(npm, tmp_path, monkeypatch):
    cached = runtime.fetch()
    shutil.copytree(cached, tmp_path / cached.name)
    monkeypatch.setenv(runtime.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert runtime.fetch() == tmp_path.resolve() / cached.name


def test_a_cache_that_cannot_be_written_is_explained(empty_cache):
    empty_cache.write_text("a file")
    with pytest.raises(SiteError, match=runtime.CACHE_VARIABLE):
        runtime.fetch()
