"""Lets the tests run in a checkout whose path has spaces, which lit does not quote."""

import atexit
import shlex
import shutil
import tempfile
from pathlib import Path

import lit.formats


def plain(path):
    """`path` itself if it needs no quoting, or else a temporary link to it."""
    if shlex.quote(path) == path:
        return Path(path)
    folder = tempfile.mkdtemp(prefix="gpuidx-")
    atexit.register(shutil.rmtree, folder)
    link = Path(folder, "link")
    link.symlink_to(path)
    return link


class ShTest(lit.formats.ShTest):
    """Keeps the links in the suite's two roots, which lit has resolved."""

    def execute(self, test, lit_config):
        test.suite.source_root = test.config.test_source_root
        test.suite.exec_root = test.config.test_exec_root
        return super().execute(test, lit_config)
