"""VTune's top-down report; an event is a row of the tree."""

import random
from pathlib import Path

MAX_DEPTH = 40


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    depth = 0
    with path.open("w") as out:
        out.write("Function Stack\tCPU Time:Self\tModule\nTotal\t0.0\t[Unknown]\n")
        for _ in range(events):
            depth = rng.randint(max(1, depth - 2), min(depth + 1, MAX_DEPTH))
            name = f"function_{rng.randrange(2000)}"
            out.write(f"{' ' * depth}{name}\t{rng.random() / 100:.6f}\tapp\n")
