"""Protobuf messages from field numbers, and the parts of pprof, XPlane and Perfetto files."""

import struct

Value = int | float | str | bytes | list["Value"]


def varint(value: int) -> bytes:
    value &= (1 << 64) - 1
    out = bytearray()
    while value > 127:
        out.append(value & 127 | 128)
        value >>= 7
    return bytes(out) + bytes([value])


def field(number: int, value: Value) -> bytes:
    """A list is a repeated field, not packed."""
    if isinstance(value, list):
        return b"".join(field(number, item) for item in value)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, float):
        return varint(number << 3 | 1) + struct.pack("<d", value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def message(**fields: Value) -> bytes:
    """message(f1=7, f2="name")"""
    return b"".join(field(int(name[1:]), value) for name, value in fields.items())


def packed(values: list[int]) -> bytes:
    return b"".join(map(varint, values))


def xplane(name: str, lines: list[bytes], events: list[str], stats: list[str]) -> bytes:
    """A plane whose kinds of event and stat have the ids 1, 2, ..."""

    def entries(names: list[str]) -> list[Value]:
        return [message(f1=i, f2=message(f1=i, f2=text)) for i, text in enumerate(names, 1)]

    return field(1, message(f2=name, f3=list(lines), f4=entries(events), f5=entries(stats)))


def packet(**fields: Value) -> bytes:
    """A Perfetto packet; of sequence 1 unless f10 says otherwise."""
    fields.setdefault("f10", 1)
    return field(1, message(**fields))
