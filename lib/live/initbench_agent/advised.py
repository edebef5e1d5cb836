"""Joins the code that `plan` advises to the user's objects, and counts what it does with them."""

from __future__ import annotations

import importlib
import itertools
import sys
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .meters import ImportMeter
from .user_code import UserCode

PRELUDE = """from initbench_agent.advised import steps

def build():
    return steps[{index}].build()

"""

steps: list[Step] = []
imports = ImportMeter()
busy_since: dict[int, tuple[str, float]] = {}  # by thread: in a build or a call, and from when


@contextmanager
def busy(doing: str) -> Iterator[None]:
    busy_since[threading.get_ident()] = (doing, time.monotonic())
    try:
        yield
    finally:
        del busy_since[threading.get_ident()]


class Step:
    def __init__(self, code: dict[str, Any]) -> None:
        self.code = UserCode(**code)
        self.code.load()
        self.index = len(steps)
        self.next_sample = itertools.count()
        # Lists, because appending needs no lock.
        self.builds: list[None] = []
        self.call_sizes: list[int] = []

    def build(self) -> Copy:
        with busy("build"), imports.building():
            made = self.code.build()
        self.builds.append(None)
        try:
            weakref.ref(made)
        except TypeError:
            return Copy(self.index, made)
        return WeaklyReferableCopy(self.index, made)


class Copy:
    """Can be pickled and weakly referenced just where the user's object can."""

    __slots__ = ("index", "made")

    def __init__(self, index: int, made: Any) -> None:
        self.index, self.made = index, made

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickle, (type(self), self.index, self.made, steps[self.index].code.handler)

    def handle(self, element: Any) -> Any:
        """Elements only mark the traffic: the object gets the next of its step's samples."""
        step = steps[self.index]
        size = len(element) if isinstance(element, list) else 1
        messages = step.code.messages(next(step.next_sample) * size, size)
        with busy("call"):
            step.code.call(self.made, messages)
        step.call_sizes.append(size)
        return element


class WeaklyReferableCopy(Copy):
    __slots__ = ("__weakref__",)


def unpickle(kind: type[Copy], index: int, made: Any, handler: Any) -> Copy:
    steps[index].code.handler = handler
    return kind(index, made)


def load(advice: str, code: dict[str, Any], folder: Path) -> Any:
    """The step's transform. Its code is a module, because Beam copies a main script's globals."""
    step = Step(code)
    steps.append(step)
    name = f"initbench_advice_{step.index}"
    (folder / f"{name}.py").write_text(PRELUDE.format(index=step.index) + advice, "utf-8")
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    module = importlib.import_module(name)
    return module.transform
