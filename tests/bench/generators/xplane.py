"""An XPlane of launches and their kernels."""

from pathlib import Path

from writers.protobuf import field, message, varint, xplane


def line(name: str, count: int, kinds: int, offset_ps: int, stats: bytes) -> bytes:
    rest = [message(f1=1 + kind, f3=400_000) + stats for kind in range(kinds)]
    events = (
        field(
            4,
            b"\x10"
            + varint(i * 900_000 + offset_ps)
            + field(4, b"\x08\x01\x18" + varint(i))
            + rest[i % kinds],
        )
        for i in range(count)
    )
    return message(f1=1, f2=name) + b"".join(events)


def write(path: Path, events: int) -> None:
    stats = ["correlation_id", "kernel_details", "regs:32 grid:8,1,1 block:128,1,1 occ_pct:50"]
    stream = line("Stream #1", events // 2, 200, 450_000, field(4, message(f1=2, f7=3)))
    device = xplane("/device:GPU:0", [stream], [f"fusion_{i}" for i in range(200)], stats)
    host = xplane("/host:CPU", [line("python", events // 2, 1, 0, b"")], ["cuLaunchKernel"], stats)
    path.write_bytes(device + host)
