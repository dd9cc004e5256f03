"""How a back end's results compare with ours."""

from dataclasses import dataclass, field
from typing import Literal

from ._diagnostics import Diagnostic


@dataclass(frozen=True)
class TensorComparison:
    """The figures of one tensor. `str` gives the line that `--expect` prints."""

    tensor: str
    verdict: Literal["pass", "unjudged", "wrong"]
    largest_error: float
    relative_l2_error: float
    correlation: float | None
    """Pearson's. It is 1 for equal tensors, and otherwise `None` if either is constant."""
    allowance_used: float
    """The largest share of an allowance that is used. Up to 1 it passes."""
    line: str = field(repr=False)

    def __str__(self) -> str:
        return self.line


@dataclass(frozen=True)
class Comparison:
    """The results, and then the outfeed if it is judged. `str` gives one line for each."""

    tensors: tuple[TensorComparison, ...]
    diagnostics: tuple[Diagnostic, ...]
    """An error for each tensor that does not pass, and any warnings."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.tensors))
