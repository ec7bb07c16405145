"""perf.data with stacks about 35 deep, from two CPUs. Each frame counts as an event."""

from pathlib import Path

from writers import perf_data as perf
from writers.call_chains import call_chains

SAMPLES_A_ROUND = 2000


def write(path: Path, events: int) -> None:
    samples = [
        perf.sample(250_000 * (i + 1), [0x400000 + 64 * f for f in reversed(chain)], 250_000)
        for i, chain in enumerate(call_chains(max(events // 36, 1)))
    ]
    records = [perf.comm(7, 7, "app"), perf.mmap(7, 0x400000, 1 << 20, "/opt/app/bin/app")]
    for at in range(0, len(samples), SAMPLES_A_ROUND):
        both = samples[at : at + SAMPLES_A_ROUND]
        records += [*both[::2], *both[1::2], perf.FINISHED_ROUND]
    path.write_bytes(perf.file(records))
