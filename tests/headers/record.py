"""Writes the value that NVIDIA's headers give to each constant, size and offset of ours.

usage: record.py GCC_FLAGS... >tests/headers/facts.txt

The flags name the include folders of CUDA 12.6, such as those of PyPI's nvidia-cuda-runtime-cu12 and
nvidia-cuda-nvcc-cu12. No GPU is needed. What that release lacks is named on standard error, and left out.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

OURS = ["clang-19", "-xc", "-w", f"-I{Path(__file__).parents[2] / 'gpukernel-compiler/include'}", "-"]
INCLUDES = "#include <cuda.h>\n#include <cuda_runtime.h>\n#include <stddef.h>\n#include <stdio.h>\n"
PUBLIC = re.compile("cuda|CU")


def clang(*flags: str) -> str:
    return subprocess.run([*OURS, *flags], input=INCLUDES, capture_output=True, text=True, check=True).stdout


def fields(record: dict[str, Any]) -> Iterator[str]:
    """The paths of a record's fields, and of those of the unnamed records in it."""
    nested: list[str] = []
    for node in record.get("inner", []):
        if node["kind"] == "RecordDecl":
            nested = list(fields(node))
        elif node["kind"] == "FieldDecl":
            name = node.get("name")
            if name and not re.fullmatch(r"(pad|reserved)\d*", name):
                yield name
            yield from (f"{name}.{path}" if name else path for path in nested)
            nested = []


def expressions() -> Iterator[str]:
    records: dict[str, dict[str, Any]] = {}
    for node in json.loads(clang("-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]:
        if node["kind"] == "EnumDecl":
            yield from (item["name"] for item in node.get("inner", []) if PUBLIC.match(item.get("name", "")))
        elif node["kind"] == "RecordDecl" and node.get("completeDefinition") and PUBLIC.match(node.get("name", "")):
            records[node["name"].removesuffix("_st")] = node
    for name, record in records.items():
        yield f"sizeof({name})"
        yield f"__alignof__({name})"
        yield from (f"offsetof({name}, {path})" for path in fields(record))
    yield from sorted(re.findall(r"^#define ((?:cuda|CU)\w+) \(?-?\d", clang("-E", "-dM"), re.MULTILINE))


def main() -> None:
    wanted = list(expressions())
    with tempfile.TemporaryDirectory() as scratch:
        program = f"{scratch}/facts"
        while True:
            lines = "".join(f'printf("{e} == %lld\\n", (long long){e});\n' for e in wanted)
            source = f'{INCLUDES}int main() {{\n#line 1 "wanted"\n{lines}}}\n'
            command = ["g++", "-xc++", "-w", *sys.argv[1:], "-", "-o", program]
            built = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
            if built.returncode == 0:
                break
            lacking = {wanted[int(n) - 1] for n in re.findall(r"^wanted:(\d+):\d+: error", built.stderr, re.MULTILINE)}
            if not lacking:
                sys.exit(built.stderr)
            print("left out:", "; ".join(sorted(lacking)), file=sys.stderr)
            wanted = [e for e in wanted if e not in lacking]
        subprocess.run([program], check=True)


if __name__ == "__main__":
    main()
