"""A processed Firefox profile of one thread, as samply saves it: without symbols."""

import json
import random
from pathlib import Path

FUNCTIONS = 5000


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    stacks = events // 10 + 1
    addresses = [0x1000 + 48 * i for i in range(FUNCTIONS)]
    thread = {
        "frameTable": {"address": addresses, "func": list(range(FUNCTIONS))},
        "funcTable": {"name": list(range(FUNCTIONS)), "resource": [0] * FUNCTIONS},
        "resourceTable": {"lib": [0]},
        "pid": "7",
        "tid": "7",
        "samples": {
            "stack": [rng.randrange(stacks) for _ in range(events)],
            "timeDeltas": [rng.randrange(900_000, 1_100_000) / 1e6 for _ in range(events)],
            "threadCPUDelta": [rng.randrange(1000) for _ in range(events)],
        },
        "stackTable": {
            "prefix": [rng.randrange(i // 2, i) if i else None for i in range(stacks)],
            "frame": [rng.randrange(FUNCTIONS) for _ in range(stacks)],
        },
        "stringArray": [hex(address) for address in addresses],
    }
    meta = {"preprocessedProfileVersion": 55, "sampleUnits": {"threadCPUDelta": "µs"}}
    libs = [{"name": "app", "path": "/usr/bin/app"}]
    path.write_text(json.dumps({"meta": meta, "libs": libs, "threads": [thread]}))
