"""The targets that are stated against a yardstick: md5sum, a peer, or the import itself."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Bench, Cost, cost, mb, ms, print_table

HEADINGS = ["Work", "Time", "Peak", "Yardstick", "Ratio", "Target"]
Row = list[str]


def row(work: str, ours: Cost, name: str, yardstick: Cost, target: float) -> Row:
    ratio = ours.seconds / yardstick.seconds
    verdict = f"{target:g}" if ratio <= target else f"{target:g}, missed"
    times = [ms(ours.seconds), mb(ours.peak_mb), f"{name}, {ms(yardstick.seconds)}"]
    return [work, *times, f"{ratio:.2f}", verdict]


def size(path: Path) -> str:
    return mb(path.stat().st_size / 1e6)


def pytorch(bench: Bench, trace: Path) -> Iterator[Row]:
    md5 = cost("md5sum", trace)
    database, load = bench.imported(trace)
    top = bench.command("hotspots", database)
    both = Cost(load.seconds + top.seconds, load.peak_mb)
    yield row(
        f"PyTorch, {size(trace)}: import ({size(database)}), hotspots", both, "md5sum", md5, 1.75
    )
    yield row(
        "GPU breakdown of the raw trace",
        bench.command("analyze", "breakdown", trace),
        "md5sum",
        md5,
        2.2,
    )
    yield row("Hotspots of the imported run", top, "the import", load, 0.1)
    page = bench.scratch / "report.html"
    report = bench.command("report", database, "-o", page)
    yield row(f"Its HTML report ({page.stat().st_size / 1e6:.1f} MB)", report, "md5sum", md5, 2)
    other = shutil.copy(database, bench.scratch / "other.db")
    yield row(
        "A diff of two such runs", bench.command("diff", database, other), "the import", load, 1
    )


def perf_text(bench: Bench, text: Path) -> Iterator[Row]:
    flame = bench.command("flame", text, "-o", bench.scratch / "flame.svg")
    yield row(f"perf text, {size(text)}: flame graph", flame, "md5sum", cost("md5sum", text), 0.8)
    database, load = bench.imported(text)
    yield row(
        "Hotspots of the imported run", bench.command("hotspots", database), "the import", load, 0.1
    )


def perf_data(bench: Bench, data: Path) -> Iterator[Row]:
    report = cost("perf", "report", "-i", data, "--stdio", "-g", "none", "--sort", "sym")
    yield row(
        f"perf.data, {size(data)}: hotspots",
        bench.command("hotspots", data),
        "perf report",
        report,
        1 / 5,
    )
    flame = bench.command("flame", data, "-o", bench.scratch / "flame.svg")
    yield row(
        "Its flame graph", flame, "perf script alone", cost("perf", "script", "-i", data), 1 / 8
    )


def pprof(bench: Bench) -> Iterator[Row]:
    profile = bench.generated("pprof", 500_000)
    peer = cost("go", "tool", "pprof", "-symbolize=none", "-top", profile)
    yield row(
        f"pprof, {size(profile)}: hotspots",
        bench.command("hotspots", profile),
        "go tool pprof",
        peer,
        1 / 4,
    )


def main(bench: Bench, real: dict[str, Path]) -> None:
    def rows() -> Iterator[Row]:
        yield from pytorch(bench, real.get("kineto") or bench.generated("kineto", 2_100_000))
        yield from perf_text(
            bench, real.get("perf_text") or bench.generated("perf_script", 5_000_000)
        )
        if "perf_data" in real:
            yield from perf_data(bench, real["perf_data"])
        if shutil.which("go"):
            yield from pprof(bench)

    print_table("Headline", HEADINGS, rows())
