"""A V8 profile with a node for every twenty samples."""

import json
import random
from pathlib import Path


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    nodes: list[dict] = []
    for index in range(events // 20 + 2):
        function = rng.randrange(2000)
        name = f"function{function}" if index else "(root)"
        frame = {"functionName": name, "url": f"file:///app/{function % 40}.js"}
        nodes.append({"id": index + 1, "callFrame": frame | {"lineNumber": function}})
        if index:
            nodes[rng.randrange(index // 2, index)].setdefault("children", []).append(index + 1)
    samples = [rng.randrange(2, len(nodes) + 1) for _ in range(events)]
    deltas = [rng.randrange(900, 1100) for _ in range(events)]
    path.write_text(
        json.dumps({"nodes": nodes, "startTime": 10**9, "samples": samples, "timeDeltas": deltas})
    )
