"""Looking for inputs on which two programs differ."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from numpy.typing import ArrayLike

from . import _native
from ._diagnostics import Diagnostic
from ._module import Module, Program, _load
from ._types import Array, Outputs, RunOptions


@dataclass(frozen=True, eq=False)
class Counterexample:
    """Inputs on which two programs differ, with both answers. `after` is `None` if the second program fails."""

    arguments: list[Array]
    infeed: list[Array]
    before: Outputs
    after: Outputs | None


class Equivalence:
    """What `equiv` found. `str` gives what `stablehlo-conform equiv` prints."""

    def __init__(self, found: _native.Equivalence) -> None:
        self._found = found

    @property
    def verdict(self) -> str:
        """`"wrong"` if there is a counterexample, `"unjudged"`, or `"pass"`, which is no proof."""
        return self._found.verdict()

    @property
    def tried(self) -> int:
        """How many of the inputs that were tried count."""
        return self._found.tried()

    @property
    def diagnostic(self) -> Diagnostic | None:
        """The difference, or why the programs cannot be compared."""
        return self._found.diagnostic()

    @property
    def counterexample(self) -> Counterexample | None:
        """The inputs, made as plain as the search could."""
        if (found := self._found.counterexample()) is None:
            return None
        inputs, before, after = found
        return Counterexample(*inputs, Outputs(*before), None if after is None else Outputs(*after))

    def write_case(self, folder: str | os.PathLike[str]) -> bool:
        """Writes the counterexample as a case, and says whether there was one."""
        return self._found.write_case(Path(folder))

    def __str__(self) -> str:
        diagnostic = self.diagnostic
        return (f"{diagnostic.report}\n" if diagnostic else "") + self._found.summary()

    def __repr__(self) -> str:
        return f"<stablehlo_oracle.Equivalence: {self.verdict}>"


def equiv(
    before: Program | Module,
    after: Program | Module,
    *,
    fixed: Mapping[int, ArrayLike] | None = None,
    finite: bool = False,
    seed: int = 0,
    effort: int = 1,
    profile: str | os.PathLike[str] | None = None,
    **options: Unpack[RunOptions],
) -> Equivalence:
    """Looks for inputs on which two programs differ by more than rounding. A difference raises nothing here.

    `fixed` maps positions among the program's own flat arguments to values that stay as they are. `finite` is for a
    pass that assumes that there is no NaN or infinity. The options are those of `Module.run`, with `timeout` for the
    whole search, and without `infeed`, which is made up too.
    """
    if options.get("infeed") is not None:
        raise TypeError("equiv makes up the infeed itself")
    fixed = fixed or {}
    manner = (finite, seed, effort, None if profile is None else os.fspath(profile))
    old, new = _load(before)._loaded, _load(after)._loaded
    return Equivalence(old.equiv(new, list(fixed), list(fixed.values()), manner, _native.Options(**options)))
