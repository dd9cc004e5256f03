"""A lit configuration that runs each .mlir file's RUN lines with the commands that are on the PATH."""

import os
import tempfile
from typing import Any

import lit.formats

# lit runs this file with `config` among its globals.
config: Any = globals()["config"]

config.name = "stablehlo"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.environ.get("LIT_OUTPUT") or tempfile.mkdtemp(prefix="lit-")
config.environment["PATH"] = os.environ["PATH"]
