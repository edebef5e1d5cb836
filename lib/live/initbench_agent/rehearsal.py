"""The requests of `rehearse`. One agent launches the job, and one more is each SDK process."""

from __future__ import annotations

import importlib
import sys
import tempfile
import time
import traceback
from collections import deque
from pathlib import Path
from typing import Any

import apache_beam as beam

from . import advised, meters
from .dispatcher import Dispatcher
from .harness import Harness, describe_stage

SAMPLE_SECONDS = 0.5


def try_harness() -> float:
    """The CPU time of a bundle with none of the user's code. A failure is one of Beam's version."""
    runner = {"seed": 0, "threads": 1, "max_bundle_size": 1, "linger": 0, "keyed": False}
    harness = Harness(describe_stage([beam.Map(len)]))
    for bundles in (1, 50):
        began = time.process_time()
        if not Dispatcher(runner, harness, time.monotonic()).run(deque([(0.0, 0)] * bundles), 20):
            raise TimeoutError("it did not end")
    return (time.process_time() - began) / bundles


def load(steps: list[dict[str, Any]], folder: str) -> list[Any]:
    # On import, this takes the temporary folder as the place for its addresses.
    usual, tempfile.tempdir = tempfile.tempdir, folder
    importlib.import_module("apache_beam.utils.multi_process_shared")
    tempfile.tempdir = usual
    own_folder = Path(tempfile.mkdtemp(dir=folder))
    return [advised.load(step["advice"], step["code"], own_folder) for step in steps]


def counts() -> list[dict[str, Any]]:
    return [
        {
            "builds": len(step.builds),
            "calls": len(step.call_sizes),
            "messages": sum(step.call_sizes),
        }
        for step in advised.steps
    ]


def launch(steps: list[dict[str, Any]], folder: str) -> list[dict[str, Any]]:
    stage = describe_stage(load(steps, folder))
    Path(folder, "stage").write_bytes(stage)
    return counts()


def join(steps: list[dict[str, Any]], folder: str) -> None:
    try_harness()  # Beam's own first use of memory and time is then behind it
    load(steps, folder)


def check_for_hang(limits: dict[str, float]) -> None:
    for thread, (doing, since) in list(advised.busy_since.items()):
        frame = sys._current_frames().get(thread)
        if frame is not None and time.monotonic() - since > limits[doing]:
            where = "".join(traceback.format_stack(frame, 3))
            raise TimeoutError(f"a {doing} has taken over {limits[doing]:g} s, and is at\n{where}")


def play(
    folder: str,
    runner: dict[str, Any],
    arrivals: list[Any],
    start: float,
    until: float,
    limits: dict[str, float],
) -> dict[str, Any]:
    stage = Path(folder, "stage").read_bytes()
    meters.release_freed_memory()
    bytes_before, connections_before = meters.resident_bytes(), meters.connections()
    time.sleep(max(0.0, start - time.monotonic()))
    dispatcher = Dispatcher(runner, Harness(stage), start)
    waiting = deque(arrivals)
    levels = []
    finished = False
    while not finished and dispatcher.now() < until:
        finished = dispatcher.run(waiting, min(until, dispatcher.now() + SAMPLE_SECONDS))
        check_for_hang(limits)
        # Builds that go on once calls have begun are part of what the job holds.
        has_begun = any(step.call_sizes for step in advised.steps) and not advised.imports.imports
        if has_begun or not advised.imports.builds:
            grown = meters.resident_bytes() - bytes_before - advised.imports.taken.get("bytes", 0)
            levels.append([grown, meters.connections() - connections_before])
    with_freed = meters.resident_bytes()
    meters.release_freed_memory()
    freed = with_freed - meters.resident_bytes()
    return {"bundles": dispatcher.done, "levels": levels, "freed": freed}
