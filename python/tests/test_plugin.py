"""`stablehlo-conform --plugin`, on our own plugin and on XLA's."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stablehlo_oracle import _native

CONFORM = shutil.which(
    "stablehlo-conform", path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
)
OURS = _native.__file__

# XLA aborts when it folds this.
ORDER_OF_COMPLEX = """
func.func @main() -> tensor<2xi1> {
  %a = stablehlo.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %b = stablehlo.constant dense<[(2.0, 1.0), (0.0, 4.0)]> : tensor<2xcomplex<f32>>
  %less = stablehlo.compare LT, %a, %b : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<2xi1>
  return %less : tensor<2xi1>
}"""
# Its result lies on the device by columns.
TRANSPOSE = """
func.func @main() -> (tensor<3x2xi32> {mhlo.layout_mode = "{0,1}"}) {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %y = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  return %y : tensor<3x2xi32>
}"""
TOO_NEW = """
func.func @main() -> tensor<f32> {
  %x = stablehlo.constant dense<3.0> : tensor<f32>
  %y = stablehlo.exp2 %x : tensor<f32>
  return %y : tensor<f32>
}"""


def conform(folder, *arguments):
    return subprocess.run([CONFORM, *arguments], cwd=folder, capture_output=True, encoding="utf-8", timeout=600)


def statuses(folder, *arguments):
    done = conform(folder, "run", "suite", "--json", "report.json", *arguments)
    assert done.returncode != 2, done.stderr
    return [case["status"] for case in json.loads((folder / "report.json").read_text())["cases"]]


def write_suite(folder, *programs):
    for index, program in enumerate(programs):
        case = folder / "suite" / f"by_hand_{index}"
        case.mkdir(parents=True)
        (case / "program.mlir").write_text(program)
        (case / "case.json").write_text("{}")


def test_our_plugin_passes_a_generated_suite(tmp_path):
    assert conform(tmp_path, "generate", "suite", "--count", "100").returncode == 0
    assert statuses(tmp_path, "--plugin", OURS, "--plugin-option", "threads=1") == ["pass"] * 100

    refused = conform(tmp_path, "run", "suite", "--plugin", OURS, "--plugin-option", "colour=red")
    assert refused.returncode == 2 and 'there is no option "colour"' in refused.stderr


def test_the_plugin_of_xla(tmp_path):
    package = importlib.util.find_spec("xla_plugins") and importlib.util.find_spec("xla_plugins.xla_cpu_pjrt")
    if not package:
        pytest.skip("it needs the package xla-cpu-pjrt")
    library = str(Path(package.origin).with_name("xla_cpu_pjrt.so"))
    flags = ["--count", "12", "--kind", "single", "--op", "add,reduce,transpose", "--type", "f32,i32"]
    assert conform(tmp_path, "generate", "suite", *flags).returncode == 0
    write_suite(tmp_path, ORDER_OF_COMPLEX, TOO_NEW, TRANSPOSE)
    found = statuses(tmp_path, "--plugin", library, "--plugin-option", "cpu_device_count=1", "--jobs", "1")
    assert found == ["pass"] * 12 + ["crashed", "unsupported", "pass"]

    located = conform(tmp_path, "locate", "suite/by_hand_2/program.mlir", "--plugin", library)
    assert located.returncode == 0, located.stderr
