"""Spark's advice, in local mode."""

import importlib
import shlex
import sys
from pathlib import Path

import pyspark
from plans import MESSAGES, AdviceTest, step
from pyspark.sql import SparkSession


class OnSpark(AdviceTest):
    def test_python(self):
        builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
        for key in ("spark.driver.host", "spark.driver.bindAddress"):
            builder.config(key, "127.0.0.1")
        plan = self.plan("spark", [step("only", "global")])
        words = shlex.split(plan["plan"]["options"].replace("\\\n", ""))
        for flag, setting in zip(words[::2], words[1::2]):
            if flag == "--conf":
                builder.config(*setting.split("="))
        spark = builder.config("spark.ui.showConsoleProgress", "false").getOrCreate()
        self.addCleanup(spark.stop)
        sys.path.insert(0, str(self.folder))
        spark.sparkContext.addPyFile(str(self.folder / "objects.py"))
        messages = spark.createDataFrame([(message,) for message in MESSAGES], "value string")
        for name, marks in self.cases("spark", ({}, {"batch_size": 4})):
            spark.sparkContext.addPyFile(str(self.folder / f"{name}.py"))
            rows = importlib.import_module(name).process(messages).collect()
            self.assertEqual(dict(rows), {message: message + marks for message in MESSAGES})

    def test_java(self):
        self.compile_java("spark-jvm", Path(pyspark.__file__).parent.glob("jars/*.jar"))
