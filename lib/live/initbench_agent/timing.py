"""The requests of `measure`."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import hashlib
import itertools
import pickle
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import methodcaller
from typing import Any

from . import meters
from .serve import describe
from .user_code import UserCode

Reading = dict[str, Any]

code: UserCode
copies: list[Any] = []
start: dict[str, int] = {}  # as things stood before the last build


def settled_bytes() -> int:
    gc.collect()
    meters.release_freed_memory()
    return meters.resident_bytes()


def load(**given: Any) -> Reading:
    global code
    code = UserCode(**given)
    taken: Reading = {}
    with meters.reading(taken):
        code.load()
    return taken


def build() -> Reading:
    start.update(bytes=settled_bytes(), connections=meters.connections())
    imports = meters.ImportMeter()
    taken: Reading = {}
    with meters.reading(taken), imports.building():
        made = code.build()
    is_new = all(made is not other for other in copies)
    copies.append(made)
    return {"build": taken, "imports": imports.taken, "is_new": is_new}


def first_call(size: int) -> Reading:
    """Many objects take their memory or connect only now, so this ends the reading of a build."""
    imports = meters.ImportMeter()
    taken: Reading = {}
    with meters.reading(taken), imports.building():
        code.first_call(copies[-1], size)
    return {
        "call": taken,
        "imports": imports.taken,
        "bytes_with_freed": meters.resident_bytes() - start["bytes"],
        "bytes": settled_bytes() - start["bytes"],
        "connections": meters.connections() - start["connections"],
    }


class ByteCounter:
    size = 0

    def write(self, data: Any) -> None:
        self.size += memoryview(data).nbytes


def traits() -> Reading:
    found: Reading = {"pickled_size": None, "can_weakref": False}
    with contextlib.suppress(TypeError):
        found["can_weakref"] = weakref.ref(copies[0]) is not None
    with contextlib.suppress(Exception):
        counter = ByteCounter()
        pickle.dump(copies[0], counter, pickle.HIGHEST_PROTOCOL)
        found["pickled_size"] = counter.size
    return found


@contextlib.contextmanager
def switching_every(seconds: float | None) -> Iterator[None]:
    usual = sys.getswitchinterval()
    sys.setswitchinterval(seconds or usual)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


def on_threads(count: int, task: Callable[[], Reading]) -> list[Reading]:
    """With a count of 0, on the thread that built the object."""
    if not count:
        return [task()]
    together = threading.Barrier(count)

    def when_all_are_ready(_: int) -> Reading:
        together.wait()
        return task()

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(when_all_are_ready, range(count)))


def turns(seconds: float, most: int) -> Callable[[], Iterator[int]]:
    """Numbers calls across threads. Each thread makes at least one."""
    counter, end = itertools.count(), time.perf_counter() + seconds

    def for_one_thread() -> Iterator[int]:
        yield next(counter)
        while time.perf_counter() < end and (turn := next(counter)) < most:
            yield turn

    return for_one_thread


def calls(threads: int, seconds: float, most: int, size: int, first: int) -> Reading:
    my_turns = turns(seconds, most)

    def timed() -> Reading:
        taken: Reading = {"times": [], "cpu_in_calls": 0.0}
        with meters.reading(taken):
            for turn in my_turns():
                messages = code.messages(first + turn * size, size)
                cpu, began = time.thread_time(), time.perf_counter()
                code.call(copies[0], messages)
                taken["times"].append(time.perf_counter() - began)
                taken["cpu_in_calls"] += time.thread_time() - cpu
        return taken

    whole: Reading = {}
    with meters.reading(whole):
        whole["threads"] = on_threads(threads, timed)
    return whole


def calls_beside_a_rival(seconds: float, switch: float, **options: Any) -> Reading:
    """The rival takes the interpreter's lock whenever it can, and sleeps with it. What CPU time the
    process uses meanwhile is outside the lock, however busy the machine is."""
    rival: Reading = {"cpu_outside_lock": 0.0}
    end = [time.perf_counter() + seconds]
    started = threading.Event()
    # Reading the caller's clock brings the process's up to date.
    caller = partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    clocks: list[Callable[[], Any]] = [caller, time.process_time, time.thread_time]
    hold = [*clocks, partial(ctypes.PyDLL(None).usleep, 1000), *clocks]

    def compete() -> None:
        with meters.reading(rival):
            started.set()
            while time.perf_counter() < end[0]:
                # No bytecode runs between these, so the lock cannot change hands.
                _, cpu, own, _, _, cpu_after, own_after = map(methodcaller("__call__"), hold)
                rival["cpu_outside_lock"] += cpu_after - cpu - (own_after - own)

    thread = threading.Thread(target=compete)
    with switching_every(switch):
        thread.start()
        started.wait()
        try:
            calls(seconds=seconds, **options)
        finally:
            end[0] = 0
            thread.join()
    return rival


def digest(answer: Any) -> str:
    try:
        return hashlib.sha256(pickle.dumps(answer)).hexdigest()
    except Exception:
        return repr(answer)[:1000].encode(errors="replace").decode()


def answers(
    threads: int, seconds: float, most: int, size: int, distinct: int, switch: float | None = None
) -> Reading:
    """A digest of each call's answer, with which of the `distinct` inputs it had; or the error."""
    my_turns = turns(seconds, most)

    def collect() -> Reading:
        found: list[Any] = []
        for turn in my_turns():
            place = turn % distinct
            try:
                answer = code.call(copies[0], code.messages(place * size, size))
            except Exception as error:
                if not threads:
                    raise
                return {"answers": found, "error": describe(error).splitlines()[-1]}
            found.append([place, digest(answer)])
        return {"answers": found}

    whole: Reading = {}
    with switching_every(switch), meters.reading(whole):
        whole["threads"] = on_threads(threads, collect)
    whole["connections"] = meters.connections() - start["connections"]
    return whole
