"""The cuda_gpu_trace report of nsys stats."""

import random
from pathlib import Path

KERNELS = [
    f"void lib::kernel_{i}<float, (int)128>(const float *, float *, int)" for i in range(200)
]
HEADER = (
    "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),"
    "DymSMem (MB),Bytes (MB),Throughput (MB/s),SrcMemKd,DstMemKd,Device,Ctx,Strm,Name\n"
)


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    start = 0
    with path.open("w") as out:
        out.write(HEADER)
        for i in range(events):
            duration = rng.randrange(1000, 90000)
            if i % 10:
                work = f"{i % 7 + 1},1,1,128,1,1,32,0.004,0.000,,,,"
                name = f'"{rng.choice(KERNELS)}"'
            else:
                work = ",,,,,,,,,1.049,9000.125,Pinned,Device"
                name = "[CUDA memcpy Host-to-Device]"
            out.write(f"{start},{duration},{i},{work},Tesla T4 (0),1,{7 + i % 2},{name}\n")
            start += duration + 500
