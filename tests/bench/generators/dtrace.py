"""Stacks counted by DTrace."""

import random
from pathlib import Path

FRAMES = [f"{'':14}app`function_{i % 500}+{i:#x}\n" for i in range(2000)]


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    callers = ["".join(rng.choices(FRAMES, k=rng.randrange(3, 20))) for _ in range(2000)]
    with path.open("w") as out:
        for _ in range(events):
            out.write(f"\n{rng.choice(FRAMES)}{rng.choice(callers)}{rng.randrange(1, 50):17}\n")
