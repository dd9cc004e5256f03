"""The rules by which JAX lowers its primitives for our platform."""

from collections import ChainMap
from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import lax
from jax._src.interpreters import mlir

# The CPU's rules for these work around limits of XLA. We take what any other back end is given.
_PORTABLE_PRIMITIVES = {"conv_general_dilated", "dot_general", "dot_general_ext", "random_gamma_grad"}
_SCATTERS = (
    lax.scatter_p,
    lax.scatter_add_p,
    lax.scatter_sub_p,
    lax.scatter_mul_p,
    lax.scatter_min_p,
    lax.scatter_max_p,
)
_ACCELERATOR_ALGORITHMS = {"JACOBI", "POLAR", "QDWH"}


def register(platform: str) -> None:
    """We have the routines that JAX calls on a CPU, such as LAPACK's. Rules that are registered later count too."""
    rules: dict[str, Any] = mlir._platform_specific_lowerings
    portable = {key: rule for key, rule in mlir._lowerings.items() if key.name in _PORTABLE_PRIMITIVES}
    rules[platform] = ChainMap(rules[platform], portable, rules["cpu"])
    for scatter in _SCATTERS:
        mlir.register_lowering(scatter, partial(_lower_scatter, scatter), platform=platform)
    for spectral in (lax.linalg.eigh_p, lax.linalg.svd_p):
        mlir.register_lowering(spectral, partial(_lower_spectral, rules["cpu"][spectral].rule), platform=platform)


def _lower_spectral(cpu_rule: Any, ctx: Any, operand: Any, **params: Any) -> Any:
    """A program that names an algorithm of a GPU or a TPU gets the same factors by ours."""
    if getattr(params.get("algorithm"), "name", None) in _ACCELERATOR_ALGORITHMS:
        params["algorithm"] = None
    return cpu_rule(ctx, operand, **params)


def _lower_scatter(scatter: Any, ctx: Any, *operands: Any, **params: Any) -> Any:
    """JAX promises to drop a window that is partly out of range, where StableHLO applies the part inside."""
    operand, _, updates = ctx.avals_in
    numbers = params["dimension_numbers"]
    absent = (*numbers.inserted_window_dims, *numbers.operand_batching_dims)
    spanned = [axis for axis in range(operand.ndim) if axis not in absent]
    window = {axis: updates.shape[source] for axis, source in zip(spanned, numbers.update_window_dims, strict=True)}
    sizes = {axis: window.get(axis, 1) for axis in numbers.scatter_dims_to_operand_dims}
    if params["mode"] != lax.GatherScatterMode.FILL_OR_DROP or all(size == 1 for size in sizes.values()):
        return mlir._lowerings[scatter].rule(ctx, *operands, **params)

    def drop_whole_windows(operand: Any, indices: Any, updates: Any) -> Any:
        starts = indices if indices.dtype.itemsize >= 4 else indices.astype("int32")
        last = jnp.array([operand.shape[axis] - size for axis, size in sizes.items()], starts.dtype)
        is_inside = (starts >= 0) & (starts <= lax.broadcast_to_rank(last, starts.ndim))
        starts = jnp.where(is_inside, starts, starts.dtype.type(jnp.iinfo(starts).max))
        unchecked = {
            "mode": lax.GatherScatterMode.PROMISE_IN_BOUNDS,
            "indices_are_sorted": False,
            "unique_indices": False,
        }
        return scatter.bind(operand, starts, updates, **params | unchecked)

    return mlir.lower_fun(drop_whole_windows, multiple_results=False)(ctx, *operands)
