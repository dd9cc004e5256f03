"""A conformance suite, for a back end that is a Python function."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from . import _arrays, _native
from ._comparison import Comparison
from ._types import Array, Outputs

Backend: TypeAlias = Callable[[Path, list[Array], list[Array]], Any]


@dataclass(frozen=True)
class Case:
    """One case of a suite. It holds a path and no data, so it is cheap to send to a worker that sees the same files."""

    name: str
    program: Path
    about: str
    tags: tuple[str, ...]

    def check(self, backend: Backend, *, profile: str | os.PathLike[str] | None = None) -> Comparison:
        """Calls `backend(program, arguments, infeed)`, and judges its answer as `stablehlo-conform run` does.

        The back end returns an array, a sequence of them, or `Outputs` if there is an outfeed too.

        Raises:
            MismatchError: The back end is wrong. It is an `AssertionError`.
            CannotJudgeError: We cannot tell.
        """
        __tracebackhide__ = True
        loaded = _native.Case(self.program.parent)
        answer = backend(self.program, loaded.arguments(), loaded.infeed())
        outputs = answer if isinstance(answer, Outputs) else Outputs(answer)
        allowed = None if profile is None else os.fspath(profile)
        return loaded.judge(_arrays.as_list(outputs.results), list(outputs.outfeed), allowed)


def load_suite(folder: str | os.PathLike[str]) -> list[Case]:
    """The cases of a suite, in the order of their names.

    Those that expect an exit code other than 0 are left out: only a command has one.
    """
    listed = _native.list_cases(Path(folder).absolute())
    return [Case(name, program, about, tuple(tags)) for name, program, about, tags, code in listed if code == 0]


def pytest_cases(folder: str | os.PathLike[str]) -> list[Any]:
    """The cases of `load_suite`, each under its own name, for `pytest.mark.parametrize`."""
    import pytest

    return [pytest.param(case, id=case.name) for case in load_suite(folder)]
