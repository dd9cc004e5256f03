"""Programs from JAX. They are known by their attributes, so JAX is imported only by whoever made them."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

import numpy as np

from . import _native
from ._arrays import as_array
from ._types import Array

Kind = Literal["array", "float0", "token", "ref"]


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


class Leaf(NamedTuple):
    """One leaf of a function's arguments."""

    kind: Kind
    dtype: Any
    is_kept: bool
    """JAX drops an argument that is not used."""

    @property
    def is_tensor(self) -> bool:
        return self.is_kept and self.kind != "token"


@dataclass(frozen=True)
class SizeSolver:
    """The `@main` of a `Lowered` takes each symbolic size. An export that only returns them finds and checks them."""

    artifact: bytes
    positions: tuple[int, ...]
    """The leaves whose shapes are symbolic."""

    @staticmethod
    def of(in_tree: Any, avals: Sequence[Any], names: Sequence[str]) -> "SizeSolver":
        jax = sys.modules["jax"]
        symbolic = {
            position: size
            for position, aval in enumerate(avals)
            for size in getattr(aval, "shape", ())
            if jax.export.is_symbolic_dim(size)
        }
        sizes = jax.export.symbolic_shape(", ".join(names), scope=next(iter(symbolic.values())).scope)
        arguments, keywords = in_tree.unflatten(
            jax.ShapeDtypeStruct(aval.shape, np.uint8) if position in symbolic else None
            for position, aval in enumerate(avals)
        )
        solve = jax.jit(lambda *args, **kwargs: [jax.numpy.array(size) for size in sizes])
        return SizeSolver(jax.export.export(solve)(*arguments, **keywords).mlir_module_serialized, tuple(symbolic))

    def solve(self, leaves: Sequence[Any]) -> list[Array]:
        blanks = [np.zeros(np.shape(leaves[position]), np.uint8) for position in self.positions]
        return self._module.run(blanks, _native.Options())[0]

    @cached_property
    def _module(self) -> _native.Module:
        return _native.Module("<jax>", self.artifact, False, False)

    def __reduce__(self) -> tuple[Any, ...]:
        return SizeSolver, (self.artifact, self.positions)


@dataclass(frozen=True)
class Convention:
    """How the arguments and results of a JAX function map to those of its `@main`.

    `@main` takes the platform, the symbolic sizes, the constants, the kept arguments and the refs that the function
    closes over. It returns the results, and then the last value of each ref that it took.
    """

    in_tree: Any
    out_tree: Any
    inputs: tuple[Leaf, ...]
    """The function's own leaves, and then the refs that it closes over."""
    outputs: tuple[Kind, ...]
    platform: tuple[Array, ...]
    sizes: SizeSolver | None = None
    constants: tuple[Array, ...] = ()
    closed_over: tuple[Any, ...] = ()

    def leaves(self, positional: Sequence[Any], keywords: Mapping[str, Any]) -> list[Any]:
        """What a call gives for each of `inputs`."""
        try:
            return [*self.in_tree.flatten_up_to((tuple(positional), dict(keywords))), *self.closed_over]
        except ValueError as error:
            raise TypeError(f"expected arguments like {self.in_tree}, without the static ones") from error

    def arguments(self, leaves: Sequence[Any]) -> list[Array]:
        pairs = zip(leaves, self.inputs, strict=True)
        own = [_as_jax_takes(given, leaf.dtype) for given, leaf in pairs if leaf.is_tensor]
        return [*self.platform, *(self.sizes.solve(leaves) if self.sizes else ()), *self.constants, *own]

    def finish(self, leaves: Sequence[Any], tensors: Sequence[Array]) -> tuple[Any, list[Array]]:
        """The pytree of results, and the last value of each ref. A `jax.Ref` is updated, as a call updates it."""
        rest = iter(tensors)
        results = self.out_tree.unflatten([_result(kind, rest) for kind in self.outputs])
        refs = []
        for given, leaf in zip(leaves, self.inputs, strict=True):
            if leaf.kind == "ref":
                refs.append(next(rest) if leaf.is_kept else _numbers(given))
                if leaf.is_kept and _is_ref(given):
                    _store(given, refs[-1])
        return results, refs

    def flat_results(self, results: Any) -> list[Array]:
        try:
            leaves = self.out_tree.flatten_up_to(results)
        except ValueError as error:
            raise TypeError(f"expected results like {self.out_tree}") from error
        return [_numbers(leaf) for leaf, kind in zip(leaves, self.outputs, strict=True) if kind != "token"]

    def flat_refs(self, refs: Sequence[Any] | None) -> list[Array]:
        """What `@main` returns after the results."""
        wanted = [leaf for leaf in self.inputs if leaf.kind == "ref"]
        if refs is None and not any(leaf.is_kept for leaf in wanted):
            return []
        if refs is None or len(refs) != len(wanted):
            raise TypeError(
                f"expected `refs` with the back end's last value of each of the function's {len(wanted)} refs; "
                "the arguments must hold their values from before the back end's call"
            )
        return [_numbers(ref) for ref, leaf in zip(refs, wanted, strict=True) if leaf.is_kept]


def unpack(program: Any) -> tuple[bytes, Convention]:
    """The module of a `Lowered` or an `Exported`, and the way to call it."""
    if not isinstance(exported := program, Exported):
        return program.as_text(debug_info=True).encode(), _convention_of_lowered(program)
    inputs = _inputs(program.in_avals, program.module_kept_var_idx)
    outputs = tuple(map(_kind, program.out_avals))
    convention = Convention(program.in_tree, program.out_tree, inputs, outputs, _platform(program.platforms))
    return exported.mlir_module_serialized, convention


def _convention_of_lowered(program: Any) -> Convention:
    """`Lowered` has no public word on the arguments that it drops, nor on those that it adds."""
    facts = program._lowering.compile_args
    constants = tuple(map(_numbers, getattr(program._lowering, "const_args", ())))
    avals = [info._aval for info in program.in_tree.flatten_up_to(program.args_info)]
    inputs = _inputs(avals, [position - len(constants) for position in facts["kept_var_idx"]])
    closed_over = tuple(facts["mut"].in_mut) if facts.get("mut") else ()
    shapes = facts["shape_poly_state"]
    names = shapes.dim_vars[shapes.has_platform_index_argument :]
    return Convention(
        program.in_tree,
        program.out_tree,
        (*inputs, *(Leaf("ref", None, is_kept=True) for _ in closed_over)),
        tuple(map(_kind, facts["global_out_avals"][: program.out_tree.num_leaves])),
        _platform(shapes.lowering_platforms) if shapes.has_platform_index_argument else (),
        SizeSolver.of(program.in_tree, avals, names) if names else None,
        constants,
        closed_over,
    )


def _inputs(avals: Sequence[Any], kept: Sequence[int]) -> tuple[Leaf, ...]:
    positions = set(kept)
    return tuple(
        Leaf(_kind(aval), getattr(aval, "dtype", None), position in positions) for position, aval in enumerate(avals)
    )


def _platform(platforms: Sequence[str]) -> tuple[Array, ...]:
    index = platforms.index("cpu") if "cpu" in platforms else 0
    return (np.array(index, np.int32),) if len(platforms) > 1 else ()


def _kind(aval: Any) -> Kind:
    if hasattr(aval, "inner_aval"):
        return "ref"
    if not hasattr(aval, "dtype"):
        return "token"
    return "float0" if aval.dtype == sys.modules["jax"].dtypes.float0 else "array"


def _result(kind: Kind, tensors: Iterator[Array]) -> Any:
    jax = sys.modules["jax"]
    if kind == "token":
        return jax.lax.create_token()
    tensor = next(tensors)
    return np.zeros(tensor.shape, jax.dtypes.float0) if kind == "float0" else tensor


def _is_ref(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules["jax"], "Ref", ()))


def _is_key(value: Any) -> bool:
    jax = sys.modules["jax"]
    return hasattr(value, "aval") and jax.dtypes.issubdtype(value.dtype, jax.dtypes.prng_key)


def _store(ref: Any, value: Array) -> None:
    random = sys.modules["jax"].random
    ref[...] = random.wrap_key_data(value, impl=random.key_impl(ref[...])) if _is_key(ref) else value


def _numbers(leaf: Any) -> Array:
    """A program holds a random key as its data, and `float0` as booleans that are all false."""
    jax = sys.modules["jax"]
    if getattr(leaf, "dtype", None) == jax.dtypes.float0:
        return np.zeros(leaf.shape, np.bool_)
    value = leaf[...] if _is_ref(leaf) else leaf
    return as_array(jax.random.key_data(value) if _is_key(value) else value)


def _as_jax_takes(leaf: Any, wanted: Any) -> Array:
    """JAX rounds doubles to singles, unless it is told to keep 64 bits."""
    array = _numbers(leaf)
    is_rounded = (array.dtype, wanted) in [(np.float64, np.float32), (np.complex128, np.complex64)]
    return array.astype(wanted) if is_rounded else array
