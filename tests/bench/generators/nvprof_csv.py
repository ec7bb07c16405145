"""The GPU trace of nvprof --csv."""

import random
from pathlib import Path

KERNELS = [
    f"void lib::kernel_{i}<float, (int)128>(const float *, float *, int)" for i in range(200)
]
HEADER = (
    "==1== Profiling result:\n"
    "Start,Duration,Grid X,Grid Y,Grid Z,Block X,Block Y,Block Z,Registers Per Thread,"
    "Static SMem,Dynamic SMem,Size,Throughput,Device,Context,Stream,Name,Correlation_ID\n"
    "ms,ms,,,,,,,,KB,B,MB,GB/s,,,,,\n"
)


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    start = 0
    with path.open("w") as out:
        out.write(HEADER)
        for i in range(events):
            duration = rng.randrange(1000, 90000)
            out.write(
                f"{start / 1e6:.6f},{duration / 1e6:.6f},{i % 7 + 1},1,1,128,1,1,32,0.500000,0,,,"
                f'"Tesla T4 (0)","1","7","{rng.choice(KERNELS)}",{i}\n'
            )
            start += duration + 500
