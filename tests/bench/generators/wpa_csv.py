"""Samples exported from Windows Performance Analyzer."""

import random
from pathlib import Path

FRAMES = [f"app.exe!function_{i}" for i in range(500)]


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    stacks = ["/".join(rng.choices(FRAMES, k=rng.randrange(3, 12))) for _ in range(5000)]
    with path.open("w") as out:
        out.write("Process, Stack, Thread ID, Weight, Count, TimeStamp\n")
        for i in range(events):
            out.write(
                f"app.exe (4144), [Root]/{rng.choice(stacks)}, {5104 + i % 4}, "
                f"{1 + rng.random() / 100:.6f}, 1, {i / 1000:.9f}\n"
            )
