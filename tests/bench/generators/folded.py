"""Folded stacks about ten deep. Each line counts as an event."""

import random
from pathlib import Path


def write(path: Path, events: int) -> None:
    rng, stack = random.Random(1), ["main"]
    with path.open("w") as out:
        for _ in range(events):
            del stack[max(1, len(stack) - rng.randrange(3)) :]
            while len(stack) < 10:
                stack.append(f"module{len(stack)}::function{rng.randrange(60)}")
            out.write(f"{';'.join(stack)} {rng.randrange(1, 50)}\n")
