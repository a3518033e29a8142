import http.client
import re
import subprocess
import sys

import pytest

from tflite_edu.cli.main import main
from tflite_edu.site.serve import Server


def test_serve_answers_on_loopback(site):
    command = [sys.executable, "-m", "tflite_edu.cli", "book", "serve", "--out", str(site), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            host, port = re.search(r"http://([\d.]+):(\d+)/", process.stdout.readline()).groups()
            connection = http.client.HTTPConnection(host, int(port), timeout=30)
            connection.request("GET", "/_static/explorer.js")
            response = connection.getresponse()
            assert (response.status, response.getheader("Content-Type")) == (200, "text/javascript")
            connection.close()
        finally:
            process.terminate()


def test_the_server_listens_on_loopback_only(tmp_path):
    with Server(tmp_path) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"


def test_a_busy_port_is_explained(tmp_path, capsys):
    (tmp_path / "index.html").write_text("")
    with Server(tmp_path) as other:
        assert main(["book", "serve", "--out", str(tmp_path), "--port", str(other.server_port)]) == 1
    assert "Choose another with --port" in capsys.readouterr().err


def test_an_impossible_port_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["book", "serve", "--port", "70000"])
    assert "not a port" in capsys.readouterr().err


def test_build_refuses_a_folder_of_other_files(tmp_path, capsys):
    (tmp_path / "thesis.txt").write_text("mine")
    assert main(["book", "build", "--read-only", "--out", str(tmp_path)]) == 1
    assert "not a built book" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]
