#!/usr/bin/env python3
"""Draw the ratios in two tables of docs/performance.md.

usage: benches/plot.py > docs/performance.svg
"""

import math
import sys
from dataclasses import dataclass
from html import escape
from itertools import accumulate, dropwhile, takewhile
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
# A title, the heading that the table follows, and the table's column.
PANELS = [
    ("GPU: time over nvcc's", "## Kernels against nvcc", "gpukernel / nvcc"),
    ("CPU: time over that of plain loops", "## On a CPU", "Over loops"),
]
MEAN, WORST = "geometric mean", "worst"
LETTER, FIGURE, BARS, MARGIN, TOP, ROW = 7, 46, 190, 12, 68, 17
# The picture has a background of its own, so that these suit light and dark pages alike.
PAPER, INK, FAINT, FASTER, SLOWER = "#ffffff", "#1f2328", "#d8dee4", "#0b6bcb", "#d9730d"


@dataclass
class Axis:
    """Logarithmic, so that half the time is as far from 1 as twice the time."""

    left: float
    low: float
    high: float

    def x(self, ratio: float) -> float:
        return round(self.left + BARS * (math.log2(ratio) - self.low) / (self.high - self.low), 1)


def ratios(heading: str, column: str) -> dict[str, float]:
    after = dropwhile(lambda line: line != heading, PAGE.read_text().splitlines())
    table = takewhile(lambda line: line.startswith("|"), dropwhile(lambda line: not line.startswith("|"), after))
    rows = [[cell.strip(" *").replace("`", "") for cell in line.split("|")[1:-1]] for line in table]
    if not rows or column not in rows[0]:
        sys.exit(f"{PAGE} has no table with a column '{column}' under '{heading}'")
    found = {row[0]: float(row[rows[0].index(column)]) for row in rows[2:] if row[0] != WORST}
    if MEAN not in found:
        sys.exit(f"the table under '{heading}' has no row '{MEAN}'")
    mean = found.pop(MEAN)
    return dict(sorted(found.items(), key=lambda item: item[1])) | {MEAN: mean}


def text(x: float, y: float, words: str, anchor: str, is_bold: bool = False) -> str:
    weight = ' font-weight="bold"' if is_bold else ""
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}"{weight}>{escape(words, quote=False)}</text>'


def panel(title: str, rows: dict[str, float], axis: Axis, bottom: float) -> list[str]:
    parts = [text(axis.x(1), 26, title, "middle", True)]
    for power in range(math.ceil(axis.low), math.floor(axis.high) + 1):
        x = axis.x(2**power)
        parts.append(f'<path d="M{x} {TOP - 12}V{bottom}" stroke="{FAINT}"/>')
        parts.append(text(x, TOP - 18, f"{2**power:g}", "middle", power == 0))
    step = (bottom - TOP) / len(rows)
    for index, (name, ratio) in enumerate(rows.items()):
        y = round(TOP + step * (index + 0.5 * (name == MEAN)), 1)
        parts.append(text(axis.left - FIGURE, y + 4, name, "end", name == MEAN))
        parts.append(text(axis.left - 6, y + 4, f"{ratio:.2f}", "end", name == MEAN))
        colour = FASTER if ratio <= 1 else SLOWER
        parts.append(f'<path d="M{axis.x(1)} {y}H{axis.x(ratio)}" stroke="{colour}" stroke-width="11"/>')
    return [*parts, f'<path d="M{axis.x(1)} {TOP - 12}V{bottom}" stroke="{INK}" stroke-width="1.5"/>']


def main() -> None:
    tables = [(title, ratios(heading, column)) for title, heading, column in PANELS]
    powers = [math.log2(ratio) for _, rows in tables for ratio in rows.values()]
    low, high = min(-1, *powers) - 0.2, max(1, *powers) + 0.2
    bottom = TOP + ROW * max(len(rows) for _, rows in tables)
    ends = list(accumulate(LETTER * max(map(len, rows)) + FIGURE + BARS + MARGIN for _, rows in tables))
    width, height = ends[-1] + 2 * MARGIN, bottom + 40
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
          f'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{INK}">')
    print(f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>')
    for end, (title, rows) in zip(ends, tables, strict=True):
        print(*panel(title, rows, Axis(end - BARS, low, high), bottom), sep="\n")
    print(text(width / 2, height - 14, "Left of the line at 1, gpukernel is faster than its peer.", "middle"))
    print("</svg>")


if __name__ == "__main__":
    main()
