#!/usr/bin/env python3
"""Record what nvcc and an NVIDIA GPU compute for each library case. Needs nvcc and CuPy.

usage: record.py OUT_DIR CASE.cu...

A result file is a zlib stream of rows: "TABLE: EXPRESSION", a newline, and the row's words.
"""

import re
import subprocess
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cupy
import numpy

SAMPLE_BYTES = 96
BLOCK = 64
INCLUDE = re.compile(r'^#include "(.*)"$', re.MULTILINE)
ROW = re.compile(r"^\s*(?:EXACT\(|ULP\([^,]*,|NEAR\([^,]*,[^,]*,)\s*(.*)\);\s*(?://.*)?$", re.MULTILINE)


def build(case: Path, cubin: Path) -> None:
    flags = ["--use_fast_math"] if "// fast_math" in case.read_text().splitlines() else []
    command = ["nvcc", "-std=c++17", "-arch=native", "--expt-relaxed-constexpr", "-cubin", *flags]
    subprocess.run([*command, str(case), "-o", str(cubin)], check=True)


def results(case: Path, cubin: Path, samples: cupy.ndarray) -> bytes:
    count = samples.size // SAMPLE_BYTES
    module = cupy.RawModule(path=str(cubin))
    text = INCLUDE.sub(lambda line: (case.parent / line[1]).read_text(), case.read_text())
    parts = re.split(r"^TABLE\((\w+)\)", text, flags=re.MULTILINE)
    recorded = b""
    for table, body in zip(parts[1::2], parts[2::2]):
        expressions = ROW.findall(body)
        out = cupy.zeros((len(expressions), 1 + count), "<u8")
        module.get_function(table)((count // BLOCK,), (BLOCK,), (samples, out))
        for expression, words in zip(expressions, out.get()):
            recorded += f"{table}: {expression}\n".encode() + words.tobytes()
    return zlib.compress(recorded, 9)


def main() -> int:
    out_dir, *cases = map(Path, sys.argv[1:])
    samples = cupy.asarray(numpy.fromfile(Path(__file__).with_name("samples.bin"), "u1"))
    failed = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        cubins = [Path(folder, f"{case.stem}.cubin") for case in cases]
        builds = [pool.submit(build, case, cubin) for case, cubin in zip(cases, cubins)]
        for case, cubin, built in zip(cases, cubins, builds):
            try:
                built.result()
                (out_dir / f"{case.stem}.bin").write_bytes(results(case, cubin, samples))
            except (subprocess.CalledProcessError, RuntimeError) as error:
                failed += 1
                print(f"{case.stem}: {error}")
    print(f"{len(cases) - failed} recorded, {failed} failed")
    return min(failed, 1)


if __name__ == "__main__":
    sys.exit(main())
