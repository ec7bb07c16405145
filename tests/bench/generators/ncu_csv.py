"""The details page of Nsight Compute; an event is a metric of a launch."""

import random
from pathlib import Path

KERNELS = [
    f"void lib::kernel_{i}<float, (int)128>(const float *, float *, int)" for i in range(200)
]
METRICS = [("Duration", "us")] + [(f"Figure {i}", "cycle") for i in range(49)]
HEADER = (
    "ID,Process ID,Kernel Name,Stream,Block Size,Grid Size,Device,"
    "Metric Name,Metric Unit,Metric Value\n"
)


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    with path.open("w") as out:
        out.write(HEADER)
        for launch in range(events // len(METRICS)):
            start = f'"{launch}","1","{rng.choice(KERNELS)}","7","(256, 1, 1)","(64, 1, 1)","0"'
            for name, unit in METRICS:
                out.write(f'{start},"{name}","{unit}","{rng.random() * 5000:,.2f}"\n')
