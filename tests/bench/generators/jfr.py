"""A flight recording of samples over 1,000 stacks."""

from pathlib import Path

from writers.jfr import chunk


def write(path: Path, events: int) -> None:
    stacks = [[f"app/C{i >> depth}.run" for depth in range(10, -1, -1)] for i in range(1000)]
    path.write_bytes(chunk(stacks, [(i * 20_000, i * 7 % 1000) for i in range(events)]))
