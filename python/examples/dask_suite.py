"""Spreads a conformance suite over Dask's workers.

python dask_suite.py SUITE

It uses the processes of one machine. For a cluster, make a `dask.distributed.Client` and leave out `scheduler`; each
worker must then see SUITE at the same path.
"""

import sys
from pathlib import Path

import dask
import numpy as np
import stablehlo_oracle as oracle


def backend(program: Path, arguments: list[np.ndarray], infeed: list[np.ndarray]) -> oracle.Outputs:
    """Put your compiler here. The reference engine stands in for it."""
    return oracle.run(program, *arguments, infeed=infeed, engine="reference")


def judge(case: oracle.Case) -> oracle.Error | None:
    try:
        case.check(backend)
    except oracle.Error as error:
        return error
    return None


def main(suite: str) -> int:
    cases = oracle.load_suite(suite)
    outcomes = dask.compute(*map(dask.delayed(judge), cases), scheduler="processes")
    for case, error in zip(cases, outcomes, strict=True):
        if error:
            print(f"{case.name}: {error}\n")
    print(f"{outcomes.count(None)} of {len(cases)} cases pass")
    return 1 if any(outcomes) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
