"""The installed commands, and the suites that they make."""

import json
import os
import pickle
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import stablehlo_oracle as oracle

PYTHON = Path(__file__).parents[1]
NEGATE = """!t = tensor<2xbf16>
func.func @main(%x: !t, %t: !stablehlo.token) -> !t {
  %a, %u = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (!t, !stablehlo.token)
  %v = "stablehlo.outfeed"(%a, %u) : (!t, !stablehlo.token) -> !stablehlo.token
  %y = stablehlo.negate %x : !t
  return %y : !t
}"""


def start(*command, **environment):
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def script(name):
    return Path(sysconfig.get_path("scripts"), name)


def write_case(folder, result, **description):
    folder.mkdir()
    (folder / "program.mlir").write_text(NEGATE)
    (folder / "case.json").write_text(json.dumps(description))
    for name, values in {"input": [1, 2], "infeed": [[3, 4]], "outfeed": [3, 4], "result": result}.items():
        np.save(folder / f"{name}_0.npy", np.array(values, ml_dtypes.bfloat16))


@pytest.fixture
def suite(tmp_path):
    write_case(tmp_path / "exact", [-1, -2], tags=["feed"])
    write_case(tmp_path / "loose", [-1, -2.5], atol=0.5)
    write_case(tmp_path / "refused", [0, 0], exit=2)
    write_case(tmp_path / "spoiled", [-1, 2], atol=0)
    return tmp_path


def test_the_commands_keep_their_exit_codes(suite):
    program, case = suite / "exact/program.mlir", suite / "exact"
    assert start(script("stablehlo-verify"), program).returncode == 0
    assert start(script("stablehlo-verify"), case / "case.json").returncode == 2
    assert start(script("stablehlo-verify"), Path(__file__).parents[2] / "examples/wrong_shape.mlir").returncode == 1
    assert start(script("stablehlo-interp"), program).returncode == 2
    data = ["--input", case / "input_0.npy", "--infeed", case / "infeed_0.npy"]
    assert "[-1.0, -2.0]" in start(script("stablehlo-interp"), program, *data).stdout
    starved = start(script("stablehlo-interp"), program, *data, "--max-memory", "1K")
    assert starved.returncode == 3 and "memory" in starved.stderr


def test_a_case_hands_over_typed_arrays_and_judges_the_answer(suite):
    exact, loose, spoiled = pickle.loads(pickle.dumps(oracle.load_suite(suite)))
    assert (exact.name, exact.tags) == ("exact", ("feed",))

    def backend(program, arguments, infeed):
        assert (program.name, arguments[0].dtype, infeed[0].shape) == ("program.mlir", ml_dtypes.bfloat16, (2,))
        return oracle.Outputs([-arguments[0]], infeed)

    exact.check(backend)
    loose.check(backend)
    with pytest.raises(oracle.MismatchError, match="result_0"):
        spoiled.check(backend)
    with pytest.raises(oracle.MismatchError, match="outfeed"):
        exact.check(lambda program, arguments, infeed: -arguments[0])
    with pytest.raises(oracle.BadDataError):
        oracle.load_suite(suite / "exact")


def test_a_generated_suite_runs_under_xdist(tmp_path):
    pytest.importorskip("xdist")
    assert start(script("stablehlo-conform"), "generate", tmp_path, "--seed", "1", "--count", "12").returncode == 0
    example = PYTHON / "examples/test_suite.py"
    ran = start(sys.executable, "-P", "-m", "pytest", "-n", "2", example, SUITE=str(tmp_path))
    assert ran.returncode == 0 and "2 workers" in ran.stdout and "12 passed" in ran.stdout, ran.stdout


def test_a_suite_spreads_over_dask(suite):
    pytest.importorskip("dask")
    ran = start(sys.executable, PYTHON / "examples/dask_suite.py", suite, DASK_NUM_WORKERS="2")
    assert ran.returncode == 1 and ran.stdout.startswith("spoiled: "), ran.stderr
    assert ran.stdout.endswith("2 of 3 cases pass\n")


@pytest.mark.parametrize("needs", ["numpy", "jax"])
def test_the_manual_runs(needs):
    pytest.importorskip(needs)
    blocks = re.findall(r"```python\n(.*?)```", (PYTHON.parent / "docs/python.md").read_text(), re.DOTALL)
    chosen = [block for block in blocks if ("jax" in block) == (needs == "jax") and "pytest" not in block]
    assert chosen
    exec("import numpy as np, stablehlo_oracle as oracle\n" + "\n".join(chosen), {})


def test_a_comparison_comes_back_on_a_pass_and_with_a_failure(unary):
    module, x = unary("tensor<3xf32>", "%y = stablehlo.tanh %x : !t"), np.float32([0.1, 0.5, 0.9])
    (passed,) = oracle.assert_conforms(module, x, results=np.tanh(x), profile="tf32").tensors
    assert (passed.verdict, passed.largest_error < 2e-7) == ("pass", True)
    rough = np.tanh(x) + np.float32([0, 0.01, 0])
    with pytest.raises(oracle.MismatchError) as failure:
        oracle.assert_conforms(module, x, results=rough)
    assert failure.value.comparison.tensors[0].largest_error == pytest.approx(0.01, rel=1e-3)
    assert oracle.assert_conforms(module, x, results=rough, pcc=0.99).tensors[0].correlation < 1
    with pytest.raises(oracle.BadDataError, match="tf33"):
        oracle.assert_conforms(module, x, results=rough, profile="tf33")
