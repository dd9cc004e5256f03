"""The adapter in examples/backends, called as stablehlo-conform calls it."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

jax = pytest.importorskip("jax")
pytest.importorskip("flatbuffers")

ADAPTER = Path(__file__).parents[2] / "examples" / "backends" / "xla_backend.py"
WITH_RESOURCES = """
func.func @forward(%x: tensor<2xf32>) -> tensor<2xf32> {
  %w = stablehlo.constant dense_resource<torch_tensor_2_torch.float32> : tensor<2xf32>
  %p = stablehlo.constant dense_resource<"a mask"> : tensor<2xi1>
  %product = stablehlo.multiply %x, %w : tensor<2xf32>
  %y = stablehlo.select %p, %x, %product : tensor<2xi1>, tensor<2xf32>
  return %y : tensor<2xf32>
}
{-# dialect_resources: { builtin: {
  torch_tensor_2_torch.float32: "0x040000000000404000000040", "a mask": "0x010000000100"
} } #-}"""


def test_it_runs_each_form_of_a_program_and_declines_what_it_cannot(tmp_path):
    x = np.float32([1, 2])
    np.save(tmp_path / "x.npy", x)
    exported = jax.export.export(jax.jit(lambda x: x * x))(x)
    programs = {
        "text": exported.mlir_module().encode(),
        "artifact": exported.mlir_module_serialized,
        "serialized": exported.serialize(),
        "resources": WITH_RESOURCES.encode(),
        "elided": WITH_RESOURCES.partition("{-#")[0].encode(),
    }
    for name, content in programs.items():
        (tmp_path / name).write_bytes(content)
    calls = [json.dumps([name, "--input", "x.npy", "--output-dir", f"{name}.out"]) for name in programs]
    command = [sys.executable, ADAPTER, "--serve"]
    run = subprocess.run(command, input="\n".join(calls), cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.splitlines()[1:] == [f"conform: exit {code}" for code in (0, 0, 0, 0, 3)], run.stderr
    for name in list(programs)[:-1]:
        assert np.load(tmp_path / f"{name}.out" / "result_0.npy").tolist() == [1, 4]
