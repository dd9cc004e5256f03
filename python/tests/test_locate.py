import json

import numpy as np
import pytest
import stablehlo_oracle as oracle

PROGRAM = """func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %0 = stablehlo.exponential %x : tensor<64xf32>
  %1 = stablehlo.sine %0 : tensor<64xf32> loc("layer/sine")
  %2 = stablehlo.add %1, %x : tensor<64xf32>
  return %2 : tensor<64xf32>
}"""
X = np.linspace(-1, 1, 64, dtype=np.float32)


def honest(text, arguments, infeed):
    return oracle.run(text, *arguments)


def test_a_right_back_end_passes():
    found = oracle.locate(PROGRAM, X, backend=honest)
    assert (found.verdict, found.wrong) == ("pass", [])


def test_the_wrong_op_is_named(tmp_path):
    found = oracle.locate(PROGRAM, X, backend=lambda text, *data: honest(text.replace(".sine", ".tan"), *data))
    assert found.verdict == "wrong"
    assert [(op.op, op.line, op.origin) for op in found.wrong] == [("stablehlo.sine", 3, "layer/sine")]
    assert json.loads(found.to_json())["wrong"][0]["line"] == 3
    assert "`stablehlo.sine` is wrong" in str(found)
    assert found.write_case(tmp_path / "case")
    assert np.load(tmp_path / "case/input_0.npy") == pytest.approx(np.exp(X), rel=1e-6)


def test_an_exception_is_traced_to_its_op():
    def backend(text, *data):
        if "stablehlo.sine" in text:
            raise NotImplementedError("no sine")
        return honest(text, *data)

    [op] = oracle.locate(PROGRAM, X, backend=backend).wrong
    assert (op.code, op.line) == ("locate.failure", 3)
    assert "no sine" in op.message


def test_ctrl_c_is_no_fault_of_the_back_end():
    def backend(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        oracle.locate(PROGRAM, X, backend=backend)
