"""The plain values that go into a run and come out of one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._diagnostics import Diagnostic

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Type:
    """The declared type of a tensor. `str` gives its MLIR text."""

    text: str
    dtype: np.dtype[Any] | None
    """For a quantized type, that of its integers."""
    shape: tuple[int | None, ...] | None
    """A dynamic size is `None`, and so is the shape of an unranked tensor."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Function:
    """A function, as a run sees it: tuples are flattened, and tokens are left out."""

    name: str
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]


@dataclass(frozen=True, eq=False)
class Call:
    """One execution of a `stablehlo.custom_call`: tuples are flattened, and tokens are left out."""

    target: str
    operands: list[Array]
    result_types: list[Type]
    attributes: dict[str, Any]
    """The entries of a dictionary `backend_config`, and the op's own attributes."""


@dataclass(frozen=True, eq=False)
class Outputs:
    """What a run gave."""

    results: Any
    """A list of arrays. For a program from JAX, the pytree that the function returns."""
    outfeed: list[Array] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    refs: list[Array] = field(default_factory=list)
    """For a program from JAX, the last value of each ref among the arguments, then of each that it closes over."""


class RunOptions(TypedDict, total=False):
    """The keywords of a run. `Module.run` says what they mean."""

    entry: str | None
    infeed: Iterable[ArrayLike | tuple[ArrayLike, ...]] | None
    custom_calls: Mapping[str, Callable[[Call], Any]] | None
    engine: Literal["fast", "reference"]
    threads: int
    timeout: float | None
    max_memory: int | None
    sanitize: bool
