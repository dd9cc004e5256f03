"""A verifier, interpreter and conformance oracle for StableHLO."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION as __version__

__all__ = [
    "BadDataError",
    "Call",
    "CannotJudgeError",
    "Case",
    "Comparison",
    "Counterexample",
    "Diagnostic",
    "Equivalence",
    "Error",
    "Function",
    "InvalidError",
    "Label",
    "Located",
    "MismatchError",
    "Module",
    "Outputs",
    "TensorComparison",
    "Type",
    "__version__",
    "assert_conforms",
    "equiv",
    "load_suite",
    "locate",
    "pytest_cases",
    "run",
    "verify",
]

if TYPE_CHECKING:
    from ._comparison import Comparison, TensorComparison
    from ._diagnostics import BadDataError, CannotJudgeError, Diagnostic, Error, InvalidError, Label, MismatchError
    from ._equiv import Counterexample, Equivalence, equiv
    from ._locate import Located, locate
    from ._module import Module, assert_conforms, run, verify
    from ._suite import Case, load_suite, pytest_cases
    from ._types import Call, Function, Outputs, Type
else:
    # The commands start through this package too, and should not wait for NumPy to load.
    def __getattr__(name: str) -> object:
        parts = ("._diagnostics", "._comparison", "._types", "._module", "._suite", "._locate", "._equiv")
        for part in parts if name in __all__ else ():
            if found := getattr(import_module(part, __name__), name, None):
                return globals().setdefault(name, found)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
