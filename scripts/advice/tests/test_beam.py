"""Beam's advice on its portable local runner, and Lambda's on sample events."""

import importlib
import queue
import shlex
import sys

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to
from plans import MESSAGES, AdviceTest, step

BATCHES = ({}, {"batch_size": 4, "batch_wait": 0})


class OnPython(AdviceTest):
    def load(self, name):
        sys.path.insert(0, str(self.folder))
        self.addCleanup(sys.path.remove, str(self.folder))
        importlib.invalidate_caches()
        return importlib.import_module(name)

    def test_beam(self):
        batches = (*BATCHES, {"batch_size": 4, "batch_wait": 0.2})
        for name, marks in self.cases("dataflow-python", batches):
            module = self.load(name)
            with self.subTest(name), beam.Pipeline(FnApiRunner()) as pipeline:
                messages = pipeline | beam.Create(MESSAGES)
                done = module.process(messages) if len(marks) > 1 else messages | module.transform
                assert_that(done, equal_to([message + marks for message in MESSAGES]))

    def test_a_pooled_copy_that_raises_is_replaced(self):
        module = self.load(self.module("dataflow-python", [step("only", "pool", copies=1)]))
        function = module.transform.fn
        self.assertEqual(list(function.process("m")), ["ma"])
        (pool,) = (each for each in vars(module).values() if isinstance(each, queue.Queue))
        pool.queue[0].mark = None
        with self.assertRaises(TypeError):
            list(function.process("m"))
        self.assertEqual(list(function.process("m")), ["ma"])

    def test_beam_takes_every_option(self):
        work = step("only", "shared", gpu_fraction=0.1, gpu_memory="9GB", message_time=0.02)
        stages = [{"duration": 3600, "rate": 2}, {"duration": 300, "rate": 100}]
        plan = self.plan("dataflow-python", [work], rate=None, duration=None, stages=stages)
        runner = plan["recommended"]["scenario"]["runner"]
        words = shlex.split(plan["plan"]["options"].replace("\\\n", ""))
        options = PipelineOptions(words).get_all_options(drop_default=True)
        self.assertEqual(options.pop("machine_type") + "+t4", runner["machine"])
        self.assertEqual(options.pop("num_workers"), runner["workers"])
        self.assertEqual(options.pop("max_num_workers"), runner["max_workers"])
        self.assertEqual(options.pop("number_of_worker_harness_threads"), runner["threads"])
        self.assertEqual(options.pop("experiments"), ["no_use_multiple_sdk_containers"])
        self.assertEqual(options.pop("autoscaling_algorithm"), "THROUGHPUT_BASED")
        self.assertEqual(len(options.pop("dataflow_service_options")), 3)
        self.assertEqual(options, {})

    def test_lambda(self):
        for name, marks in self.cases("lambda", BATCHES):
            self.assertEqual(self.load(name).handler("m", None), "m" + marks)

    def test_lambda_with_sqs(self):
        event = {"Records": [{"messageId": body, "body": body} for body in MESSAGES[:10]]}
        for name, marks in self.cases("lambda-sqs", BATCHES):
            module, seen = self.load(name), []
            last = [each for each in vars(module) if each.startswith("run")][-1]
            run = getattr(module, last)
            setattr(module, last, lambda elements, run=run, seen=seen: seen.extend(run(elements)))
            module.handler(event, None)
            self.assertEqual(seen, [message + marks for message in MESSAGES[:10]])
