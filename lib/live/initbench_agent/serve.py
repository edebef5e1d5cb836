"""Answers initbench's requests: a line of JSON each way, on a socket that prints cannot reach."""

from __future__ import annotations

import faulthandler
import importlib
import importlib.util
import json
import os
import platform
import signal
import traceback
from typing import Any

CHANNEL = 3
OWN_FOLDER = os.path.dirname(os.path.dirname(__file__))


def describe(error: BaseException) -> str:
    """The traceback, from where it leaves the agent for the last time."""
    frames = list(traceback.walk_tb(error.__traceback__))
    own = [i for i, (frame, _) in enumerate(frames) if OWN_FOLDER in frame.f_code.co_filename]
    theirs = [each for each in frames[own[-1] + 1 if own else 0 :] if is_shown(each[0])]
    stack = traceback.StackSummary.extract(iter(theirs)).format()
    return "".join([*stack, *traceback.format_exception_only(type(error), error)])


def is_shown(frame: Any) -> bool:
    return not frame.f_globals.get("__name__", "").startswith("importlib")


def answer(request: dict[str, Any]) -> Any:
    module, name = request.pop("do").split(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), name)(**request)


def version() -> str:
    return platform.python_version()


def keep_to(cores: int) -> None:
    """Before any library counts the cores, or starts a thread."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


def use_pure_protobuf() -> None:
    """Before anything imports it."""
    os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"


def beam_version() -> str | None:
    if importlib.util.find_spec("apache_beam") is None:
        return None
    return str(importlib.import_module("apache_beam").__version__)


def main() -> None:
    os.set_inheritable(CHANNEL, False)
    faulthandler.enable(all_threads=False)
    faulthandler.register(signal.SIGUSR1)  # so that initbench can show where a hang is
    with open(CHANNEL, "rb") as requests, open(os.dup(CHANNEL), "wb") as replies:
        for line in requests:
            try:
                reply = {"value": answer(json.loads(line))}
            except BaseException as error:
                reply = {"error": describe(error).encode(errors="replace").decode()}
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()
