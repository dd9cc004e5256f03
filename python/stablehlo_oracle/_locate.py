"""Finding the ops that a back end gets wrong."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Unpack

from numpy.typing import ArrayLike

from . import _arrays, _native
from ._diagnostics import Diagnostic
from ._module import Module, Program, _leaves, _load
from ._types import Array, Outputs, RunOptions


class Located:
    """What `locate` found. `str` gives what `stablehlo-conform locate` prints."""

    def __init__(self, found: _native.Located) -> None:
        self._found = found

    @property
    def verdict(self) -> str:
        """`"wrong"` if some op is; else `"unjudged"` if anything is in doubt; else `"pass"`."""
        return self._found.verdict()

    @property
    def wrong(self) -> list[Diagnostic]:
        """One for each op at fault, in the order of the run. An op that only passes an error on has none."""
        return self._found.wrong()

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """One for all ops that are wrong in the same way, and then the doubts."""
        return self._found.diagnostics()

    def to_json(self) -> str:
        """The report of `--json`."""
        return self._found.to_json()

    def to_html(self) -> str:
        """The page of `--html`."""
        return self._found.to_html()

    def write_case(self, folder: str | os.PathLike[str]) -> bool:
        """Writes the first wrong op with its real operands as a case, and says whether there was one."""
        return self._found.write_case(Path(folder))

    def __str__(self) -> str:
        return "\n".join([*(diagnostic.report for diagnostic in self.diagnostics), self._found.summary()])

    def __repr__(self) -> str:
        return f"<stablehlo_oracle.Located: {self._found.summary()}>"


def locate(
    program: Program | Module,
    *arguments: Any,
    backend: Callable[[str, list[Array], list[Array]], Any],
    profile: str | os.PathLike[str] | None = None,
    keywords: Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> Located:
    """Judges each op on the operands that a back end itself computed. The arguments are those of `Module.run`.

    `backend(text, arguments, infeed)` runs `@main` of a program, and returns an array, a sequence of them, or `Outputs`
    if there is an outfeed too. If it raises an exception, the op that it fails on is looked for. A wrong op raises
    nothing here: see `Located.verdict`.
    """

    def call(text: str, inputs: list[Array], infeed: list[Array]) -> tuple[list[ArrayLike], list[ArrayLike]]:
        answer = backend(text, inputs, infeed)
        outputs = answer if isinstance(answer, Outputs) else Outputs(answer)
        return _arrays.as_list(outputs.results), list(outputs.outfeed)

    module = _load(program)
    convention = module._convention_of(options)
    leaves = _leaves(convention, arguments, keywords)
    flat = convention.arguments(leaves) if convention else leaves
    allowed = None if profile is None else os.fspath(profile)
    return Located(module._loaded.locate(flat, call, allowed, _native.Options(**options)))
