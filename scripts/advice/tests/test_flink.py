"""Flink's advice, on its local cluster. Flink's jar for Python also holds Beam's Java SDK."""

import importlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pyflink
from plans import MESSAGES, AdviceTest, step
from pyflink.common import Configuration
from pyflink.datastream import StreamExecutionEnvironment

HOME = Path(pyflink.__file__).parent
JARS = [*HOME.glob("lib/*.jar"), *HOME.glob("opt/flink-python*.jar")]


class OnFlink(AdviceTest):
    def test_python(self):
        settings = Configuration()
        for key in ("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host"):
            settings.set_string(key, "127.0.0.1")
        sys.path.insert(0, str(self.folder))
        for name, marks in self.cases("pyflink"):
            flink = StreamExecutionEnvironment.get_execution_environment(settings)
            flink.set_parallelism(1).add_python_file(str(self.folder))
            importlib.invalidate_caches()
            done = importlib.import_module(name).process(flink.from_collection(MESSAGES))
            results = done.execute_and_collect(limit=len(MESSAGES))
            self.assertEqual(results, [message + marks for message in MESSAGES])

    def test_java(self):
        self.compile_java("flink-java", JARS)

    def test_java_on_beam(self):
        self.compile_java("flink", JARS)

    def test_flink_accepts_the_memory_and_gives_the_copies_their_room(self):
        (self.folder / "config.yaml").write_text("{}")
        jars = [*JARS, HOME / "bin/bash-java-utils.jar"]
        tool = ["org.apache.flink.runtime.util.bash.BashJavaUtils", "GET_TM_RESOURCE_PARAMS"]
        for profile, part in (("flink-java", "task.heap"), ("pyflink", "managed")):
            for size in (1e6, 20e9):
                plan = self.plan(profile, [step("only", "setup", object_size=size)])
                words = shlex.split(plan["plan"]["options"].replace("\\\n", ""), comments=True)
                command = ["java", "-cp", ":".join(map(str, jars)), *tool, "--configDir", "."]
                ran = subprocess.run(
                    [*command, *words], cwd=self.folder, capture_output=True, text=True
                )
                self.assertEqual(ran.returncode, 0, ran.stderr)
                given = re.search(rf"taskmanager.memory.{part}.size=(\d+)b", ran.stdout)
                self.assertGreaterEqual(int(given[1]), size)
