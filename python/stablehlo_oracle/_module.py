"""A verified program, and the calls that load one for a single use."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, Unpack

from numpy.typing import ArrayLike

from . import _arrays, _jax, _native
from ._comparison import Comparison
from ._diagnostics import Diagnostic
from ._types import Function, Outputs, RunOptions

Program: TypeAlias = str | bytes | bytearray | memoryview | os.PathLike[str] | _jax.Lowered | _jax.Exported

# No program but a lone comment is one line that ends like this.
_FILE_NAME = re.compile(r"[^\n]{1,4096}\.(mlir|mlirbc|jax)")


class _Source(NamedTuple):
    name: str
    content: bytes


def _read(program: Program) -> tuple[_Source, _jax.Convention | None]:
    if isinstance(program, os.PathLike) or (isinstance(program, str) and _FILE_NAME.fullmatch(program)):
        name = os.fsencode(program).decode(errors="replace")
        return _Source(name, Path(program).read_bytes()), None
    if isinstance(program, str):
        return _Source("<program>", program.encode()), None
    if isinstance(program, bytes | bytearray | memoryview):
        return _Source("<program>", bytes(program)), None
    if isinstance(program, _jax.Exported | _jax.Lowered):
        content, convention = _jax.unpack(program)
        return _Source("<jax>", content), convention
    raise TypeError(f"expected text, bytes, a path, or JAX's Lowered or Exported, found {type(program).__name__}")


class Module:
    """A program that has passed the verifier. Load it once and run it often; threads may share it.

    The program is MLIR text, a portable artifact, what `Exported.serialize()` gives, a path, or JAX's `Lowered` or
    `Exported`. A string that is one line and ends in `.mlir` or `.mlirbc` is a path. With `strict`, what only the spec
    forbids is an error too. `str` gives the module as MLIR text.
    """

    _loaded: _native.Module
    _sources: tuple[_Source, ...]

    def __init__(
        self, program: Program = "module {}", *, strict: bool = False, allow_unregistered_dialects: bool = False
    ) -> None:
        source, convention = _read(program)
        self.__setstate__(((source,), (strict, allow_unregistered_dialects), convention))

    @property
    def functions(self) -> list[Function]:
        """The functions of the module, then those of the modules nested in it."""
        return self._loaded.functions()

    @property
    def warnings(self) -> list[Diagnostic]:
        """What the spec forbids and the official verifier accepts, and what is odd about the file."""
        return self._loaded.warnings()

    def define(self, program: Program) -> list[Function]:
        """Adds functions, which may call those already there, and returns them. If it raises, nothing has changed."""
        source, _ = _read(program)
        self._loaded, defined = self._loaded.extended(*source)
        self._sources = (*self._sources, source)
        return defined

    def run(self, *arguments: Any, keywords: Mapping[str, Any] | None = None, **options: Unpack[RunOptions]) -> Outputs:
        """Runs a function.

        Args:
            arguments: An array for each tensor that it takes; for a program from JAX, the function's own arguments.
                An element type is converted only when no value changes.
            keywords: The keyword arguments of a function from JAX.
            entry: The function to run, if not `@main` or the only one.
            infeed: Any iterable of arrays, read only as the program asks. A tuple in it is that many entries.
            custom_calls: For each target, a function from a `Call` to an array, or to a tuple or list of them.
            engine: `"fast"` or `"reference"`. Both give the same bits.
            threads: The most threads to use; 0 is one for each core.
            timeout: Seconds. It ends a single long op too.
            max_memory: The most bytes of tensors and working memory that the run may hold at once.
            sanitize: Warns of each op that meets behaviour which the spec leaves open.
        """
        convention = self._convention_of(options)
        leaves = _leaves(convention, arguments, keywords)
        flat = convention.arguments(leaves) if convention else leaves
        tensors, outfeed, warnings = self._loaded.run(flat, _native.Options(**options))
        results, refs = convention.finish(leaves, tensors) if convention else (tensors, [])
        return Outputs(results, outfeed, warnings, refs)

    def _convention_of(self, options: RunOptions) -> _jax.Convention | None:
        return self._convention if options.get("entry") in (None, "main", "@main") else None

    def __getstate__(self) -> tuple[Any, ...]:
        return self._sources, self._strictness, self._convention

    def __setstate__(self, state: tuple[tuple[_Source, ...], tuple[bool, bool], _jax.Convention | None]) -> None:
        self._sources, self._strictness, self._convention = state
        self._loaded = _native.Module(*self._sources[0], *self._strictness)
        for source in self._sources[1:]:
            self._loaded, _ = self._loaded.extended(*source)

    def __str__(self) -> str:
        return self._loaded.text()

    def __repr__(self) -> str:
        return f"<stablehlo_oracle.Module of {', '.join(source.name for source in self._sources)}>"


def _leaves(
    convention: _jax.Convention | None, arguments: Sequence[Any], keywords: Mapping[str, Any] | None
) -> Sequence[Any]:
    if convention:
        return convention.leaves(arguments, keywords or {})
    if keywords:
        raise TypeError("only a function from JAX takes keyword arguments")
    return arguments


def _load(program: Program | Module) -> Module:
    return program if isinstance(program, Module) else Module(program)


def verify(program: Program, *, strict: bool = False, allow_unregistered_dialects: bool = False) -> list[Diagnostic]:
    """Returns the warnings of a valid program. For any other it raises an `Error` with every diagnostic."""
    return Module(program, strict=strict, allow_unregistered_dialects=allow_unregistered_dialects).warnings


def run(
    program: Program | Module, *arguments: Any, keywords: Mapping[str, Any] | None = None, **options: Unpack[RunOptions]
) -> Outputs:
    """Verifies a program and runs it once, as `Module.run` does."""
    return _load(program).run(*arguments, keywords=keywords, **options)


def assert_conforms(
    program: Program | Module,
    *arguments: Any,
    results: Any,
    outfeed: Iterable[ArrayLike] | None = None,
    refs: Sequence[Any] | None = None,
    atol: float | None = None,
    rtol: float | None = None,
    ulp: int | None = None,
    pcc: float | None = None,
    profile: str | os.PathLike[str] | None = None,
    keywords: Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> Comparison:
    """Runs a program as `Module.run` does, and holds what a back end gave on the same inputs against it.

    `results` is an array or a sequence of them; for a program from JAX, the function's pytree. The outfeed is judged if
    it is given. A float passes within `atol + rtol * |ours|`, or within `ulp` representable values. `pcc` is the
    least correlation of each float tensor. With none of the four, each element passes within what rounding explains for
    this program on these inputs, in a back end of the `profile`: names joined by commas, or a TOML file.

    A function from JAX that uses refs needs `refs`: the back end's last value of each, in the order of `Outputs.refs`.
    No ref is changed here.

    Raises:
        MismatchError: The back end is wrong. It is an `AssertionError`.
        CannotJudgeError: We cannot tell. Both exceptions hold the figures as `comparison`.
    """
    __tracebackhide__ = True
    module = _load(program)
    convention = module._convention_of(options)
    if refs is not None and not convention:
        raise TypeError("only a function from JAX has refs")
    leaves = _leaves(convention, arguments, keywords)
    tolerance = None if atol is None and rtol is None and ulp is None else (atol or 0, rtol or 0, ulp or 0)
    return module._loaded.compare(
        convention.arguments(leaves) if convention else leaves,
        convention.flat_results(results) + convention.flat_refs(refs) if convention else _arrays.as_list(results),
        None if outfeed is None else list(outfeed),
        (tolerance, pcc, None if profile is None else os.fspath(profile)),
        _native.Options(**options),
    )
