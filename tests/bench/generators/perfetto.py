"""A Perfetto trace of slices with interned names, on four threads."""

from pathlib import Path

from writers.protobuf import field, message, packet, varint


def write(path: Path, events: int) -> None:
    names = message(f2=[message(f1=i, f2=f"task{i}") for i in range(1, 201)])
    begins = [
        message(f10=1, f13=2, f11=message(f9=1, f10=1 + i, f11=1 + i % 4)) for i in range(200)
    ]
    ends = [message(f10=1, f13=2, f11=message(f9=2, f11=1 + i)) for i in range(4)]
    with path.open("wb") as out:
        out.write(packet(f13=1, f12=names))
        for tid in range(1, 5):
            out.write(packet(f60=message(f1=tid, f4=message(f1=1, f2=tid))))
        for i in range(events):
            out.write(field(1, b"\x40" + varint(i * 900) + begins[i % 200]))
            out.write(field(1, b"\x40" + varint(i * 900 + 800) + ends[i % 4]))
