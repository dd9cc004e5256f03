import pickle
from pathlib import Path

import numpy as np
import pytest
import stablehlo_oracle as oracle

WRONG = """func.func @main(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %y = stablehlo.transpose %x, dims = [1, 1] : (tensor<2x3xf32>) -> tensor<3x2xf32> loc("model.py":7:1)
  return %y : tensor<3x2xf32>
}"""
TWICE = """func.func @twice(%x: tensor<?xi32>) -> tensor<?xi32> {
  %y = stablehlo.add %x, %x : tensor<?xi32>
  return %y : tensor<?xi32>
}"""
MAIN = """func.func @main(%x: tensor<?xi32>, %t: !stablehlo.token) -> tensor<?xi32> {
  %y = call @twice(%x) : (tensor<?xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}"""


def test_an_exception_carries_the_diagnostics_and_can_be_pickled():
    with pytest.raises(oracle.InvalidError) as caught:
        oracle.verify(WRONG)
    (found,) = caught.value.diagnostics
    assert (found.severity, found.code, found.op, found.line) == ("error", "transpose.C2", "stablehlo.transpose", 2)
    assert "model.py" in found.origin and found.labels[0].column == found.column
    assert "dims = [1, 1]" in str(caught.value)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.diagnostics) == (oracle.InvalidError, (found,))


@pytest.mark.parametrize("form", [Path, str])
def test_a_path_is_read_and_named(tmp_path, form):
    (tmp_path / "wrong.mlir").write_text(WRONG)
    with pytest.raises(oracle.InvalidError) as caught:
        oracle.verify(form(tmp_path / "wrong.mlir"))
    assert caught.value.diagnostics[0].file == str(tmp_path / "wrong.mlir")
    with pytest.raises(FileNotFoundError):
        oracle.verify(form(tmp_path / "absent.mlir"))


def test_a_valid_program_gives_its_warnings():
    assert oracle.verify(TWICE.encode()) == []
    assert [found.code for found in oracle.verify(TWICE.encode("utf-16"))] == ["file.encoding"]
    assert oracle.verify('"my.op"() : () -> ()', allow_unregistered_dialects=True) == []
    with pytest.raises(TypeError):
        oracle.verify(3)


def test_a_limit_is_no_verdict():
    with pytest.raises(oracle.CannotJudgeError, match="limit"):
        oracle.verify("module {" * 300 + "}" * 300)


def test_a_module_grows_and_is_pickled_whole():
    module = oracle.Module()
    with pytest.raises(oracle.InvalidError):
        module.define(MAIN)
    module.define(TWICE)
    vector = oracle.Type("tensor<?xi32>", np.dtype(np.int32), (None,))
    assert module.define(MAIN) == [oracle.Function("main", (vector,), (vector,))]
    copy = pickle.loads(pickle.dumps(module))
    assert (str(copy), copy.functions, copy.warnings) == (str(module), module.functions, [])
    assert copy.run([1, 2]).results[0].tolist() == [2, 4]


def test_every_public_name_exists():
    assert all(getattr(oracle, name) for name in oracle.__all__)
    assert not hasattr(oracle, "np")
