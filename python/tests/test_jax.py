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
    "lowered for two": lambda *args, **kwargs: model.trace(*args, **kwargs).lower(lowering_platforms=("tpu", "cpu")),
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


def test_a_serialized_export_takes_and_gives_flat_arrays():
    serialized = jax.export.export(jax.jit(lambda pair: {"sum": pair[0] + pair[1]}))((X, X)).serialize()
    np.testing.assert_array_equal(oracle.run(serialized, X, X).results, [2 * X])


def test_a_lowered_function_with_symbolic_shapes_finds_and_checks_its_sizes():
    table = jax.numpy.arange(5000.0)

    @jax.jit
    def sizes(unused, x, *, y):
        on_cpu = jax.lax.platform_dependent(cpu=lambda: 1, default=lambda: 0)
        return x.shape[1] // 2, y.shape[0], x.sum() + table[-1] + table[jax.numpy.array(x.shape[0])], on_cpu

    rows, columns = jax.export.symbolic_shape("rows, 2 * half + 1")
    x, y = jax.ShapeDtypeStruct((rows, columns), np.float32), jax.ShapeDtypeStruct((rows,), np.float32)
    traced = sizes.trace(0, x, y=y)
    for lowered in (traced.lower(), traced.lower(lowering_platforms=("tpu", "cpu"))):
        module = oracle.Module(lowered)
        assert module.run(0, np.ones((4, 7)), keywords={"y": np.ones(4)}).results == (3, 4, 5031, 1)
        module = pickle.loads(pickle.dumps(module))
        oracle.assert_conforms(module, 0, X, keywords={"y": X[:, 0]}, results=sizes(0, X, y=X[:, 0]))
        for wrong_x, wrong_y in [(X[:, :2], X[:, 0]), (X, X[0])]:
            with pytest.raises(oracle.BadDataError, match="polymorphic shapes"):
                module.run(0, wrong_x, keywords={"y": wrong_y})


@pytest.mark.parametrize("stage", [lambda function: function.lower, jax.export.export])
def test_float0_goes_in_and_comes_out(stage):
    counts = np.arange(3, dtype=np.int32)
    gradient = jax.jit(jax.grad(lambda counts, x: (counts * x).sum(), (0, 1), allow_int=True))
    program = stage(gradient)(counts, X)
    nothing, slope = oracle.run(program, counts, X).results
    assert (nothing.dtype, nothing.shape, slope.tolist()) == (jax.dtypes.float0, (3,), [[0, 1, 2]] * 2)
    oracle.assert_conforms(program, counts, X, results=gradient(counts, X))

    keeping = jax.jit(lambda nothing, x: (nothing, -x), keep_unused=True)
    oracle.assert_conforms(stage(keeping)(nothing, X), nothing, X, results=keeping(nothing, X))


def test_tokens_go_in_and_come_out():
    step = jax.jit(lambda token, x: (jax.lax.after_all(token), x + 1))
    token = jax.lax.create_token()
    module = oracle.Module(step.lower(token, X))
    after, y = module.run(token, X).results
    assert type(after) is type(token)
    np.testing.assert_array_equal(y, X + 1)
    oracle.assert_conforms(module, after, X, results=step(after, X))


def test_refs_are_updated_by_a_run_and_judged():
    calls, table = jax.new_ref(np.int32(0)), jax.numpy.ones(5000)

    @jax.jit
    def add(unused, total, x):
        total[...] += x
        calls[...] += 1
        return total[...].sum() + table

    unused, total, x = jax.new_ref(X), jax.new_ref(np.ones(2, np.float32)), np.float32([1, 2])
    module = oracle.Module(add.lower(unused, total, x))
    outputs = module.run(unused, total, x)
    assert (outputs.results[0], total[...].tolist(), calls[...]) == (6, [2, 3], 1)
    assert [ref.tolist() for ref in outputs.refs] == [X.tolist(), [2, 3], 1]

    before = np.array(total[...])
    results = add(unused, total, x)
    after = [X, total, calls[...]]
    calls[...] = 1
    oracle.assert_conforms(module, X, before, x, results=results, refs=after)
    assert (before.tolist(), calls[...]) == ([2, 3], 1)
    with pytest.raises(oracle.MismatchError):
        oracle.assert_conforms(module, X, before, x, results=results, refs=[X, before, 2])
    with pytest.raises(TypeError, match="expected `refs`"):
        oracle.assert_conforms(module, X, before, x, results=results)


def test_a_ref_may_hold_a_random_key():
    @jax.jit
    def advance(state):
        state[...] = jax.random.fold_in(state[...], 1)

    ours, theirs = jax.new_ref(jax.random.key(0)), jax.new_ref(jax.random.key(0))
    assert oracle.run(advance.lower(ours), ours).results is None
    advance(theirs)
    assert ours[...] == theirs[...]
