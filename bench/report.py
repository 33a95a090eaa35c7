"""Runs the benchmarks of a build and prints one table.

Each part's rows are kept in the build. A run of every part, or `publish` after runs of single parts, also puts the
table and the chart in docs/.
"""
import argparse
import dataclasses
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import build_time
import chart
import rows

ROOT = Path(__file__).resolve().parent.parent


def compiler_of(build: Path) -> str:
    return str(re.findall(r"^CMAKE_CXX_COMPILER:\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.M)[0])


def all_parts(build: Path) -> list[str]:
    built = {path.name.removesuffix("_bench") for path in (build / "bench").glob("*_bench")}
    first = ["json", "memory", "compile"]
    return first + sorted(built - {"quick", *first})


def kept_rows(build: Path, part: str) -> Path:
    return build / "bench" / f"{part}.jsonl"


def run(build: Path, part: str, arguments: list[str]) -> tuple[list[rows.Row], bool]:
    """The rows of one part, and whether all its results were right."""
    print(f"Measuring {part}", file=sys.stderr)
    if part == "compile":
        found, right = [build_time.measure(compiler_of(build), ROOT / "include")], True
    else:
        command = [str(build / "bench" / f"{part}_bench"), *(["--quick"] if part == "quick" else []), *arguments]
        result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        found, right = rows.parse(result.stdout), result.returncode == 0
    if right and not arguments:
        kept_rows(build, part).write_text("".join(json.dumps(dataclasses.asdict(row)) + "\n" for row in found))
    return found, right


def machine(build: Path) -> str:
    models = re.findall(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M) or [os.uname().machine]
    version = subprocess.check_output([compiler_of(build), "--version"], text=True).splitlines()[0]
    return f"Measured on {models[0]} with {os.cpu_count()} cores, under Linux, built by `{version}`."


def publish(build: Path, found: list[rows.Row]) -> None:
    (ROOT / "docs/performance.svg").write_text(chart.draw(found), encoding="utf-8")
    page = ROOT / "docs/performance.md"
    start, end = "<!-- figures -->", "<!-- end of figures -->"
    text = page.read_text(encoding="utf-8")
    figures = f"{start}\n{machine(build)}\n\n{rows.table(found)}\n\n"
    page.write_text(text[:text.index(start)] + figures + text[text.index(end):], encoding="utf-8")
    print("Updated docs/performance.md and docs/performance.svg", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a Release build")
    parser.add_argument("part", nargs="?", help="quick, json, memory, compile, another program's name, or publish")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for quick and json, a pattern such as 'read pose'")
    options = parser.parse_args()
    build: Path = options.build

    if options.part == "publish":
        missing = [part for part in all_parts(build) if not kept_rows(build, part).exists()]
        if missing:
            parser.error(f"there are no figures yet for: {', '.join(missing)}")
        results = [(rows.parse(kept_rows(build, part).read_text()), True) for part in all_parts(build)]
    else:
        parts = [options.part] if options.part else all_parts(build)
        results = [run(build, part, options.arguments) for part in parts]
    found = [row for part_rows, _ in results for row in part_rows]
    print(rows.table(found))
    if not all(right for _, right in results):
        print("A benchmark failed, or one of its results was wrong.", file=sys.stderr)
        return 1
    if options.part in (None, "publish"):
        publish(build, found)
    return 0


if __name__ == "__main__":
    sys.exit(main())
