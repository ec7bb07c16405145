"""An Instruments time profile: 1,000 backtraces, written once and then referred to."""

from pathlib import Path

THREAD = '<thread id="1" fmt="main 0x1"><tid id="2">1</tid></thread><weight id="3">1000000</weight>'


def backtrace(row: int) -> str:
    if row >= 1000:
        return f'<backtrace ref="{10 + row % 1000}"/>'
    frames = "".join(f'<frame name="f{row >> depth}" addr="0x1"/>' for depth in range(10))
    return f'<backtrace id="{10 + row}">{frames}</backtrace>'


def write(path: Path, events: int) -> None:
    with path.open("w") as out:
        out.write('<?xml version="1.0"?>\n<trace-query-result><node>\n')
        for row in range(events):
            time = f'<sample-time id="{2000 + row}" fmt="00:00.000">{row * 1000000}</sample-time>'
            owner = '<thread ref="1"/><weight ref="3"/>' if row else THREAD
            out.write(f"<row>{time}{owner}{backtrace(row)}</row>\n")
        out.write("</node></trace-query-result>\n")
