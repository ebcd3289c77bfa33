"""Signals reach gpuidx-opt while it has temporary files. The argument is some NVPTX IR."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

IR = sys.argv.pop()
ENDING = signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGXCPU


class Signals(unittest.TestCase):
    def setUp(self):
        self.inputs = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.outputs = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.pipe, self.plan = self.inputs / "pipe", self.outputs / "k.plan"
        os.mkfifo(self.pipe)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for number in ENDING:
            signal.signal(number, signal.SIG_DFL)

    def start(self, *arguments, **settings):
        command = ["gpuidx-opt", IR, f"--plan={self.plan}", *arguments]
        environment = os.environ | {"TMPDIR": str(self.outputs)}
        tool = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, **settings)
        return self.enterContext(tool)

    def start_and_stall(self):
        """Nobody reads the code, so the plan stays a draft."""
        tool = self.start("-o", self.pipe)
        while not any(self.outputs.iterdir()):
            self.assertIsNone(tool.poll())
            time.sleep(0.01)
        return tool

    def check_ended(self, tool, number):
        self.assertEqual((tool.communicate()[1], tool.returncode), (b"", -number))
        self.assertEqual(list(self.outputs.iterdir()), [])

    def test_while_writing(self):
        for number in ENDING:
            tool = self.start_and_stall()
            tool.send_signal(number)
            self.check_ended(tool, number)

    def test_a_reader_that_has_left(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.check_ended(self.start(stdout=writer), signal.SIGPIPE)

    def test_while_ptxas_runs(self):
        ptxas = self.inputs / "bin/ptxas"
        ptxas.parent.mkdir()
        ptxas.write_text("#!/bin/sh\nkill -TERM $PPID\n")
        ptxas.chmod(0o755)
        tool = self.start(f"--cuda-path={self.inputs}", "-o", self.outputs / "k.cubin")
        self.check_ended(tool, signal.SIGTERM)

    def test_under_nohup(self):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        tool = self.start_and_stall()
        tool.send_signal(signal.SIGHUP)
        self.assertIn("define", self.pipe.read_text())
        self.assertEqual(tool.wait(), 0)
        self.assertEqual(list(self.outputs.iterdir()), [self.plan])


unittest.main()
