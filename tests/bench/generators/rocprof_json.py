"""rocprof v1's results.json: calls, then kernels, then the arrows between them."""

from pathlib import Path


def complete(name: str, lane: int, tid: int, begin: int, dur: int, more: str) -> str:
    return (
        f',{{"ph":"X","name":"{name}","pid":"{lane}","tid":"{tid}","ts":"{begin // 1000}",'
        f'"dur":"{dur // 1000}",\n  "args":{{\n    "BeginNs":"{begin}",'
        f'\n    "EndNs":"{begin + dur}",'
        f'\n    "pid":"9",\n    "Name":"{name}",\n    {more},\n    "DurationNs":"{dur}"\n  }}\n}}\n'
    )


def write(path: Path, events: int) -> None:
    starts = range(10**14, 10**14 + max(1, events // 4) * 40_000, 40_000)
    with path.open("w") as out:
        out.write('{ "traceEvents":[{}\n')
        for i, ts in enumerate(starts):
            text = f'"args":"( kernel(k{i % 50}) numBlocks({{z(1) y(1) x(64}}) stream(1))"'
            out.write(complete("hipLaunchKernel", 2, 9, ts, 8_000, text))
        for i, ts in enumerate(starts):
            out.write(complete(f"k{i % 50}", 6, 1, ts + 12_345, 9_000, '"dev-id":"0"'))
        for i, ts in enumerate(starts):
            flow = f'"cat":"DataFlow","id":{i},"name":"dep"'
            out.write(f',{{"ts":{ts // 1000 + 4},"ph":"s",{flow},"pid":2,"tid":9}}\n')
            out.write(f',{{"ts":{ts // 1000 + 12},"ph":"t",{flow},"pid":6,"tid":1}}\n')
        out.write("]}\n")
