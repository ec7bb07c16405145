"""rocprofv3's JSON, with kernel dispatches."""

import json
import random
from pathlib import Path

TABLES = {
    "metadata": {"pid": 9},
    "agents": [{"id": {"handle": 31}, "type": 2, "logical_node_type_id": 0}],
    "strings": {},
    "kernel_symbols": [
        {"kernel_id": i, "formatted_kernel_name": f"k{i}(float*)"} for i in range(50)
    ],
}


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    with path.open("w") as out:
        out.write('{"rocprofiler-sdk-tool":[' + json.dumps(TABLES)[:-1])
        out.write(',"buffer_records":{"kernel_dispatch":[')
        for i in range(events):
            start = 10**13 + i * 40_000
            out.write(
                f'{"," if i else ""}{{"size":184,"kind":11,"operation":2,"thread_id":9,'
                f'"correlation_id":{{"internal":{i + 1},"external":0}},"start_timestamp":{start},'
                f'"end_timestamp":{start + rng.randrange(1000, 30_000)},"dispatch_info":{{'
                f'"size":72,"agent_id":{{"handle":31}},"queue_id":{{"handle":1}},'
                f'"kernel_id":{rng.randrange(50)},"dispatch_id":{i + 1},"private_segment_size":0,'
                '"group_segment_size":0,"workgroup_size":{"x":256,"y":1,"z":1},'
                '"grid_size":{"x":65536,"y":1,"z":1}},"stream_id":{"handle":0}}'
            )
        out.write("]}}]}")
