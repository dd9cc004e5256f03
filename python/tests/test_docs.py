"""The snippets of the manual work with the JAX that is installed."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("jax")
pytest.importorskip("safetensors")

DOCS = Path(__file__).parents[2] / "docs"


def snippets(page, until):
    text, found, _ = (DOCS / page).read_text(encoding="utf-8").partition(until)
    assert found
    return re.findall(r"^```(python|sh)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_exporting_from_jax(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, commands = {}, 0
    for language, code in snippets("exporting.md", until="## PyTorch"):
        if language == "python":
            exec(code, names)
            continue
        for command, *arguments in map(shlex.split, code.splitlines()):
            start = f"from stablehlo_oracle import _commands; exit(_commands.{command.removeprefix('stablehlo-')}())"
            run = subprocess.run([sys.executable, "-c", start, *arguments], capture_output=True, encoding="utf-8")
            complaints = [line for line in run.stderr.splitlines() if not line.startswith("result_0: pass")]
            assert (run.returncode, complaints) == (0, []), arguments
            commands += 1
    assert commands > 0


def test_the_python_package():
    names = {}
    for language, code in snippets("python.md", until="## Conformance suites"):
        if language == "python":
            exec(code, names)
    assert "outputs" in names
