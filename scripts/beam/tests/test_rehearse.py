"""`initbench rehearse`, and through it the code that `plan` advises, on real Beam."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

OBJECTS = """
import time
from apache_beam.ml.inference.base import ModelHandler

class Model:
    def __init__(self):
        time.sleep(0.05)
        self.weights = b"w" * 20_000_000

    def one(self, message):
        assert message.pop("n") == 1
        time.sleep(0.01)

    def many(self, batch):
        assert 0 < len(batch) <= 4 and batch[0] == {"n": 1}

    def slow(self, message):
        time.sleep(0.15)

    def raises(self, message):
        raise ValueError("the user's own words")

    def hangs(self, message):
        time.sleep(600)

class Handler(ModelHandler):
    def load_model(self):
        return Model()

    def run_inference(self, batch, model, inference_args=None):
        return model.many(batch)
"""


def step(call, build="Model", **keys):
    code = {"build": f"objects.py:{build}", "call": call, "samples": "samples.jsonl"}
    return {"code": code, "init_time": 0.05, "message_time": 0.01, "cpu_fraction": 0, **keys}


def means(run):
    return {name: figure["mean"] for name, figure in run["metrics"].items()}


class Rehearse(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "objects.py").write_text(OBJECTS)
        (self.folder / "samples.jsonl").write_text('{"n": 1}\n')

    def initbench(self, *words, **options):
        command = [os.environ["INITBENCH"], *words]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **options)

    def write(self, name, **scenario):
        (self.folder / name).write_text(json.dumps({"rate": 20, "duration": 2, **scenario}))
        return name

    def rehearse(self, file, *words, **options):
        words = ("rehearse", file, "--python", sys.executable, "--format", "json", *words)
        return self.initbench(*words, **options)

    def runs(self, ran, code=0):
        self.assertEqual(ran.returncode, code, ran.stderr)
        measured, twin = json.loads(ran.stdout)["runs"]
        self.assertEqual((measured["source"], twin["source"]), ("measured", "simulated"))
        return measured, twin

    def test_every_strategy_does_every_message_and_builds_as_predicted(self):
        shown = self.initbench("profiles", "dataflow-python", "--format", "json")
        strategies = list(json.loads(shown.stdout)["advice"]["code"])
        self.assertEqual(len(strategies), 11)
        # With a thread for each process, no count depends on the machine's timing.
        work = step("one", copies=2, pickled_size=1)
        job = self.write("job.json", rate=8, work=work, runner={"threads": 1, "linger": 0})
        with ThreadPoolExecutor(2) as threads:
            ran = threads.map(lambda name: self.rehearse(job, "--strategy", name), strategies)
        for strategy, each in zip(strategies, ran):
            with self.subTest(strategy):
                measured, twin = map(means, self.runs(each))
                self.assertEqual((measured["messages"], measured["calls"]), (16, 16))
                expected = measured["bundles"] if strategy == "start_bundle" else twin["inits"]
                self.assertEqual(measured["inits"], expected)

    def test_it_needs_no_setting_of_protobuf(self):
        plain = {
            name: value for name, value in os.environ.items() if "PROTOCOL_BUFFERS" not in name
        }
        measured, _ = self.runs(self.rehearse(self.write("job.json", work=step("one")), env=plain))
        self.assertEqual(means(measured)["messages"], 40)

    def test_steps_batches_and_handlers_are_counted_apart(self):
        steps = [
            step("", "Handler", name="a", strategy="run_inference", batch_size=4),
            step("many", name="b", strategy="multi_process_shared", batch_size=4),
            step("one", name="c", strategy="multi_process_shared"),
        ]
        job = self.write("job.json", steps=steps, runner={"vcpus": 1, "keys": 1})
        measured, _ = self.runs(self.rehearse(job))
        counts = [means(each) for each in measured["steps"]]
        self.assertEqual([each["inits"] for each in counts], [1, 1, 1])
        self.assertEqual([each["mean_batch_size"] > 2 for each in counts], [True, True, False])

    def test_a_large_plan_is_scaled_to_this_machine_and_keeps_its_limits(self):
        work = step("one", object_size="20MB")
        runner = {"workers": 5, "vcpus": 32}
        job = self.write("job.json", rate=3200, duration=20, work=work, runner=runner)
        limits = ("--limit", "latency_p99<=2s", "--limit", "max_worker_memory<=1GB")
        self.initbench("plan", job, "--strategy", "shared", *limits, "-o", "plan.json", check=True)
        one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
        ran = self.rehearse("plan.json", "--duration", "4", **one_core)
        measured, twin = self.runs(ran)
        self.assertIn("1 of a worker's 32 vCPUs", ran.stderr)
        self.assertEqual(measured["scenario"]["scale"], 1 / 160)
        self.assertEqual([each["held"] for each in measured["limits"]], [True, True])
        self.assertEqual(means(measured)["messages"], means(twin)["messages"])
        self.assertAlmostEqual(means(measured)["peak_worker_memory"] / 20e6, 1, delta=0.25)

    def test_the_gate_fails_on_what_was_measured_and_not_on_what_was_claimed(self):
        limits = ["latency_p99<=10s", "max_worker_memory<=10MB"]
        work = step("one", object_size="1MB")
        job = self.write("large.json", strategy="shared", work=work, limits=limits)
        self.assertEqual(self.initbench("run", job).returncode, 0)
        measured, _ = self.runs(self.rehearse(job), code=1)
        self.assertEqual([each["held"] for each in measured["limits"]], [True, False])

        runner = {"vcpus": 1, "threads": 1}
        job = self.write("slow.json", rate=14, duration=4, work=step("slow"), runner=runner)
        measured, twin = self.runs(self.rehearse(job, "--limit", "latency_p99<=1h"), code=1)
        self.assertEqual([each["code"] for each in measured["findings"]], ["cannot_keep_up"])
        self.assertFalse(twin.get("findings"))

    def test_a_trace_is_rehearsed_at_its_busiest(self):
        counts = "".join(f"{second},{30 if 500 <= second < 503 else 1}\n" for second in range(900))
        (self.folder / "traffic.csv").write_text("time_s,count\n" + counts)
        job = self.write("job.json", work=step("one"))
        measured, _ = self.runs(self.rehearse(job, "--trace", "traffic.csv", "--duration", "3"))
        self.assertEqual(measured["scenario"]["trace_from"], 500)

    def test_errors_and_hangs_are_the_users_own(self):
        for call, words in (("raises", "the user's own words"), ("hangs", "in hangs")):
            ran = self.rehearse(self.write("job.json", work=step(call)), "--timeout", "5")
            self.assertEqual(ran.returncode, 2)
            self.assertIn(words, ran.stderr)

    def test_a_beam_with_other_internals_is_named(self):
        (self.folder / "other" / "apache_beam").mkdir(parents=True)
        (self.folder / "other/apache_beam/__init__.py").write_text('__version__ = "9.0"')
        environment = {**os.environ, "PYTHONPATH": "other"}
        ran = self.rehearse(self.write("job.json", work=step("one")), env=environment)
        self.assertEqual(ran.returncode, 2)
        self.assertIn("cannot drive Beam 9.0", ran.stderr)
