"""Makes the binary fixtures again: `cd tests && python3 -m writers.fixtures`."""

import struct
import zlib
from pathlib import Path

from writers import databases, jfr
from writers.protobuf import field, message, packed, packet, xplane


def pprof() -> bytes:
    """main > outer > inner (inlined) for 3 samples, and main > an unresolved address for 1."""
    names = ["", "samples", "count", "cpu", "microseconds", "main", "outer", "inner"]
    return message(
        f1=[message(f1=1, f2=2), message(f1=3, f2=4)],
        f2=[
            message(f1=packed([20, 10]), f2=packed([3, 30]), f3=message(f1=10, f2=11)),
            message(f1=[30, 10], f2=[1, 10]),
        ],
        f3=message(f1=1, f2=0x7000, f3=0x9000, f4=0x200, f5=8, f6=9),
        f4=[
            message(f1=10, f4=message(f1=1, f2=5)),
            message(f1=20, f4=[message(f1=3, f2=7), message(f1=2, f2=6)]),
            message(f1=30, f2=1, f3=0x7010),
        ],
        f5=[message(f1=i, f2=4 + i) for i in (1, 2, 3)],
        f6=[*names, "/lib/libz.so", "abcd12", "route", "/login"],
    )


def gperftools() -> bytes:
    words = [0, 3, 0, 10000, 0, 4, 2, 0x7010, 0x50, 0, 1, 0]
    return struct.pack("<12Q", *words) + b"7000-9000 r-xp 00000200 00:00 12 /lib/libz.so\n"


def space() -> bytes:
    """A step whose launch starts a kernel, a copy, and a derived line. The host comes last."""
    link = message(f1=1, f3=9)
    kernel = message(f1=2, f5="regs:32 static_shared:16 dynamic_shared:48 grid:8,1,1 block:64,1,1")
    copy = message(f1=3, f5="kind_src:pinned kind_dst:device size:4096")
    work = [
        message(f1=1, f2=200_400, f3=100_000, f4=[link, kernel]),
        message(f1=2, f2=400_000, f3=40_000, f4=copy),
    ]
    lines = [
        message(f1=7, f2="Stream #7(Compute)", f3=1000, f4=list(work)),
        message(f1=-3, f2="XLA Ops", f3=1000, f4=message(f1=3, f2=200_400, f3=100_000)),
    ]
    calls = [
        message(f1=1, f3=900_000, f4=message(f1=2, f4=4)),
        message(f1=2, f2=100_000, f3=20_000, f4=link),
        message(f1=3, f2=500_000),
    ]
    stats = ["correlation_id", "kernel_details", "memcpy_details"]
    return xplane("/device:GPU:1", lines, ["scale.kd", "MemcpyH2D", "fusion"], stats) + xplane(
        "/host:CPU",
        [message(f1=-5, f2="python", f3=1000, f4=list(calls))],
        ["train", "cuLaunchKernel", "ready"],
        ["correlation_id", "step_num"],
    )


def perfetto() -> bytes:
    """Chrome's way: interned names, and increments of microseconds on a clock of the sequence."""
    clocks = [message(f1=6, f2=5_000_000), message(f1=65, f2=100, f3=1, f4=1000)]
    note = message(f10="size", f11=message(f10="rows", f12=[message(f4=-1), message(f6="x")]))
    later = packet(f8=3, f13=2, f11=message(f9=1, f23="inner")) + packet(f8=4, f11=message(f9=2))
    return b"".join(
        [
            packet(f13=1, f6=message(f1=list(clocks)), f59=message(f58=65, f11=message(f11=7))),
            packet(f60=message(f1=7, f4=message(f1=10, f2=11, f5="main"))),
            packet(
                f8=10, f12=message(f2=message(f1=1, f2="outer")), f11=message(f9=1, f10=1, f4=note)
            ),
            field(1, message(f50=zlib.compress(later))),
            packet(f8=5, f11=message(f9=2)),
            packet(f8=5_001_000, f58=6, f11=message(f9=4, f11=8, f30=3)),
            packet(f60=message(f1=8, f2="heap", f8=message(f3=3, f4=1024))),
            packet(f1=message(f1=0)),
        ]
    )


def recording() -> bytes:
    """Two chunks, whose constants have the same keys."""
    stacks = [["app/Main.run", "app/Lambda.call", "app/Sort.merge"], ["app/Main.run"]]
    first = jfr.chunk(stacks, [(2000, 0), (4000, 0), (6000, 1)], secret="hunter2-secret")
    return first + jfr.chunk([["app/Main.stop"]], [(8000, 0)])


def main() -> None:
    folder = Path(__file__).parent.parent / "fixtures"
    for name, content in {
        "pprof/cpu.pb": pprof(),
        "pprof/gperftools.prof": gperftools(),
        "xplane/step.xplane.pb": space(),
        "perfetto/sequence.pftrace": perfetto(),
        "jfr/two-chunks.jfr": recording(),
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    for script in Path(__file__).parent.glob("*.sql"):
        databases.create(folder / "sqlite" / f"{script.stem}.sqlite", script.stem)


if __name__ == "__main__":
    main()
