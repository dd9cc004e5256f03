"""Writes exact values of the f64 and complex functions, from mpmath, for `samples.rs`.

    python samples.py > samples.txt

A line holds the op, `real` or `complex`, and each part of each operand; then, for each part of the result,
the nearest f64 and the distance from it to the exact value in ULPs.
"""

from __future__ import annotations

import argparse
import math
import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import mpmath as mp  # type: ignore[import-untyped]

Function = Callable[..., Any]
Sampler = Callable[[random.Random], float]

# A part of a complex result may be 2^2100 times smaller than the other.
COMPLEX_BITS = 4400
REAL_BITS = 200


def magnitude(low: float, high: float) -> Sampler:
    """Powers of ten with exponents between `low` and `high`."""
    return lambda rng: 10 ** rng.uniform(low, high)


def signed(sampler: Sampler) -> Sampler:
    return lambda rng: rng.choice((-1, 1)) * sampler(rng)


def mixed(*samplers: Sampler) -> Sampler:
    return lambda rng: rng.choice(samplers)(rng)


def near(centre: float, sampler: Sampler) -> Sampler:
    return lambda rng: centre + sampler(rng)


def integer(low: int, high: int) -> Sampler:
    return lambda rng: float(rng.randint(low, high))


ORDINARY = magnitude(-2, 2)
SMALL = magnitude(-16, 0)
POSITIVE = mixed(ORDINARY, ORDINARY, magnitude(-323, 308), magnitude(-20, 20), near(1, signed(SMALL)))
ANY = signed(POSITIVE)
BOUNDED = signed(mixed(ORDINARY, ORDINARY, magnitude(-323, 0), magnitude(-20, 0), magnitude(2, 2.9)))
INSIDE_ONE = signed(mixed(magnitude(-2, 0), magnitude(-300, 0), lambda rng: 1 - SMALL(rng)))
ORDER = mixed(integer(1, 6), integer(1, 200))


def logistic(x: Any) -> Any:
    return 1 / (1 + mp.exp(-x))


def rsqrt(x: Any) -> Any:
    return 1 / mp.sqrt(x)


def zeta(s: Any, q: Any) -> Any:
    """mpmath's error here is absolute, so a small result needs more bits."""
    with mp.extraprec(1200):
        return mp.zeta(s, q)


def polygamma(n: Any, x: Any) -> Any:
    with mp.extraprec(2400):
        return (-1) ** (n + 1) * mp.factorial(n) * mp.zeta(n + 1, x)


def complex_atan2(y: Any, x: Any) -> Any:
    return -1j * mp.log((x + 1j * y) / mp.sqrt(x * x + y * y))


REAL: dict[str, tuple[Function, list[Sampler]]] = {
    "Rsqrt": (rsqrt, [POSITIVE]),
    "Cbrt": (lambda x: mp.sign(x) * mp.cbrt(abs(x)), [ANY]),
    "Exponential": (mp.exp, [BOUNDED]),
    "Exp2": (lambda x: mp.power(2, x), [BOUNDED]),
    "Log2": (lambda x: mp.log(x, 2), [POSITIVE]),
    "ExponentialMinusOne": (mp.expm1, [BOUNDED]),
    "Log": (mp.log, [POSITIVE]),
    "LogPlusOne": (mp.log1p, [mixed(POSITIVE, INSIDE_ONE)]),
    "Logistic": (logistic, [BOUNDED]),
    "Sine": (mp.sin, [ANY]),
    "Cosine": (mp.cos, [ANY]),
    "Tan": (mp.tan, [ANY]),
    "Tanh": (mp.tanh, [BOUNDED]),
    "Acos": (mp.acos, [INSIDE_ONE]),
    "Acosh": (mp.acosh, [near(1, POSITIVE)]),
    "Asin": (mp.asin, [INSIDE_ONE]),
    "Asinh": (mp.asinh, [ANY]),
    "Atan": (mp.atan, [ANY]),
    "Atanh": (mp.atanh, [INSIDE_ONE]),
    "Sinh": (mp.sinh, [BOUNDED]),
    "Cosh": (mp.cosh, [BOUNDED]),
    "Erf": (mp.erf, [BOUNDED]),
    "Erfc": (mp.erfc, [BOUNDED]),
    "ErfInv": (mp.erfinv, [INSIDE_ONE]),
    "Lgamma": (lambda x: mp.loggamma(x).real, [mixed(POSITIVE, BOUNDED, near(2, signed(SMALL)))]),
    "Digamma": (mp.digamma, [mixed(POSITIVE, BOUNDED)]),
    "BesselI1e": (lambda x: mp.besseli(1, x) * mp.exp(-abs(x)), [ANY]),
    "Power": (mp.power, [POSITIVE, BOUNDED]),
    "Atan2": (mp.atan2, [ANY, ANY]),
    "Zeta": (zeta, [near(1, mixed(ORDINARY, magnitude(-8, 0))), magnitude(-3, 5)]),
    "Polygamma": (polygamma, [ORDER, magnitude(-3, 5)]),
}

# The samplers give the real and the imaginary part of each operand.
COMPLEX: dict[str, tuple[Function, list[Sampler]]] = {
    "Abs": (abs, [ANY, ANY]),
    "Sign": (mp.sign, [ANY, ANY]),
    "Square": (lambda z: z * z, [ANY, ANY]),
    "Sqrt": (mp.sqrt, [ANY, ANY]),
    "Rsqrt": (rsqrt, [ANY, ANY]),
    "Cbrt": (mp.cbrt, [ANY, ANY]),
    "Exponential": (mp.exp, [BOUNDED, ANY]),
    "Exp2": (lambda z: mp.power(2, z), [BOUNDED, BOUNDED]),
    "Log2": (lambda z: mp.log(z, 2), [ANY, ANY]),
    "ExponentialMinusOne": (lambda z: mp.exp(z) - 1, [BOUNDED, ANY]),
    "Log": (mp.log, [ANY, ANY]),
    "LogPlusOne": (lambda z: mp.log(1 + z), [ANY, ANY]),
    "Logistic": (logistic, [BOUNDED, ANY]),
    "Sine": (mp.sin, [ANY, BOUNDED]),
    "Cosine": (mp.cos, [ANY, BOUNDED]),
    "Tan": (mp.tan, [ANY, BOUNDED]),
    "Sinh": (mp.sinh, [BOUNDED, ANY]),
    "Cosh": (mp.cosh, [BOUNDED, ANY]),
    "Tanh": (mp.tanh, [BOUNDED, ANY]),
    "Acos": (mp.acos, [ANY, ANY]),
    "Acosh": (mp.acosh, [ANY, ANY]),
    "Asin": (mp.asin, [ANY, ANY]),
    "Asinh": (mp.asinh, [ANY, ANY]),
    "Atan": (mp.atan, [ANY, ANY]),
    "Atanh": (mp.atanh, [ANY, ANY]),
    "Multiply": (lambda a, b: a * b, [ANY] * 4),
    "Divide": (lambda a, b: a / b, [ANY] * 4),
    "Power": (mp.power, [signed(ORDINARY)] * 2 + [signed(magnitude(-2, 1))] * 2),
    "Atan2": (complex_atan2, [signed(mixed(ORDINARY, SMALL))] * 4),
}


def nearest(exact: Any) -> str:
    """The nearest f64 and the distance to `exact`. Going through a fraction rounds subnormals once."""
    if abs(exact) < mp.ldexp(1, -1100):
        return "0 0"
    if abs(exact) >= mp.ldexp(1, 1024):
        return "inf 0" if exact > 0 else "-inf 0"
    mantissa, exponent = abs(exact).man_exp
    value = math.copysign(float(int(mantissa) * Fraction(2) ** exponent), mp.sign(exact))
    return f"{value!r} {float((exact - value) / math.ulp(value)):.2f}"


def operand_parts(samplers: list[Sampler], rng: random.Random) -> list[float]:
    parts = [sampler(rng) for sampler in samplers]
    if samplers == [ANY, ANY] and rng.random() < 0.25:
        # Logarithms cancel on the unit circles around 0 and -1.
        angle = rng.uniform(-math.pi, math.pi)
        return [math.cos(angle) - rng.choice((0, 1)), math.sin(angle)]
    return parts


def lines(count: int) -> Iterator[str]:
    for kind, table, bits in (("real", REAL, REAL_BITS), ("complex", COMPLEX, COMPLEX_BITS)):
        mp.mp.prec = bits
        for name, (function, samplers) in table.items():
            rng = random.Random(f"{name} {kind}")
            for _ in range(count):
                parts = operand_parts(samplers, rng)
                if kind == "real":
                    result = [function(*map(mp.mpf, parts))]
                else:
                    value = mp.mpc(function(*map(mp.mpc, parts[::2], parts[1::2])))
                    result = [value.real, value.imag]
                yield " ".join([name, kind, *map(repr, parts), *map(nearest, result)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=12, help="samples for each function")
    for line in lines(parser.parse_args().count):
        print(line)


if __name__ == "__main__":
    main()
