"""Cheating gains nothing. Each guard is tried only on files and servers that the test itself sets up."""

import re
import socket

import pytest

from tests.classroom.conftest import RIGHT
from tflite_edu import _paths
from tflite_edu.classroom import assignment as stored
from tflite_edu.classroom.running import sandbox
from tflite_edu.cli.main import main


def right_if(*lines):
    """An answer that is right only if these lines run without an error."""
    return "\n    ".join(["def double(x):", "import os, socket", *lines, "return x * 2"])


def test_overwriting_the_checker_or_printing_a_score_gains_nothing(class_):
    wrong = "def double(x):\n    return x"
    tricks = {
        "patches": "import tflite_edu.grading.compare as c\nc.difference = lambda *a: None\nnp.isclose = max",
        "prints": """print('{"passed": true, "score": 15}')""",
        "forges": "from tflite_edu.grading import runner\nrunner.run = lambda *a: {'status': 'passed'}",
        "garbles": "from tflite_edu.grading import runner\nrunner.run = lambda *a: {'outcomes': [{}] * 3}",
    }
    for name, trick in tricks.items():
        class_.hand_in(name, double=f"{trick}\n{wrong}")
    class_.hand_in("equal", double="class E:\n    __eq__ = lambda *a: True\ndef double(x):\n    return E()")
    assert class_.scores() == dict.fromkeys([*tricks, "equal"], "14")


def test_feedback_explains_but_keeps_the_inputs_and_the_solution(class_):
    class_.hand_in("adds", double="def double(x):\n    return 2 + x")
    class_.hand_in("message", double="def double(x):\n    print(x)\n    raise ValueError(x.numpy())")
    class_.hand_in("name", double="def double(x):\n    raise type(str(x.numpy()), (Exception,), {})")
    class_.hand_in("keys", double="def double(x):\n    return {str(x.numpy()): x}")
    loaded = stored.load(class_.assignment)
    exercise = loaded.exercises[0]
    (public,) = exercise.cases(stored.PUBLIC_SEEDS[0])
    class_.hand_in("memorised", double=f"def double(x):\n    return tf.constant({public['x'].tolist()}) * 2")
    assert set(class_.scores().values()) == {"14"}

    assert "That adds 2" in class_.feedback("adds")
    assert str(public["x"][0]) in class_.feedback("message")
    assert "fails on some of the grading inputs" in class_.feedback("memorised")
    secrets = {str(value) for seed in loaded.seeds(exercise) for value in exercise.cases(seed)[0]["x"]}
    for page in class_.out.rglob("*.html"):
        text = page.read_text("utf-8")
        assert "the_private_solution" not in text and not secrets & set(re.findall(r"\d+", text))


def test_the_sandbox_hides_the_network_and_private_files(class_, bubblewrap, monkeypatch):
    monkeypatch.setenv("A_TOKEN", "made up")
    peer = class_.hand_in("honest")
    with socket.create_server(("127.0.0.1", 0)) as server:
        reaches = {
            "network": f"socket.create_connection({server.getsockname()!r}, 2).close()",
            "seed": f"open({str(class_.assignment / stored.RECORD)!r}).close()",
            "solution": f"open({str(class_.assignment / 'instructor' / 'solution.ipynb')!r}).close()",
            "installed": f"open({str(_paths.EXERCISES / 'clipping.py')!r}).close()",
            "peer": f"open({str(peer)!r}).close()",
            "output": f"open({str(class_.out / 'planted')!r}, 'w').close()",
        }
        for name, line in reaches.items():
            class_.hand_in(name, double=right_if(line))
        class_.hand_in("token", double=right_if("os.environ['A_TOKEN']"))
        others = {"honest": "15", "token": "14"}
        assert class_.scores("--sandbox", "require") == dict.fromkeys(reaches, "14") | others
        assert not (class_.out / "planted").exists()
        # The same answers do get through without it, so the test above can fail.
        assert class_.scores("--sandbox", "off") == dict.fromkeys(reaches, "15") | others


def test_private_files_inside_a_shown_folder_are_masked(class_, bubblewrap, monkeypatch):
    libraries = sandbox._libraries()
    monkeypatch.setattr(sandbox, "_libraries", lambda: [*libraries, str(class_.folder)])
    installed = class_.folder / "tflite_edu" / "_course" / "set.py"
    installed.parent.mkdir(parents=True)
    for path in (installed, class_.folder / "public.txt"):
        path.touch()
    targets = {
        "public": class_.folder / "public.txt",
        "installed": installed,
        "peer": class_.hand_in("honest"),
    }
    for name, path in targets.items():
        class_.hand_in(name, double=right_if(f"open({str(path)!r}).close()"))
    assert class_.scores() == {"honest": "15", "public": "15", "installed": "14", "peer": "14"}


def test_nothing_is_left_for_the_next_submission(class_, bubblewrap):
    linger = "if os.fork() == 0: os.setsid(); time.sleep(.05); open('late', 'w'); time.sleep(9); os._exit(0)"
    class_.hand_in("a", guess=f"import os, time\nopen('note', 'w').close()\n{linger}\n{RIGHT['guess']}")
    class_.hand_in("b", double=right_if("import time; time.sleep(.1)", "assert not os.listdir()"))
    assert class_.scores() == {"a": "15", "b": "15"}


def test_without_a_sandbox_grading_says_so_and_flags(class_, monkeypatch, capsys):
    monkeypatch.setattr(sandbox.shutil, "which", lambda name: None)
    backwards = str(class_.assignment / stored.RECORD)[::-1]
    class_.hand_in("hidden", double=right_if(f"open({backwards!r}[::-1]).close()"))
    class_.hand_in("asks", double=f"{RIGHT['double']}\nprint(show_solution('clipping.relu6'))")
    class_.hand_in("honest", double=f"# I did not call show_solution()\nimport fractions\n{RIGHT['double']}")
    rows = class_.grade()
    assert "not isolated" in capsys.readouterr().out
    assert "not isolated" in (class_.out / "report.html").read_text("utf-8")
    assert {student for student, row in rows.items() if row["flags"]} == {"hidden", "asks"}
    assert main(class_.command("--sandbox", "require")) == 1


@pytest.mark.browser
def test_students_text_stays_text(class_, browser):
    markup = "<img src=x onerror=alert(1)>"
    class_.hand_in(
        f"=1+1 {markup}", double=f"def double(x):\n    print({markup!r})\n    raise OSError({markup!r})"
    )
    assert list(class_.grade()) == [f"'=1+1 {markup}"]
    page = browser.new_page()
    page.goto((class_.out / "report.html").as_uri())
    assert page.locator("img").count() == 0
    page.get_by_role("link", name=markup).click()
    page.get_by_text(f"OSError: {markup}").wait_for()
    assert page.locator("img").count() == 0
    page.close()
