"""Programs from JAX. They are known by their attributes, so JAX is never imported."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ._types import Array


@runtime_checkable
class Lowered(Protocol):
    """`jax.stages.Lowered`"""

    @property
    def args_info(self) -> Any: ...

    def compiler_ir(self) -> Any: ...


@runtime_checkable
class Exported(Protocol):
    """`jax.export.Exported`"""

    @property
    def mlir_module_serialized(self) -> bytes: ...


@dataclass(frozen=True)
class Convention:
    """How the arguments and results of a JAX function map to those of its `@main`."""

    in_tree: Any
    out_tree: Any
    leading: tuple[Array, ...]
    """What `@main` takes before the function's own arguments."""
    kept: tuple[tuple[int, Any], ...]
    """The position and dtype of each leaf that JAX has not dropped as unused."""

    def arguments(self, positional: Sequence[Any], keywords: Mapping[str, Any]) -> list[Array]:
        try:
            leaves = self.in_tree.flatten_up_to((tuple(positional), dict(keywords)))
        except ValueError as error:
            raise TypeError(f"expected arguments like {self.in_tree}, without the static ones") from error
        return [*self.leading, *(_as_jax_takes(leaves[position], dtype) for position, dtype in self.kept)]

    def flat_results(self, results: Any) -> list[Array]:
        try:
            return [_numbers(leaf) for leaf in self.out_tree.flatten_up_to(results)]
        except ValueError as error:
            raise TypeError(f"expected results like {self.out_tree}") from error


def unpack(program: Any) -> tuple[bytes, Convention]:
    """The module of a `Lowered` or an `Exported`, and the way to call it."""
    if isinstance(exported := program, Exported):
        content, kept, inputs = exported.mlir_module_serialized, program.module_kept_var_idx, program.in_avals
        platforms = list(program.platforms)
        platform = platforms.index("cpu") if "cpu" in platforms else 0
        leading = [np.array(platform, np.int32)] if len(platforms) > 1 else []
    else:
        content = program.as_text(debug_info=True).encode()
        inputs = program.in_tree.flatten_up_to(program.args_info)
        # `Lowered` has no public word on which arguments are dropped, nor on constants that have become arguments.
        leading = [_numbers(constant) for constant in getattr(program._lowering, "const_args", ())]
        positions = program._lowering.compile_args["kept_var_idx"]
        kept = [position - len(leading) for position in positions if position >= len(leading)]
    dtypes = tuple((position, inputs[position].dtype) for position in sorted(kept))
    return content, Convention(program.in_tree, program.out_tree, tuple(leading), dtypes)


def _numbers(leaf: Any) -> Array:
    jax = sys.modules.get("jax")
    if jax and isinstance(leaf, jax.Array) and jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key):
        leaf = jax.random.key_data(leaf)
    return np.asarray(leaf)


def _as_jax_takes(leaf: Any, wanted: Any) -> Array:
    """JAX rounds doubles to singles, unless it is told to keep 64 bits."""
    array = _numbers(leaf)
    is_rounded = (array.dtype, wanted) in [(np.float64, np.float32), (np.complex128, np.complex64)]
    return array.astype(wanted) if is_rounded else array
