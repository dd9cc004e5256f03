"""The platform `oracle` in JAX. JAX chooses its platforms once, so each test has a process of its own."""

import os
import subprocess
import sys
import textwrap

import pytest

pytest.importorskip("jax")

PRELUDE = """
import jax, jax.numpy as jnp, ml_dtypes, numpy as np, pytest
from jax.sharding import Mesh, NamedSharding, PartitionSpec as P
from numpy.testing import assert_allclose, assert_array_equal
"""


def python(script, *, succeeds=True, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("JAX_", "XLA_"))}
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", PRELUDE + textwrap.dedent(script)],
        env=inherited | {"JAX_PLATFORMS": "oracle"} | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (done.returncode == 0) == succeeds, done.stderr
    return done


def test_nothing_changes_unless_the_platform_is_asked_for():
    script = """
        from jax._src import callback, xla_bridge
        before = callback.emit_python_callback
        assert jnp.ones(2).sum() == 2
        assert "oracle" not in xla_bridge.known_platforms() and callback.emit_python_callback is before
    """
    assert "oracle" not in python(script, JAX_PLATFORMS="").stderr


def test_everyday_programs():
    script = """
        assert jax.default_backend() == "oracle"
        x = np.linspace(-1, 1, 12).reshape(3, 4)
        assert_allclose(jax.jit(jax.grad(lambda x: jnp.tanh(x).sum()))(x), 1 - np.tanh(x) ** 2, rtol=1e-14)
        assert jnp.float32(1e-38) / 4 == np.float32(1e-38) / 4 != 0

        for dtype in (bool, np.uint64, np.complex128, ml_dtypes.int4, ml_dtypes.bfloat16, ml_dtypes.float4_e2m1fn):
            array = np.arange(-3, 3).reshape(2, 3).astype(dtype)
            for view in (array, array.T, array[::-1, ::2], array[:0]):
                assert np.asarray(jax.device_put(view).T).tobytes() == view.T.tobytes(), dtype

        a = x @ x.T + np.eye(3)
        assert_allclose(jnp.linalg.inv(a), np.linalg.inv(a), atol=1e-14)
        assert_allclose(jnp.sort(jnp.linalg.eigvals(a).real), jnp.linalg.eigvalsh(a), rtol=1e-13)

        cpu = jax.devices("cpu")[0]
        there = jax.device_put(jnp.asarray(x), cpu) * 2
        assert_array_equal(jax.device_put(there, jax.devices()[0]) / 2, x)
    """
    assert python(script, JAX_ENABLE_X64="1").stderr == ""


@pytest.mark.parametrize("x64", ["0", "1"])
def test_a_scatter_drops_a_window_that_is_partly_out_of_range(x64):
    script = """
        from jax import lax
        numbers = lax.ScatterDimensionNumbers((1,), (), (0,))
        cpu = jax.devices("cpu")[0]
        for kind in ("", "_add", "_sub", "_mul", "_min", "_max"):
            scatter = getattr(lax, "scatter" + kind)
            for dtype in (np.int8, np.uint8, np.int32, np.uint32):
                starts = np.array([[4], [1], [-1], [7]]).astype(dtype)
                operands = np.full(5, 4.0), starts, np.arange(8.0).reshape(4, 2) * 2
                assert_array_equal(scatter(*operands, numbers), scatter(*jax.device_put(operands, cpu), numbers))
        assert_array_equal(lax.scatter(*operands, numbers, mode="drop"), [4, 4, 6, 4, 4])

        add = lambda *operands: lax.scatter_add(*operands, numbers)
        halves = jax.shard_map(add, mesh=Mesh(jax.devices(), "x"), in_specs=P("x"), out_specs=P("x"))
        assert_array_equal(halves(np.zeros(6), np.array([[2], [1]]), np.ones((2, 2))), [0, 0, 0, 0, 1, 1])
    """
    python(
        script, JAX_ENABLE_X64=x64, JAX_NUMPY_RANK_PROMOTION="raise", STABLEHLO_ORACLE_OPTIONS="sanitize=true,devices=2"
    )


def test_the_algorithms_of_accelerators_may_be_named():
    python("""
        from jax.lax import linalg
        a = np.float32([[2, 1], [1, 2]])
        for implementation in linalg.EighImplementation:
            assert_allclose(linalg.eigh(a, implementation=implementation)[1], [1, 3], rtol=1e-6)
        for algorithm in linalg.SvdAlgorithm:
            assert_allclose(linalg.svd(a, compute_uv=False, algorithm=algorithm), [3, 1], rtol=1e-6)
    """)


def test_donation_reuses_memory_and_spares_what_shares_it():
    python("""
        step = jax.jit(lambda x: x.at[0].set(7), donate_argnums=0)
        x = jnp.arange(4096.0)
        address = x.unsafe_buffer_pointer()
        y = step(x)
        assert x.is_deleted() and y.unsafe_buffer_pointer() == address

        x = jnp.arange(4096.0)
        copy, view = jnp.copy(x), np.asarray(x)
        assert (step(x)[0], copy[0], view[0]) == (7, 0, 0)

        with pytest.raises(jax.errors.JaxRuntimeError, match="one buffer, which is donated"):
            jax.jit(lambda a, b: a + b, donate_argnums=0)(copy, copy)
        assert copy[1] == 1
    """)


def test_several_devices():
    script = """
        mesh = Mesh(np.array(jax.devices())[[2, 0, 3, 1]].reshape(2, 2), ("x", "y"))
        whole = np.arange(32.0, dtype=np.float32).reshape(4, 8)
        x = jax.device_put(whole, NamedSharding(mesh, P("y", "x")))

        doubled = jax.jit(lambda x: (x * 2).T)(x)
        assert doubled.sharding.is_equivalent_to(NamedSharding(mesh, P("x", "y")), 2)
        for shard in doubled.addressable_shards:
            assert_array_equal(shard.data, (whole * 2).T[shard.index])

        assert x[np.array([0, 3, 1])].sharding.shard_shape((3, 8)) == (3, 4)

        uneven = jax.jit(lambda x: jax.lax.with_sharding_constraint(x[0, :6], NamedSharding(mesh, P(("x", "y")))))
        assert_array_equal(uneven(x), whole[0, :6])
        assert uneven(x).sharding.shard_shape((6,)) == (3,)
        assert uneven.lower(x).compile().as_text() is None

        total = jax.shard_map(lambda x: jax.lax.psum(x, "x"), mesh=mesh, in_specs=P("y", "x"), out_specs=P("y"))(x)
        assert_array_equal(total, whole[:, :4] + whole[:, 4:])
        assert_array_equal(jax.pmap(lambda x: x - jax.lax.pmax(x, "i"), "i")(whole), whole - whole[3])

        show = jax.shard_map(lambda x: jax.debug.print("{}", x[0, 0]), mesh=mesh, in_specs=P("y", "x"), out_specs=None)
        jax.jit(show)(x)

        with jax.set_mesh(jax.make_mesh((4,), ("x",), axis_types=(jax.sharding.AxisType.Explicit,))):
            a, b = jax.device_put(whole, P(None, "x")), jax.device_put(whole.T, P("x"))
            partial = jnp.dot(a, b, out_sharding=P(unreduced={"x"}))
            assert_array_equal(jax.reshard(partial, P()), whole @ whole.T)
    """
    assert sorted(map(float, python(script, JAX_NUM_CPU_DEVICES="4").stdout.split())) == [0, 4, 16, 20]


def test_callbacks():
    script = """
        @jax.jit
        def f(x):
            jax.lax.fori_loop(0, 2, lambda i, _: jax.debug.print("trip {}", i, ordered=True), None)
            return jax.pure_callback(np.cumsum, jax.typeof(x), x) + 1

        assert_array_equal(f(jnp.arange(4.0)), [1, 2, 4, 7])

        def fail(x):
            raise ValueError("no such luck")

        with pytest.raises(jax.errors.JaxRuntimeError, match="no such luck"):
            jax.jit(lambda x: jax.pure_callback(fail, jax.typeof(x), x))(jnp.ones(2))
    """
    assert python(script).stdout == "trip 0\ntrip 1\n"


def test_the_sanitizer_names_the_line_of_python():
    script = "print(jax.jit(lambda x: jax.lax.div(x, x - x))(jnp.arange(1, 3)))"
    line = f"<string>:{PRELUDE.count(chr(10)) + 1}"
    failed = python(script, succeeds=False, JAX_PJRT_CLIENT_CREATE_OPTIONS="sanitize:true;engine:reference")
    assert "the spec leaves open" in failed.stderr and line in failed.stderr
    warned = python(script, STABLEHLO_ORACLE_OPTIONS="sanitize=warn")
    assert warned.stdout == "[-1 -1]\n" and line in warned.stderr


def test_a_wrong_option_is_refused():
    failed = python("jax.devices()", succeeds=False, STABLEHLO_ORACLE_OPTIONS="sanitise=true")
    assert 'there is no option "sanitise"' in failed.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_repeated_runs_leak_nothing():
    python("""
        import resource

        def resident():
            with open("/proc/self/statm") as file:
                return int(file.read().split()[1]) * resource.getpagesize()

        f, x = jax.jit(lambda x: x * 2 + 1), np.ones(1024, np.float32)
        sizes = []
        for runs in (1000, 10_000):
            for _ in range(runs):
                np.asarray(f(x))
            sizes.append(resident())
        assert sizes[1] - sizes[0] < 1 << 20, sizes
    """)
