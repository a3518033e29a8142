"""Compose notebooks, work through them in a real kernel as a student would, and grade what was saved."""

import json
import random
import time
from dataclasses import dataclass, field

import pytest
from jupyter_client.manager import start_new_kernel
from nbformat.v4 import output_from_msg

from tests.classroom.conftest import cell

# With the number 2 for `{k}`, each is right. With any number, each mistake is wrong.
FORMULAS = {
    "double": (["x * {k}"], ["x + {k}", "x * {k} + 1"]),
    "magnitude": (["tf.maximum(x, x - {k} * x)"], ["tf.maximum(x, 0) * {k}"]),
    "row_sums": (["tf.reduce_sum(x, {k} - 1)"], ["tf.reduce_sum(x, 1) + 1 + {k}"]),
}
# The cells that provide the number, how an answer gets it, and a later cell that reuses their names.
HELPERS = [
    (["k = 2"], "k", "k = 7"),
    (["k = 1", "k += 1"], "k", "for k in range(9): pass"),
    (["def two(): return 2"], "two()", "def two(a, b): return a"),
    (["table = {'k': 0}", "alias = table\nalias['k'] = 2"], "table['k']", "table = []"),
    (["k = None\ndef load():\n    global k\n    k = 2\n    return True", "ok = load()"], "k", "del k"),
    (["class Box:\n    def set(self, k): self.k = k\nbox = Box()", "_ = box.set(2)"], "box.k", "box.set(5)"),
    (["items = []", "[items.append(n) for n in (1, 2)]"], "len(items)", "items.append(3)"),
    (["import asyncio\nk = await asyncio.sleep(0, 2)"], "k", "k = 'text'"),
    (["%%time\nk = 2"], "k", "%time k = 3"),
    (["name = input('Name? ')\nk = 2"], "k", "k = 0"),
    (["k = 2\nraise ValueError\nk = 3"], "k", "k = 4"),
]
HANGS, CRASHES = "while True: pass", "import os; os._exit(1)"
BAD = ["1 / 0", "oops(", "import not_installed", "import sys; sys.exit()", "input()", "print(undefined)"]


@dataclass
class Student:
    client: object
    manager: object
    rng: random.Random
    setup: list
    said: dict = field(default_factory=dict)

    def run(self, *cells):
        for each in cells:
            each["outputs"] = []
            if each["source"] == CRASHES:
                self.client.execute(CRASHES)
                self.manager.restart_kernel(now=True)
                self.client.wait_for_ready(60)
                each["execution_count"] = self.rng.randint(3, 9)
                self.restart()
                continue
            reply = self.client.execute_interactive(
                each["source"],
                timeout=60,
                allow_stdin=True,
                stop_on_error=False,
                stdin_hook=lambda _: self.client.input("Student"),
                output_hook=lambda message, each=each: self._note(each, message),
            )
            each["execution_count"] = reply["content"]["execution_count"]

    def _note(self, running, message):
        if message["msg_type"] in ("execute_result", "error"):
            running["outputs"].append(output_from_msg(message))
        if message["msg_type"] == "stream" and "looping" in message["content"]["text"]:
            time.sleep(0.05)
            self.manager.interrupt_kernel()

    def restart(self):
        """An empty namespace, and counts from 1."""
        self.client.execute_interactive("get_ipython().reset(new_session=True)", silent=True, timeout=60)
        self.run(*self.setup)

    def answer(self, name):
        """Work on one exercise, and give its cells as they stand in the notebook."""
        rng = self.rng
        providers, number, reuse = rng.choice(HELPERS)
        right, wrong = FORMULAS[name]

        def definition(formulas):
            return cell(f"def {name}(x):\n    return {rng.choice(formulas).format(k=number)}")

        helpers, answer = list(map(cell, providers)), definition(right if rng.random() < 0.7 else wrong)
        check, above, below = cell(f'check("{name}")'), [], []
        if rng.random() < 0.4:
            rng.choice([above, below]).append(draft := definition(wrong))
            self.run(*[draft] * rng.randint(0, 1))
        self.run(*helpers, answer)
        if rng.random() < 0.4:
            endless = f"print('looping', flush=True)\n{HANGS}"
            rng.choice([above, below]).append(
                bad := cell(endless if rng.random() < 0.15 else rng.choice(BAD))
            )
            self.run(bad)
        self.run(check)
        self.said[name] = check["outputs"][0]["data"]["text/plain"].startswith("Correct")

        if rng.random() < 0.25:  # So its first count is lost.
            self.run(rng.choice([*helpers, answer]))
        later = [cell(reuse)] if rng.random() < 0.5 else []
        self.run(*later)
        block = [*above, answer, *below, check]
        return [*block, *helpers, *later] if rng.random() < 0.2 else [*helpers, *block, *later]

    def notebook(self):
        self.restart()
        blocks = {}
        for name in self.rng.sample(list(FORMULAS), len(FORMULAS)) if self.rng.random() < 0.4 else FORMULAS:
            blocks[name] = self.answer(name)
            if (luck := self.rng.random()) < 0.02:
                blocks[name].append(cell(CRASHES))
                self.run(blocks[name][-1])
            elif luck < 0.15:
                self.restart()
        return {"cells": [*self.setup, *(each for name in FORMULAS for each in blocks[name])]}


@pytest.mark.parametrize("seeds", [range(10), pytest.param(range(10, 200), marks=pytest.mark.slow)], ids=str)
def test_the_grade_is_what_the_students_own_check_said(class_, seeds, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(class_.folder / "ipython"))
    setup = [cell("".join(each["source"])) for each in class_.notebook()["cells"][2:4]]
    manager, client = start_new_kernel(cwd=class_.folder)
    said = {}
    try:
        for seed in seeds:
            student = Student(client, manager, random.Random(seed), setup)
            class_.hand_in(f"seed{seed}", json.dumps(student.notebook(), indent=1))
            said |= {(f"seed{seed}", name): correct for name, correct in student.said.items()}
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    rows = class_.grade("--time-limit", 0.5, "--jobs", 2)
    assert {(student, name): float(rows[student][f"private.{name}"]) > 0 for student, name in said} == said
    assert 0.5 < sum(said.values()) / len(said) < 0.9
