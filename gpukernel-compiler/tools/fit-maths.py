#!/usr/bin/env python3
"""Write the polynomials behind the special functions. Needs mpmath.

usage: fit-maths.py > gpukernel-compiler/prelude/fits.cl
"""

import struct
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count, pairwise

from mpmath import mp, mpf

mp.dps = 40
Function = Callable[[mpf], mpf]


@dataclass
class Format:
    name: str
    c_type: str
    digits: int
    fma: str

    def rounded(self, value: mpf) -> float:
        code = "f" if self.c_type == "float" else "d"
        return float(struct.unpack(code, struct.pack(code, float(value)))[0])

    def literal(self, value: mpf) -> str:
        if self.c_type == "float":
            return f"{self.rounded(value):.8e}f"
        return f"as_gk_double(0x{struct.pack('>d', float(value)).hex()}ul)"

    def infix(self, left: str, symbol: str, right: str) -> str:
        if self.c_type == "float":
            return f"{left} {symbol} {right}"
        return f"GK_INFIX(gk_soft_{SOFT[symbol]}, {left}, {symbol}, {right})"


# Doubles are spelt as prelude/double.cl says, so that they serve with and without fp64.
FORMATS = [Format("f32", "float", 24, "fma"), Format("f64", "gk_double", 53, "GK_DOUBLE_FMA")]
SOFT = {"-": "fsub", "*": "fmul", "<": "flt"}


def erfinv_ratio(w: mpf) -> mpf:
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    log_complement = -w - mp.log1p(x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_complement, mp.sqrt(w)) / x


def erfcx(x: mpf) -> mpf:
    return mp.exp(x * x) * mp.erfc(x)


def hankel(order: int, x: mpf) -> mpf:
    """P + iQ, where J + iY = (P + iQ) sqrt(2 / (pi x)) exp(i (x - (2 order + 1) pi / 4))."""
    return mp.hankel1(order, x) * mp.sqrt(mp.pi * x / 2) * mp.expj((2 * order + 1) * mp.pi / 4 - x)


def regular_y(order: int, x: mpf) -> mpf:
    """Y without its logarithm and its pole, over x^order."""
    return (mp.bessely(order, x) - 2 / mp.pi * (mp.log(x) * mp.besselj(order, x) - order / x)) / x**order


def scaled_i(order: int, x: mpf) -> mpf:
    return mp.besseli(order, x) * mp.exp(-x) * mp.sqrt(x)


# Each function, and the ends of its pieces.
FITS: dict[str, tuple[Function, list[float]]] = {
    "erfinv": (erfinv_ratio, [0, 2, 6.25]),
    "erfinv_far": (lambda s: erfinv_ratio(s * s), [2.5, 4, 6.5, 10.25, 17, 27.5]),
    "erfcx": (erfcx, [0, 0.5, 1, 2, 4]),
    "erfcx_far": (lambda u: erfcx(1 / u) / u, [0, 0.25]),
    "j0": (mp.j0, [0, 1.5, 3.9, 7, 8]),
    "j1": (lambda x: mp.j1(x) / x, [0, 2.5, 5.4, 8]),
    "y0": (lambda x: mp.bessely(0, x), [0.5, 0.7, 1.2, 2, 3, 5.4, 8]),
    "y1": (lambda x: mp.bessely(1, x), [0.5, 0.9, 1.5, 3, 4.2, 6.7, 8]),
    "y0_near": (lambda s: regular_y(0, mp.sqrt(s)), [0, 0.25]),
    "y1_near": (lambda s: regular_y(1, mp.sqrt(s)), [0, 0.25]),
    "p0": (lambda u: hankel(0, 1 / u).real, [0, 0.125]),
    "q0": (lambda u: hankel(0, 1 / u).imag / u, [0, 0.125]),
    "p1": (lambda u: hankel(1, 1 / u).real, [0, 0.125]),
    "q1": (lambda u: hankel(1, 1 / u).imag / u, [0, 0.125]),
    "i0": (lambda s: mp.besseli(0, mp.sqrt(s)), [0, 64]),
    "i1": (lambda s: mp.besseli(1, mp.sqrt(s)) / mp.sqrt(s), [0, 64]),
    "i0_far": (lambda u: scaled_i(0, 1 / u), [0, 0.0625, 0.125]),
    "i1_far": (lambda u: scaled_i(1, 1 / u), [0, 0.0625, 0.125]),
}


def polynomial(function: Function, low: mpf, high: mpf, digits: int) -> list[mpf]:
    """The shortest interpolant within an eighth of an ulp, highest power first."""
    probes = [low + (high - low) * mpf(position) for position in (1e-6, 0.13, 0.37, 0.61, 0.83, 1)]
    for terms in count(2):
        coefficients: list[mpf] = mp.chebyfit(function, [low, high], terms)
        if all(abs(mp.polyval(coefficients, t) / function(t) - 1) < mpf(2) ** -(digits + 3) for t in probes):
            break
    return coefficients


def piece(function: Function, low: mpf, high: mpf, form: Format) -> str:
    """An expression in x. A zero is factored out, so that the relative error stays small near it."""
    has_zero = low > 0 and function(low) * function(high) < 0
    zero = mp.findroot(function, (low, high), solver="anderson") if has_zero else None
    centre = mpf(form.rounded(zero or (low and (low + high) / 2)))
    shifted = cache(lambda t: function(centre + t) / (centre + t - zero if zero else 1))
    first, *rest = map(form.literal, polynomial(shifted, low - centre, high - centre, form.digits))
    horner = f"{form.fma}(" * len(rest) + first + "".join(f", t, {coefficient})" for coefficient in rest)
    if zero:
        horner = form.infix(f"({form.infix('t', '-', form.literal(zero - centre))})", "*", horner)
    return f"t = {form.infix('x', '-', form.literal(centre))}, {horner}"


def wrapped(statement: str) -> str:
    return textwrap.fill(statement, 120, initial_indent=" " * 4, subsequent_indent=" " * 8,
                         break_long_words=False, break_on_hyphens=False)


def print_vector_form(name: str, function: Function, ends: list[float]) -> None:
    """For the `cpu` lowering. Every lane computes every piece."""
    form = Format("f32", "float", 24, "GK_SIMD_FMA")
    print(f"\n#if GK_LANES\nGK_INLINE float16 gk_simd_fit_{name}_f32(float16 x) {{\n    float16 t, y;")
    for low, high in reversed(list(pairwise(ends))):
        value = f"({piece(function, mpf(low), mpf(high), form)})"
        print(wrapped(f"y = {value};" if high == ends[-1] else f"y = x < {form.literal(high)} ? {value} : y;"))
    print("    return y;\n}\n#endif")


def main() -> None:
    print("// Written by tools/fit-maths.py: do not edit.")
    for name, (function, ends) in FITS.items():
        for form in FORMATS:
            print(f"\nstatic inline {form.c_type} gk_fit_{name}_{form.name}({form.c_type} x) {{\n    {form.c_type} t;")
            for low, high in pairwise(ends):
                guard = "" if high == ends[-1] else f"if ({form.infix('x', '<', form.literal(high))}) "
                print(wrapped(f"{guard}return {piece(function, mpf(low), mpf(high), form)};"))
            print("}")
        # Finance and statistics spend their time in `normcdff` and its inverse.
        if name.startswith("erf"):
            print_vector_form(name, function, ends)


if __name__ == "__main__":
    main()
