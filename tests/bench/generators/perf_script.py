"""The text of perf script, with stacks about 35 deep. Each frame's line counts as an event."""

from pathlib import Path

from writers.call_chains import FUNCTIONS, call_chains

LINES = [
    f"\t{0x1000 + 64 * i:16x} app::Stage::step{i}+0x{i % 64:x} (/opt/lib/part{i % 5}.so)\n"
    for i in range(FUNCTIONS)
]


def write(path: Path, events: int) -> None:
    with path.open("w") as out:
        for i, chain in enumerate(call_chains(max(events // 36, 1))):
            time = 100 + i / 4000
            out.write(f"worker {i % 4} {900 + i % 4} {time:12.6f}:     250000 cpu-clock: \n")
            out.write("".join([LINES[function] for function in reversed(chain)]) + "\n")
