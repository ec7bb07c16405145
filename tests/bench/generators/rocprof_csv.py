"""The kernel trace of rocprofv3."""

import random
from pathlib import Path

KERNELS = [
    f"void lib::kernel_{i}<float, (int)128>(const float *, float *, int)" for i in range(200)
]
HEADER = (
    "Kind,Agent_Id,Queue_Id,Thread_Id,Dispatch_Id,Kernel_Name,Correlation_Id,Start_Timestamp,"
    "End_Timestamp,LDS_Block_Size,VGPR_Count,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,"
    "Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n"
)


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    start = 3271053936973
    with path.open("w") as out:
        out.write(HEADER)
        for i in range(events):
            end = start + rng.randrange(1000, 90000)
            out.write(
                f'"KERNEL_DISPATCH","Agent 2",{i % 2},4711,{i},"{rng.choice(KERNELS)}",{i},'
                f"{start},{end},0,32,64,1,1,{64 * (i % 7 + 1)},1,1\n"
            )
            start = end + 500
