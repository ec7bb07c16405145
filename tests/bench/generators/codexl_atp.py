"""A CodeXL OpenCL trace: every other call launches a kernel, which is an event too."""

import random
from pathlib import Path

CALLS = (
    "CL_SUCCESS = clSetKernelArg ( 0x8e74b0;0;8;[0x8e7150] )\n"
    "CL_SUCCESS = clEnqueueNDRangeKernel ( 0x8e4020;0x8e74b0;1;NULL;"
    "[4096];[64];0;NULL;[{event:#x}] )\n"
)


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    launches = events // 3
    with path.open("w") as out:
        out.write(f"TraceFileVersion=3.1\n=====ocl API Trace Output=====\n1\n{2 * launches}\n")
        out.writelines(CALLS.format(event=0x8F0000 + 16 * (i % 5000)) for i in range(launches))
        out.write(f"=====ocl Timestamp Output=====\n1\n{2 * launches}\n")
        now = 1604730620591
        for _ in range(launches):
            end = now + rng.randrange(2000, 90000)
            out.write(
                f"34   clSetKernelArg  {now}  {now + 100}\n"
                f"66   clEnqueueNDRangeKernel  {now + 200}  {now + 900}  4592  "
                f"CL_COMMAND_NDRANGE_KERNEL  {now + 300}  {now + 800}  {now + 1000}  {end}  0  "
                f"0x8e4020  1  0x686bf0  Hawaii  0x8e74b0  k{rng.randrange(200)}  "
                "{4096}  {64}\n"
            )
            now = end
