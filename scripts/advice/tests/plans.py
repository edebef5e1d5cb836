"""Asks the real program for plans, and keeps their code as modules."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

MESSAGES = [f"m{index}" for index in range(20)]
OBJECTS = """
class Model:
    def __init__(self, mark):
        self.mark = mark

    def one(self, message):
        return message + self.mark

    def many(self, batch):
        assert isinstance(batch, list) and 0 < len(batch) <= 4
        return [message + self.mark for message in batch]

def first():
    return Model("a")

def second():
    return Model("b")
"""


def initbench(*words, folder=None):
    command = [os.environ["INITBENCH"], *words, "--format", "json"]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert ran.returncode == 0, (words, ran.stderr)
    return json.loads(ran.stdout)


def strategies(profile):
    return list(initbench("profiles", profile)["advice"]["code"])


def step(name, strategy, builder="first", **keys):
    call = "many" if "batch_size" in keys else "one"
    code = {"build": f"objects.py:{builder}", "call": call, "samples": "objects.py"}
    return {"name": name, "strategy": strategy, "code": code, "message_time": 0.001, **keys}


class AdviceTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "objects.py").write_text(OBJECTS)
        self.plans = 0

    def plan(self, profile, steps, **keys):
        job = {"profile": profile, "rate": 5, "duration": 60, "steps": steps, **keys}
        (self.folder / "job.json").write_text(json.dumps(job))
        return initbench("plan", "job.json", folder=self.folder)

    def module(self, profile, steps):
        """The name of a module that holds the plan's code, exactly as it was printed."""
        self.plans += 1
        name = f"advice_{self.id().rsplit('.', 1)[1]}_{self.plans}"
        (self.folder / f"{name}.py").write_text(self.plan(profile, steps)["plan"]["code"])
        return name

    def cases(self, profile, batches=({},)):
        """Every strategy alone and in each way of batching, then all of them in one pipeline."""
        names = strategies(profile)
        for strategy in names:
            for batch in batches:
                yield self.module(profile, [step("only", strategy, **batch)]), "a"
        steps = [
            step(f"step #{index}", strategy, ("first", "second")[index % 2], **batch)
            for index, (strategy, batch) in enumerate(zip(names, batches * len(names)))
        ]
        yield self.module(profile, steps), ("ab" * len(names))[: len(names)]

    def compile_java(self, profile, jars):
        names = strategies(profile)
        cases = [[step("only", name)] for name in names]
        cases.append([step(f"use {name}", name) for name in names])
        for index, steps in enumerate(cases):
            lines = self.plan(profile, steps)["plan"]["code"].splitlines()
            imports = [line for line in lines if line.startswith("import ")]
            own = ["".join(map(str.title, ["use", *name.split("_")])) for name in names]
            supplied = [
                f"static class {name}Client {{ String handle(String text) {{ return text; }} }}"
                f"static {name}Client build{name}() {{ return new {name}Client(); }}"
                for name in ["", *own]
            ]
            body = [*imports, f"class Job{index} {{", *supplied, *lines[len(imports) :], "}"]
            (self.folder / f"Job{index}.java").write_text("\n".join(body))
        sources = [path.name for path in self.folder.glob("*.java")]
        command = ["javac", "-proc:none", "-cp", ":".join(map(str, jars)), *sources]
        ran = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(ran.returncode, 0, ran.stderr)
        self.assertEqual(len(list(self.folder.glob("*Fn.class"))), 2 * len(names))
