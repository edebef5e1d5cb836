"""Streams messages through PyFlink's local cluster, and prints what it saw as a measured result.

    record.py SCENARIO.json

The scenario gives the rates, the duration, the warm-up, the slots and the work's times, in seconds.
Messages go in and come out through sockets on loopback, so one clock times both ends.
"""

import json
import math
import random
import socket
import statistics
import sys
import threading
import time
from pathlib import Path
from typing import Any

from pyflink.common import Configuration, SimpleStringSchema, Types
from pyflink.datastream import DataStream, StreamExecutionEnvironment
from pyflink.version import __version__
from task_code import Sleeper

HOST = "127.0.0.1"
START_SECONDS = 20  # for the Python workers to start and open, which the simulation leaves out


def submit(scenario: dict[str, Any], source_port: int, sink_port: int) -> Any:
    settings = Configuration()
    for key in ("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host"):
        settings.set_string(key, HOST)
    flink = StreamExecutionEnvironment.get_execution_environment(settings)
    flink.set_parallelism(scenario["runner"]["processes"])
    flink.set_buffer_timeout(0)  # the network is not part of the model
    flink.add_python_file(str(Path(__file__).with_name("task_code.py")))
    lines = DataStream(flink._j_stream_execution_environment.socketTextStream(HOST, source_port))
    work = scenario["work"]
    done = lines.map(Sleeper(work["init_time"], work["message_time"]), Types.STRING())
    done._j_data_stream.writeToSocket(HOST, sink_port, SimpleStringSchema()._j_serialization_schema)
    return flink.execute_async()


def send(server: socket.socket, rate: float, start: float, seconds: float) -> None:
    chance = random.Random(1)
    connection, _ = server.accept()
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    due = start
    # The traffic runs on, because the end of the input would close the last bundle early.
    while (due := due + chance.expovariate(rate)) < start + seconds + 5:
        time.sleep(max(0.0, due - time.monotonic()))
        connection.sendall(f"{due - start}\n".encode())
    connection.close()


def stream(rate: float, scenario: dict[str, Any]) -> dict[str, float]:
    latencies, builds, messages = [], set(), 0
    with socket.create_server((HOST, 0)) as source, socket.create_server((HOST, 0)) as sink:
        job = submit(scenario, source.getsockname()[1], sink.getsockname()[1])
        start = time.monotonic() + START_SECONDS
        threading.Thread(target=send, args=(source, rate, start, scenario["duration"])).start()
        for line in sink.accept()[0].makefile():
            sent, build = line.split(" ", 1)
            builds.add(build)
            messages += float(sent) < scenario["duration"]
            if scenario["warmup"] <= float(sent) < scenario["duration"]:
                latencies.append(time.monotonic() - start - float(sent))
        job.get_job_execution_result().result()
    latencies.sort()
    return {
        "inits": len(builds),
        "messages": messages,
        "latency_mean": statistics.fmean(latencies),
        "latency_p50": statistics.median(latencies),
        "latency_p99": latencies[math.ceil(0.99 * len(latencies)) - 1],
        "latency_max": latencies[-1],
    }


def main(path: Path) -> None:
    scenario = json.loads(path.read_text())
    runs = [
        {
            "name": scenario["name"],
            "source": "measured",
            "credit": f"PyFlink {__version__} on its local cluster",
            "scenario": {"rate": rate, "duration": scenario["duration"]},
            "metrics": {name: round(value, 4) for name, value in stream(rate, scenario).items()},
        }
        for rate in scenario["sweep"]["rate"]
    ]
    print(json.dumps({"format": 2, "runs": runs}, indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
