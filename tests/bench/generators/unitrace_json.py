"""unitrace's Chrome trace: a call, a kernel and the arrow between them for each launch."""

import random
from pathlib import Path

HOST, DEVICE = '"tid": 7, "pid": 7', '"tid": 4294967295, "pid": 4294967295'


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    with path.open("w") as out:
        out.write('{ "traceEvents":[\n')
        out.write('{"ph": "M", "name": "process_name", "pid": 7, "args": {"name": "HOST<node>"}}')
        for serial in range(max(1, events // 4)):
            ts = 1_790_000_000_000_000 + serial * 40
            flow = f'"name": "dep", "cat": "Flow_H2D_{serial}_0", "id": {serial}'
            out.write(
                f',\n{{"ph": "X", {HOST}, "name": "zeCommandListAppendLaunchKernel", '
                f'"cat": "cpu_op", "ts": {ts}.250000, "dur": 8.000000, "id": 0}}'
                f',\n{{"ph": "s", {HOST}, {flow}, "ts": {ts}.250000}}'
                f',\n{{"ph": "X", {DEVICE}, "name": "kernel{rng.randrange(50)}'
                f'[SIMD32 {{64; 1; 1}} {{256; 1; 1}}]", "cat": "gpu_op", "ts": {ts + 12}.500000, '
                f'"dur": {rng.randrange(1, 30)}.040000, "args": {{"id": "{serial}"}}}}'
                f',\n{{"ph": "t", {DEVICE}, {flow}, "ts": {ts + 12}.500000}}'
            )
        out.write("\n]}\n")
