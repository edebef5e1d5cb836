"""What runs in PyFlink's Python workers."""

import os
import time

from pyflink.datastream import MapFunction, RuntimeContext


class Sleeper(MapFunction):  # type: ignore[misc]
    """Builds in open(), and tells which build served each message, and in which process."""

    def __init__(self, init_seconds: float, message_seconds: float) -> None:
        self.init_seconds, self.message_seconds = init_seconds, message_seconds

    def open(self, context: RuntimeContext) -> None:
        time.sleep(self.init_seconds)
        self.build = f"{os.getpid()} {time.time()}"

    def map(self, sent: str) -> str:
        time.sleep(self.message_seconds)
        return f"{sent} {self.build}\n"
