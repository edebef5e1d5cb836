"""A step's `code`: how to build the user's object, and how to call it."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from typing import Any


def import_source(source: str) -> Any:
    """A file is imported under its own name, so that its classes can be pickled."""
    if not source.endswith(".py"):
        sys.path.insert(0, os.getcwd())
        return importlib.import_module(source)
    folder, name = os.path.split(source[: -len(".py")])
    sys.path.insert(0, folder)
    while name in sys.modules:
        if getattr(sys.modules[name], "__file__", None) == source:
            return sys.modules[name]
        name += "_"
    spec: Any = importlib.util.spec_from_file_location(name, source)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def is_handler(thing: Any) -> bool:
    methods = ("load_model", "run_inference")
    return not isinstance(thing, type) and all(hasattr(thing, name) for name in methods)


class UserCode:
    def __init__(self, source: str, name: str, call: str, batched: bool, samples: str) -> None:
        with open(samples, "rb") as lines:
            self.samples = [pickle.dumps(json.loads(line)) for line in lines]
        self.source, self.name, self.method, self.batched = source, name, call, batched
        self.builder: Any = None
        self.handler: Any = None

    def load(self) -> None:
        self.builder = import_source(self.source)
        for part in self.name.split("."):
            self.builder = getattr(self.builder, part)

    def build(self) -> Any:
        if self.handler is None:
            made = self.builder if is_handler(self.builder) else self.builder()
            if made is None:
                raise TypeError(f"{self.name}() returned None; it must return the object")
            if not is_handler(made):
                return made
            self.handler = made
        return self.handler.load_model()

    def messages(self, first: int, count: int) -> list[Any]:
        """Fresh ones, because a call may change what it is given."""
        places = range(first, first + count)
        return [pickle.loads(self.samples[place % len(self.samples)]) for place in places]

    def call(self, made: Any, messages: list[Any]) -> Any:
        if self.handler is not None:
            result = self.handler.run_inference(messages, made)
        else:
            result = self.method_of(made)(messages if self.batched else messages[0])
        # A generator does its work only when it is read, and a coroutine only when it is awaited.
        if hasattr(result, "__await__"):
            raise TypeError(f"{self.method} is async; name a plain method that waits for it")
        return list(result) if isinstance(result, Iterator) else result

    def first_call(self, made: Any, size: int) -> None:
        """A method that fails on a message may want a list of them, and its error will not say so."""
        try:
            self.call(made, self.messages(0, size))
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            if self.batched or self.handler is not None or not self.takes_list(made):
                raise
            raise TypeError(
                f"the call fails on one message ({error!r}), but works on a list of them; "
                "give --batch-size, the most that it should take at once"
            ) from None

    def takes_list(self, made: Any) -> bool:
        try:
            self.call(made, [self.messages(0, 1)])
        except Exception:
            return False
        return True

    def method_of(self, made: Any) -> Callable[[Any], Any]:
        method: Callable[[Any], Any] = getattr(made, self.method) if self.method else made
        if not callable(method):
            names = [name for name in dir(type(made)) if callable(getattr(type(made), name, None))]
            public = ", ".join(name for name in names if not name.startswith("_"))
            raise TypeError(f"say with --call which method takes a message; it has: {public}")
        return method
