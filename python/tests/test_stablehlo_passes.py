"""The pass in examples/backends, called as `--rewrite` calls it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import stablehlo_oracle as oracle

pytest.importorskip("jax")

PASS = [sys.executable, str(Path(__file__).parents[2] / "examples" / "backends" / "stablehlo_passes.py")]
TIMES_ZERO = """func.func @f(%x: tensor<4xi32>) -> tensor<4xi32> {
  %zero = stablehlo.constant dense<0> : tensor<4xi32>
  %y = stablehlo.multiply %x, %zero : tensor<4xi32>
  return %y : tensor<4xi32>
}"""


def test_it_simplifies_standard_input() -> None:
    after = subprocess.run(PASS, input=TIMES_ZERO, capture_output=True, text=True, check=True).stdout
    assert "stablehlo.multiply" not in after and oracle.equiv(TIMES_ZERO, after).verdict == "pass"


def test_it_serves_a_named_pipeline_and_declines_what_it_cannot_read(tmp_path: Path) -> None:
    (tmp_path / "good").write_text(TIMES_ZERO)
    (tmp_path / "bad").write_text("nonsense")
    calls = "\n".join(json.dumps([name, "-o", "after"]) for name in ("bad", "good"))
    command = [*PASS, "--passes", "cse", "--serve"]
    run = subprocess.run(command, input=calls, cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.splitlines() == ["conform: ready", "conform: exit 3", "conform: exit 0"], run.stderr
    assert "stablehlo.multiply" in (tmp_path / "after").read_text()
