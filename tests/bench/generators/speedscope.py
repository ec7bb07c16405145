"""A sampled profile as py-spy writes it: the frames come last."""

import json
import random
from pathlib import Path


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    stacks = [[0]]
    for _ in range(events // 20):
        stacks.append([*rng.choice(stacks), rng.randrange(2000)])
    profile = {"type": "sampled", "name": "MainThread", "unit": "seconds"}
    profile |= {"samples": rng.choices(stacks, k=events), "weights": [0.01] * events}
    frames = [{"name": f"function{i}", "file": f"/app/{i % 40}.py", "line": i} for i in range(2000)]
    document = {"profiles": [profile], "shared": {"frames": frames}}
    path.write_text(json.dumps(document, separators=(",", ":")))
