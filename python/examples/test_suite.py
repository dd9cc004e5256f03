"""Judges a back end by a conformance suite, with a pytest case for each of its cases.

stablehlo-conform generate suite --seed 1 --count 200
SUITE=suite pytest -n auto test_suite.py
"""

import os

import pytest
import stablehlo_oracle as oracle


def backend(program, arguments, infeed):
    """Put your compiler here. The reference engine stands in for it."""
    return oracle.run(program, *arguments, infeed=infeed, engine="reference")


@pytest.mark.parametrize("case", oracle.pytest_cases(os.environ["SUITE"]))
def test_conforms(case):
    try:
        case.check(backend)
    except oracle.CannotJudgeError as error:
        pytest.skip(str(error))
