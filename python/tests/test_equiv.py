from pathlib import Path

import numpy as np
import pytest
import stablehlo_oracle as oracle


def binary(op: str) -> str:
    return f"""func.func @main(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {{
      %r = stablehlo.{op} %x, %y : tensor<2xi32>
      return %r : tensor<2xi32>
    }}"""


def test_a_counterexample_has_both_answers(tmp_path: Path) -> None:
    found = oracle.equiv(binary("or"), binary("xor"))
    assert found.verdict == "wrong" and "the programs differ" in str(found)
    assert (example := found.counterexample) and example.after
    x, y = example.arguments
    assert example.before.results[0].tolist() == (x | y).tolist() != example.after.results[0].tolist()
    assert found.write_case(tmp_path) and np.load(tmp_path / "input_1.npy").tolist() == y.tolist()


def test_a_fixed_argument_stays() -> None:
    found = oracle.equiv(binary("or"), binary("xor"), fixed={1: np.int32([0, 0])})
    assert (found.verdict, found.counterexample, found.diagnostic) == ("pass", None, None)
    assert found.tried > 1000 and "no proof" in str(found)
    with pytest.raises(oracle.BadDataError):
        oracle.equiv(binary("or"), binary("xor"), fixed={2: np.int32([0, 0])})


def test_functions_from_jax() -> None:
    jax = pytest.importorskip("jax")
    before, after = (jax.jit(f, keep_unused=True).lower(np.float32(0)) for f in (lambda x: x - x, jax.numpy.zeros_like))
    assert oracle.equiv(before, after).verdict == "wrong"
    assert oracle.equiv(before, after, finite=True).verdict == "pass"
