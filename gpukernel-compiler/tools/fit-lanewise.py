#!/usr/bin/env python3
"""Write the polynomials behind the maths of the `cpu` lowering. Needs mpmath.

usage: fit-lanewise.py > gpukernel-compiler/prelude/lanewise/fits.cl
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass

from mpmath import mp, mpf

mp.dps = 60
Function = Callable[[mpf], mpf]
POINTS = 200


@dataclass
class Fit:
    name: str
    formula: str
    function: Function
    low: float
    high: float
    terms: int
    # What an error of the polynomial does to the relative error of the function that uses it.
    weight: Function
    c_type: str = "float"

    def rounded(self, value: mpf) -> float:
        code = "f" if self.c_type == "float" else "d"
        return float(struct.unpack(code, struct.pack(code, float(value)))[0])

    def literal(self, value: float) -> str:
        return f"{value:.8e}f" if self.c_type == "float" else repr(value)


def in_square(function: Function) -> Function:
    return lambda x: function(mp.sqrt(x))


def power(name: str, base: str, log: mpf, reach: float) -> Fit:
    return Fit(name, f"({base}^x - 1) / x", lambda x: mp.expm1(x * log) / x, -reach, reach, 6, abs)


def odd(name: str, function: Function, reach: float, terms: int, c_type: str = "float") -> Fit:
    tail = in_square(lambda t: (function(t) - t) / t**3)
    suffix = "" if c_type == "float" else "_f64"
    return Fit(name + suffix, f"({name}(t) - t) / t^3, where x = t^2", tail, 0, reach**2, terms, abs, c_type)


def cosine_tail(x: mpf) -> mpf:
    return (mp.cos(mp.sqrt(x)) - 1) / x


def scaled_erfc(x: mpf) -> mpf:
    t = 3 / x - 3
    return mp.erfc(t) * mp.exp(t * t) / x


FITS = [
    power("exp", "e", mpf(1), 0.3466),
    power("exp2", "2", mp.ln2, 0.5),
    power("exp10", "10", mp.ln10, 0.1506),
    Fit("wide_exp2", "(2^x - 1) / x", lambda x: (2**x - 1) / x, -0.5, 0.5, 7, lambda _: 1, "double"),
    Fit("log", "(log(1 + x) - x) / x^2", lambda x: (mp.log1p(x) - x) / x**2, -0.293, 0.4143, 9, abs),
    Fit("wide_log2", "log2((1 + t) / (1 - t)) / t, where x = t^2",
        in_square(lambda t: 2 * mp.atanh(t) / t / mp.ln2), 0, 0.02944, 5, lambda _: 1, "double"),
    odd("tanh", mp.tanh, 0.625, 5),
    odd("sin", mp.sin, 0.8, 3),
    Fit("cos", "(cos(t) - 1) / t^2, where x = t^2", cosine_tail, 0, 0.64, 4, abs),
    odd("atan", mp.atan, 1, 9),
    odd("asin", mp.asin, 0.5, 5),
    Fit("erf", "erf(t) / t - 1, where x = t^2", in_square(lambda t: mp.erf(t) / t - 1), 0, 1, 7, lambda _: 1),
    Fit("erf_far", "log2(erfc(x + 1))", lambda x: mp.log(mp.erfc(x + 1), 2), 0, 3, 7, lambda x: mp.erfc(x + 1)),
    Fit("wide_erfc", "erfc(t) exp(t^2) / x, where x = 3 / (t + 3)", scaled_erfc, 0.22, 1, 11,
        lambda x: 1 / scaled_erfc(x), "double"),
    Fit("exp_f64", "(e^x - 1 - x) / x^2", lambda x: (mp.expm1(x) - x) / x**2, -0.3466, 0.3466, 10, abs, "double"),
    Fit("log_f64", "(2 atanh(t) - 2t - 2t^3 / 3) / t^5, where x = t^2",
        in_square(lambda t: 2 * (mp.atanh(t) - t - t**3 / 3) / t**5), 0, 0.02944, 7, lambda x: x * x, "double"),
    odd("sin", mp.sin, 0.7854, 6, "double"),
    Fit("cos_f64", "(cos(t) - 1) / t^2, where x = t^2", cosine_tail, 0, 0.617, 7, abs, "double"),
]


def coefficients(fit: Fit) -> list[float]:
    """Weighted least squares on Chebyshev's points, which is close to minimax. Lowest power first.

    Each coefficient is rounded before the higher ones are fitted, so that they make up for it.
    """
    middle, half = (mpf(fit.low) + fit.high) / 2, (mpf(fit.high) - fit.low) / 2
    points = [middle + half * mp.cospi((index + 0.5) / mpf(POINTS)) for index in range(POINTS)]
    weights = [fit.weight(x) for x in points]
    rest = [fit.function(x) * weight for x, weight in zip(points, weights, strict=True)]
    found: list[float] = []
    for first in range(fit.terms):
        rows = mp.matrix([[weight * x**n for n in range(first, fit.terms)]
                          for x, weight in zip(points, weights, strict=True)])
        found.append(fit.rounded(mp.lu_solve(rows.T * rows, rows.T * mp.matrix(rest))[0]))
        rest = [value - found[-1] * rows[index, 0] for index, value in enumerate(rest)]
    return found


def main() -> None:
    print("// Written by tools/fit-lanewise.py: do not edit.")
    for fit in FITS:
        first, *rest = map(fit.literal, reversed(coefficients(fit)))
        fma = "GK_LANE_FMA" if fit.c_type == "float" else "GK_LANE_WIDE_FMA"
        print(f"\n// {fit.formula}, from {fit.low:g} to {fit.high:g}.")
        print(f"GK_INLINE {fit.c_type}N gk_lane_fit_{fit.name}({fit.c_type}N x) {{\n    {fit.c_type}N p = {first};")
        print("".join(f"    p = {fma}(p, x, {coefficient});\n" for coefficient in rest) + "    return p;\n}")
    pieces = [mp.ldexp(mp.floor(mp.ldexp(2 / mp.pi, bits)) % 2**26, -bits) for bits in range(26, 209, 26)]
    print("\n// 2 / pi, in pieces of 26 bits.\nconstant double gk_lane_two_over_pi[8] = {")
    print("".join(f"    {float(piece).hex()},\n" for piece in pieces) + "};")


if __name__ == "__main__":
    main()
