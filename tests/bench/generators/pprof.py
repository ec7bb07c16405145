"""A pprof profile whose samples are walks, 10 to 30 calls deep, through 5,000 functions."""

import random
from pathlib import Path

from writers.protobuf import field, message, packed

FUNCTIONS = 5000


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    stacks = []
    for _ in range(max(events // 20, 1)):
        walk = [1]
        for _ in range(rng.randint(10, 30)):
            walk.append((walk[-1] * 7 + int(rng.expovariate(2.5))) % FUNCTIONS + 1)
        stacks.append(field(2, message(f1=packed(walk[::-1]), f2=packed([1, 10_000_000]))))
    ids = range(1, FUNCTIONS + 1)
    tables = message(
        f4=[message(f1=i, f3=i * 16, f4=message(f1=i, f2=i % 90)) for i in ids],
        f5=[message(f1=i, f2=4 + i) for i in ids],
        f6=["", "samples", "count", "cpu", "nanoseconds", *(f"app/pkg.(*T).Run{i}" for i in ids)],
    )
    types = message(f1=[message(f1=1, f2=2), message(f1=3, f2=4)])
    path.write_bytes(types + b"".join(rng.choices(stacks, k=events)) + tables)
