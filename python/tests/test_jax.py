import pickle

import numpy as np
import pytest
import stablehlo_oracle as oracle

jax = pytest.importorskip("jax")

X = np.linspace(-1, 1, 6, dtype=np.float32).reshape(2, 3)
PARAMS = {"unused": np.zeros(5, np.float32), "w": X.T.copy()}


@jax.jit
def model(params, ignored, x, *, scale):
    y = jax.numpy.tanh(x @ params["w"]) * scale
    return {"y": y, "more": (y.sum(), None)}


STAGES = {
    "lowered": model.lower,
    "exported": jax.export.export(model),
    "two platforms": jax.export.export(model, platforms=["tpu", "cpu"]),
}


@pytest.mark.parametrize("stage", STAGES)
def test_pytrees_keywords_and_dropped_arguments(stage):
    module = pickle.loads(pickle.dumps(oracle.Module(STAGES[stage](PARAMS, 7, X, scale=0.1))))
    expected, keywords = model(PARAMS, 7, X, scale=0.1), {"scale": 0.1}
    results = module.run(PARAMS, 7, X, keywords=keywords).results
    assert jax.tree.structure(results) == jax.tree.structure(expected)
    np.testing.assert_allclose(results["y"], expected["y"], rtol=1e-5)
    oracle.assert_conforms(module, PARAMS, 7, X, keywords=keywords, results=expected)
    with pytest.raises(oracle.MismatchError):
        oracle.assert_conforms(module, PARAMS, 7, X, keywords={"scale": 0.2}, results=expected)
    with pytest.raises(TypeError, match="expected arguments like"):
        module.run(PARAMS, X)


def test_symbolic_shapes():
    rows = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, 3"), np.float32)
    exported = jax.export.export(jax.jit(lambda x: x.reshape(-1) + x.shape[0]))(rows)
    np.testing.assert_array_equal(oracle.run(exported, X).results, X.ravel() + 2)


def test_random_keys_static_arguments_and_large_constants():
    table = np.arange(5000, dtype=np.uint32)
    draw = jax.jit(lambda size, key: (jax.random.bits(key, size) + table, jax.random.split(key)), static_argnums=0)
    key = jax.random.key(3)
    oracle.assert_conforms(draw.lower((5000,), key), key, results=draw((5000,), key))
