"""`make bench`: prints the tables of docs/performance.md."""

import argparse
from pathlib import Path

from bench import gate, headline, wide
from bench.measure import Bench


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("sections", nargs="*", help="by default, all")
    for name in ("kineto", "perf-text", "perf-data"):
        parser.add_argument(
            f"--{name}", type=Path, help="a real input, in place of a generated one"
        )
    parser.add_argument("--pack", type=Path, action="append", default=[], help="a trace to archive")
    options = parser.parse_intermixed_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    bench = Bench(options.program.resolve(), options.scratch.resolve())
    real = {name: path for name, path in vars(options).items() if isinstance(path, Path)}
    sections = {
        "headline": lambda: headline.main(bench, real),
        "importers": lambda: wide.importers(bench),
        "commands": lambda: wide.commands(bench),
        "analyzers": lambda: wide.analyzers(bench, real),
        "archives": lambda: wide.archives(bench, options.pack),
        "scale": lambda: wide.scale(bench),
        "gate": lambda: gate.main(bench.program, bench.scratch),
    }
    for name in options.sections or sections:
        if name not in sections:
            parser.error(f"the sections are {', '.join(sections)}")
        sections[name]()


if __name__ == "__main__":
    main()
