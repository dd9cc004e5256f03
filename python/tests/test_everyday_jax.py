"""Everyday functions of JAX give XLA's values, in each form in which JAX saves a program.

Each family is one program, since compiling is most of the time.
"""

import numpy as np
import pytest
import stablehlo_oracle as oracle

jax = pytest.importorskip("jax")
pytest.importorskip("flatbuffers")
from jax import nn, random  # noqa: E402
from jax import numpy as jnp  # noqa: E402
from jax.scipy import fft, integrate, linalg, ndimage, signal, special, stats  # noqa: E402
from jax.scipy.sparse.linalg import cg  # noqa: E402

RNG = np.random.default_rng(0)
X = RNG.standard_normal((4, 6), np.float32)
ARGUMENTS = {
    "x": X,
    "y": RNG.standard_normal((4, 6), np.float32),
    "v": RNG.standard_normal(12, np.float32),
    "p": RNG.uniform(0.05, 0.95, (4, 6)).astype(np.float32),
    "i": RNG.integers(0, 6, (4, 6), np.int32),
    "a": X @ X.T + np.eye(4, dtype=np.float32),
    "k": np.uint32([0, 42]),
}


def calls(module, arguments, names):
    """The functions `names` of `module`, each on the arguments that the letters name."""

    def call(name):
        return lambda given: getattr(module, name)(*(given[letter] for letter in arguments))

    return {name: call(name) for name in names.split()}


def each(**functions):
    """Functions whose parameters name their arguments."""

    def call(function):
        return lambda given: function(
            *(given[letter] for letter in function.__code__.co_varnames[: function.__code__.co_argcount])
        )

    return {name: call(function) for name, function in functions.items()}


def draws(names, *parameters):
    def draw(name):
        return lambda given: getattr(random, name)(given["k"], *parameters, shape=(8,))

    return {name: draw(name) for name in names.split()}


def magnitudes(arrays):
    """Each vector of a decomposition may have either sign."""
    return [abs(array) for array in arrays]


FAMILIES = {
    "numpy elementwise": {
        **calls(jnp, "x", "sin cos tan sinh cosh tanh arctan arcsinh exp exp2 expm1 cbrt square reciprocal sinc i0"),
        **calls(jnp, "x", "floor ceil round trunc sign signbit frexp modf deg2rad isfinite nan_to_num spacing"),
        **calls(jnp, "p", "log log2 log10 log1p sqrt arcsin arccos arctanh"),
        **calls(jnp, "xy", "arctan2 hypot logaddexp logaddexp2 maximum fmin mod floor_divide copysign nextafter"),
        **calls(jnp, "xy", "heaviside isclose"),
        **calls(jnp, "px", "power"),
        **calls(jnp, "xi", "ldexp"),
        **each(
            clip=lambda x: jnp.clip(x, -0.5, 0.5),
            gcd=lambda i: jnp.gcd(i * 6, 20),
            bitwise_count=lambda i: jnp.bitwise_count(i << 3 ^ i),
            angle=lambda x, y: jnp.angle(jnp.exp(x + 1j * y)),
            bfloat16=lambda x: x.astype(jnp.bfloat16),
        ),
    },
    "numpy statistics": {
        **calls(jnp, "x", "sum prod mean std var median ptp argmax argmin cumsum cumprod nanmean cov corrcoef"),
        **calls(jnp, "x", "count_nonzero diff gradient trapezoid unwrap"),
        **calls(jnp, "v", "histogram"),
        **each(
            percentile=lambda x: jnp.percentile(x, 30, axis=1),
            average=lambda x, p: jnp.average(x, 0, p),
            bincount=lambda i: jnp.bincount(i.ravel(), length=6),
            polyval=lambda v, p: jnp.polyval(v, p),
            polyfit=lambda v, x: jnp.polyfit(v, x.ravel()[:12], 2),
            interp=lambda x, v: jnp.interp(x, jnp.sort(v), v),
            convolve=lambda v: jnp.convolve(v, v[:3]),
            linspace=lambda v: jnp.linspace(v[0], v[1], 7),
        ),
    },
    "numpy indexing": {
        **calls(jnp, "x", "sort argsort flip rot90 tril triu diag trace"),
        **calls(jnp, "i", "packbits lexsort"),
        **each(
            where=lambda x, y: jnp.where(x > 0, x, y),
            take_along_axis=lambda x, i: jnp.take_along_axis(x, i, 1),
            scatter_add=lambda v, i, x: v.at[i].add(x),
            roll=lambda x, i: jnp.roll(x, i[0, 0], 1),
            pad=lambda x: jnp.pad(x, 2, "reflect"),
            tile=lambda x: jnp.tile(x, (2, 1)),
            repeat=lambda x, i: jnp.repeat(x[0], i[0], total_repeat_length=9),
            meshgrid=lambda v: jnp.meshgrid(v[:2], v[2:5]),
            unique=lambda i: jnp.unique(i, size=6, return_counts=True),
            nonzero=lambda i: jnp.nonzero(i, size=10),
            searchsorted=lambda v, x: jnp.searchsorted(jnp.sort(v), x),
            isin=lambda i: jnp.isin(i, i[0, :2]),
            partition=lambda v: jnp.partition(v, 4),
            top_k=lambda x: jax.lax.top_k(x, 2),
        ),
    },
    "numpy linear algebra": {
        **calls(jnp, "xy", "inner outer kron vdot tensordot"),
        **calls(jnp.linalg, "a", "inv det slogdet cholesky eigvalsh matrix_rank cond"),
        **calls(jnp.linalg, "x", "norm pinv svdvals"),
        **calls(jnp.linalg, "ax", "solve matmul"),
        **calls(jnp.fft, "x", "fft ifft rfft irfft fft2 rfft2 fftshift"),
        **each(
            einsum=lambda x, y, a: jnp.einsum("ij,kj,kl->il", x, y, a),
            cross=lambda x, y: jnp.cross(x[:, :3], y[:, :3]),
            matrix_power=lambda a: jnp.linalg.matrix_power(a, 3),
            lstsq=lambda x, y: jnp.linalg.lstsq(x.T, y.T)[0],
            qr=lambda x: magnitudes(jnp.linalg.qr(x.T)),
            svd=lambda x: magnitudes(jnp.linalg.svd(x, full_matrices=False)),
            eigh=lambda a: magnitudes(jnp.linalg.eigh(a)),
            eigvals=lambda x: jnp.sort(abs(jnp.linalg.eigvals(x[:, :4]))),
        ),
    },
    "nn": {
        **calls(nn, "x", "relu relu6 leaky_relu elu selu celu gelu silu mish glu sigmoid log_sigmoid softplus"),
        **calls(nn, "x", "soft_sign squareplus hard_tanh hard_swish softmax log_softmax logsumexp standardize"),
        **each(
            exact_gelu=lambda x: nn.gelu(x, approximate=False),
            one_hot=lambda i: nn.one_hot(i, 6),
            attention=lambda x, y: nn.dot_product_attention(*(z.reshape(4, 2, 3) for z in (x, y, y)), is_causal=True),
            he_normal=lambda k: nn.initializers.he_normal()(k, (3, 4)),
            glorot_uniform=lambda k: nn.initializers.glorot_uniform()(k, (3, 4)),
            orthogonal=lambda k: nn.initializers.orthogonal()(k, (3, 3)),
            gradient=lambda x, y: jax.grad(lambda x: (nn.log_softmax(nn.gelu(x)) * y).sum())(x),
        ),
    },
    "random": {
        **draws("bits uniform normal exponential laplace logistic gumbel cauchy bernoulli rademacher"),
        **draws("truncated_normal", -1, 3),
        **calls(random, "k", "split"),
        **calls(random, "kv", "permutation"),
        **calls(random, "kx", "categorical"),
        **each(
            randint=lambda k: random.randint(k, (8,), -1, 30),
            fold_in=lambda k, i: random.fold_in(k, i[0, 0]),
            choice=lambda k, v, p: random.choice(k, v, (4,), replace=False, p=p.ravel()[:12]),
            multivariate_normal=lambda k, a: random.multivariate_normal(k, a[0], a),
        ),
    },
    "random by rejection": {
        **draws("gamma poisson t", 3.0),
        **draws("binomial", 20, 0.3),
        **calls(random, "kp", "dirichlet"),
    },
    "scipy special": {
        **calls(special, "x", "erf erfc ndtr log_ndtr expit i0e i1 gamma"),
        **calls(special, "p", "erfinv ndtri logit gammaln digamma entr spence"),
        **calls(special, "ip", "xlogy polygamma"),
        **calls(special, "pp", "betaln gammainc gammaincc"),
        **calls(special, "ppp", "betainc"),
        **calls(special, "i", "factorial"),
        **each(zeta=lambda p: special.zeta(2 + p, p)),
    },
    "scipy": {
        **calls(linalg, "a", "cholesky lu_factor lu"),
        **calls(linalg, "ax", "solve_triangular block_diag"),
        **calls(linalg, "v", "toeplitz"),
        **calls(fft, "x", "dct idct"),
        **calls(signal, "xy", "convolve2d correlate fftconvolve"),
        **calls(signal, "v", "detrend"),
        **calls(integrate, "x", "trapezoid"),
        **calls(stats, "v", "rankdata sem"),
        **each(
            expm=lambda a: linalg.expm(a / 8),
            cho_solve=lambda a, x: linalg.cho_solve(linalg.cho_factor(a), x),
            cg=lambda a, v: cg(a, v[:4])[0],
            map_coordinates=lambda x, p: ndimage.map_coordinates(x, list(3 * p[:2]), order=1),
            norm=lambda x: (stats.norm.logpdf(x), stats.norm.cdf(x)),
            student=lambda x: stats.t.logpdf(x, 3),
            beta=lambda p: stats.beta.pdf(p, 2, 3),
            poisson=lambda i, p: stats.poisson.pmf(i, p),
            multivariate_normal=lambda x, a: stats.multivariate_normal.logpdf(x.T, a[0], a),
        ),
    },
}


@pytest.mark.parametrize("family", FAMILIES)
def test_each_saved_form_gives_the_values_of_xla(family):
    def results_by_name(given):
        return {name: jax.tree.leaves(call(given)) for name, call in FAMILIES[family].items()}

    program = jax.jit(results_by_name, keep_unused=True)
    lowered, exported = program.lower(ARGUMENTS), jax.export.export(program)(ARGUMENTS)
    expected = jax.tree.leaves_with_path(lowered.compile()(ARGUMENTS))
    forms = {
        "text": exported.mlir_module(),
        "artifact": exported.mlir_module_serialized,
        "serialized": exported.serialize(),
        # An export avoids the newest ops and calls, for the sake of older readers.
        "lowered text": lowered.as_text(),
    }
    wrong = []
    for form, content in forms.items():
        results = oracle.run(content, *jax.tree.leaves(ARGUMENTS)).results
        for ours, (path, theirs) in zip(results, expected, strict=True):
            if not agree(ours, np.asarray(theirs)):
                wrong.append(f"{jax.tree_util.keystr(path)} as {form}: {ours} is not {theirs}")
    assert not wrong


def agree(ours, theirs):
    if (ours.dtype, ours.shape) != (theirs.dtype, theirs.shape):
        return False
    if not np.issubdtype(theirs.dtype, np.inexact):
        return np.array_equal(ours, theirs)
    return np.allclose(ours, theirs, rtol=2e-5, atol=2e-6 * min(abs(theirs).max(), 10))
