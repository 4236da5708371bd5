#!/usr/bin/env python3
"""Write the jumps of XORWOW and MRG32k3a, from their recurrences.

usage: jump-random.py >include/gpukernel/random/jumps.h
"""

WORD = 2**32
DEGREE = 160

Matrix = list[list[int]]


def xorshift_bits(count: int) -> list[int]:
    """The low bit of each output of Marsaglia's five-word xorshift."""
    state, bits = [1, 2, 3, 4, 5], []
    for _ in range(count):
        first, last = state[0] ^ state[0] >> 2, state[4]
        state = [*state[1:], (last ^ last << 4 ^ first ^ first << 1) % WORD]
        bits.append(state[4] & 1)
    return bits


def characteristic(bits: list[int]) -> int:
    """The polynomial of the shortest recurrence over GF(2), by Berlekamp and Massey's method."""
    current, previous, length, gap = 1, 1, 0, 1
    for n in range(len(bits)):
        if sum(bits[n - i] for i in range(length + 1) if current >> i & 1) % 2:
            before, current = current, current ^ previous << gap
            if 2 * length <= n:
                previous, length, gap = before, n + 1 - length, 0
        gap += 1
    assert length == DEGREE
    return sum((current >> i & 1) << length - i for i in range(length + 1))


def polynomial_product(a: int, b: int, modulus: int) -> int:
    product = 0
    for i in reversed(range(DEGREE)):
        product <<= 1
        product ^= modulus * (product >> DEGREE) ^ a * (b >> i & 1)
    return product


def print_polynomials(name: str, first_power: int, digits: int) -> None:
    modulus, base = characteristic(xorshift_bits(2 * DEGREE)), 2
    for _ in range(first_power):
        base = polynomial_product(base, base, modulus)
    print(f"static constexpr polynomial {name}[{digits}][15] = {{")
    for _ in range(digits):
        entries, power = [], base
        for _ in range(15):
            entries.append("{" + ",".join(f"{power // WORD**i % WORD:#010x}" for i in range(5)) + "}")
            power = polynomial_product(power, base, modulus)
        lines = (", ".join(entries[i : i + 2]) for i in range(0, 15, 2))
        print("    {" + ",\n     ".join(lines) + "},")
        base = power
    print("};")


def matrix_power(matrix: Matrix, squarings: int, modulus: int) -> str:
    for _ in range(squarings):
        matrix = [[sum(row[k] * matrix[k][j] for k in range(3)) % modulus for j in range(3)] for row in matrix]
    return "{{" + ", ".join("{" + ", ".join(f"{x % modulus}u" for x in row) + "}" for row in matrix) + "}}"


def main() -> None:
    print("// Written by tools/jump-random.py.\n#pragma once\n\nnamespace __gk {\nnamespace random {\n")
    print("// Over GF(2), lowest term first.\nstruct polynomial { unsigned words[5]; };\n")
    print("// Entry [i][j] is x to the power (j + 1) 16^i k, modulo the xorshift's characteristic polynomial.")
    print("// k is 2^8 in the first table and 2^67 in the second.")
    print_polynomials("xorwow_offsets", 8, 14)
    print_polynomials("xorwow_sequences", 67, 16)
    print("\nstruct matrix { unsigned rows[3][3]; };\n")
    print("// What takes each of MRG32k3a's two components on by 1, 2^76 and 2^127 steps.")
    print("static constexpr matrix mrg_jumps[3][2] = {")
    for squarings in (0, 76, 127):
        first = matrix_power([[0, 1, 0], [0, 0, 1], [-810728, 1403580, 0]], squarings, WORD - 209)
        second = matrix_power([[0, 1, 0], [0, 0, 1], [-1370589, 0, 527612]], squarings, WORD - 22853)
        print(f"    {{{first},\n     {second}}},")
    print("};\n\n}  // namespace random\n}  // namespace __gk")


if __name__ == "__main__":
    main()
