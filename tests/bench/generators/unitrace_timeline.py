"""The device timeline of unitrace."""

import random
from pathlib import Path

COMMANDS = [f"kernel_{i}[SIMD32 {{{i + 1}; 1; 1}} {{256; 1; 1}}]" for i in range(200)]
COMMANDS += ["zeCommandListAppendMemoryCopy(M2D)[4096]", "zeCommandListAppendBarrier"] * 20


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    start = 542502530448638
    with path.open("w") as out:
        for _ in range(events):
            end = start + rng.randrange(1000, 90000)
            out.write(
                f'Thread 4711 Device 59736512 : "{rng.choice(COMMANDS)}" [ns] '
                f"{start - 900} (append) {start - 300} (submit) {start} (start) {end} (end)\n"
            )
            start = end + 500
