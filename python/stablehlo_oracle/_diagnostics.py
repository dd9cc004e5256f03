"""What is wrong, and the exceptions that carry it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from ._comparison import Comparison


@dataclass(frozen=True)
class Label:
    """A marked piece of source. Lines and columns count from 1, and the end is just past the piece."""

    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    file: str


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """One error or warning. `str` gives the report that the commands show."""

    severity: Literal["error", "warning"]
    code: str
    """The rule that is broken, such as `infeed.C3`. Codes never change their meaning; messages may change."""
    message: str
    file: str
    line: int | None
    column: int | None
    op: str | None
    origin: str | None
    """The place in the producer's own source that the op's `loc(...)` names."""
    labels: tuple[Label, ...] = field(repr=False)
    help: str | None
    report: str = field(repr=False)

    def __str__(self) -> str:
        return self.report


def about_data(code: str, message: str) -> Diagnostic:
    """An error in a value, which has no place in a program."""
    return Diagnostic(
        severity="error",
        code=code,
        message=message,
        file="<data>",
        line=None,
        column=None,
        op=None,
        origin=None,
        labels=(),
        help=None,
        report=f"error[{code}] in <data>\n  × {message}",
    )


class Error(Exception):
    """One or more errors, with any warnings found beside them."""

    diagnostics: tuple[Diagnostic, ...]
    comparison: "Comparison | None" = None
    """The figures of every tensor, if a comparison is what failed."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class InvalidError(Error):
    """The program is invalid, or one of its checks failed."""


class MismatchError(Error, AssertionError):
    """A back end gave something else than the program does."""


class BadDataError(Error):
    """A wrong call, or data that cannot be used."""


class CannotJudgeError(Error):
    """Not supported, or past a limit: the program or the back end may well be right."""
