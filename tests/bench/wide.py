"""Every importer, command and analyzer: small, large and ten times larger, in several shapes."""

import contextlib
import gzip
import json
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench.generators.kineto import SHAPES
from bench.measure import Bench, cost, mb, ms, print_table

SMALL, LARGE, LARGER = 1_000, 100_000, 1_000_000
SCALE = 2_100_000  # events in about 500 MB


def importers(bench: Bench) -> None:
    names = sorted(path.stem for path in Path(__file__).parent.glob("generators/*.py"))
    database, baseline = bench.imported(bench.generated("kineto", LARGER), repeats=7)
    with contextlib.closing(sqlite3.connect(database)) as db:
        # Kineto's arrows repeat its correlation ids, and would flatter it as events.
        json_seconds = baseline.seconds / db.execute("SELECT count(*) FROM slices").fetchone()[0]

    def row(name: str) -> list[str]:
        costs = [bench.imported(bench.generated(name, n))[1] for n in (SMALL, LARGE, LARGER)]
        growth, ratio = (
            costs[2].seconds / costs[1].seconds,
            costs[2].seconds / LARGER / json_seconds,
        )
        return [
            name,
            *(ms(c.seconds) for c in costs),
            f"{growth:.1f}",
            mb(costs[2].peak_mb),
            f"{ratio:.2f}",
        ]

    headings = [
        "Import of",
        "1,000 events",
        "100,000",
        "1,000,000",
        "Growth",
        "Peak",
        "Per event, over JSON",
    ]
    print_table("Importers", headings, map(row, names))


def shaped(bench: Bench, shape: str, events: int) -> Path:
    if shape == "perf text":
        return bench.generated("perf_script", events)
    plain = bench.generated("kineto", events, shape if shape in SHAPES else "")
    packed = plain.with_suffix(".gz")
    if shape == "gzip" and not packed.exists():
        with plain.open("rb") as source, gzip.open(packed, "wb", compresslevel=1) as target:
            shutil.copyfileobj(source, target)
    return packed if shape == "gzip" else plain


def command_seconds(bench: Bench, trace: Path) -> dict[str, float]:
    db, load = bench.imported(trace, repeats=1)
    out, archive = bench.scratch / "out", bench.scratch / "run.tlz"
    readers = {
        "runs": ["runs", db],
        "hotspots": ["hotspots", db],
        "gpu": ["gpu", db],
        "analyze findings": ["analyze", "findings", db],
        "sql": ["sql", db, "SELECT count(*), sum(self_ns) FROM slices"],
        "flame": ["flame", db, "-o", f"{out}.svg"],
        "chart": ["chart", "hotspots", db, "-o", f"{out}.png"],
        "report (HTML)": ["report", db, "-o", f"{out}.html"],
        "report (PDF)": ["report", db, "-o", f"{out}.pdf"],
        "diff": ["diff", db, db],
        "trend": ["trend", db],
        "export (pprof)": ["export", db, "--format", "pprof", "-o", out],
        "export (Chrome)": ["export", db, "--format", "chrome", "-o", out],
        "doctor": ["doctor", db],
        "symbolize": ["symbolize", db],
    }
    seconds = {"import": load.seconds}
    seconds |= {name: bench.command(*words, repeats=1).seconds for name, words in readers.items()}
    seconds["merge"] = bench.fresh(out.with_suffix(".db"), "merge", db, db, "-o", repeats=1).seconds
    seconds["pack"] = bench.fresh(archive, "pack", db, "-o", repeats=1).seconds
    seconds["unpack"] = bench.fresh(
        bench.scratch / "back.db", "unpack", archive, "-o", repeats=1
    ).seconds
    return seconds


def commands(bench: Bench) -> None:
    shapes = ["usual", *SHAPES, "gzip", "perf text"]
    small = command_seconds(bench, shaped(bench, "usual", SMALL))
    timed = [
        [command_seconds(bench, shaped(bench, shape, n)) for n in (LARGE, LARGER)]
        for shape in shapes
    ]
    rows = (
        [
            name,
            ms(small[name]),
            *(f"{ms(larger[name])} ({larger[name] / large[name]:.0f}x)" for large, larger in timed),
        ]
        for name in small
    )
    print_table(
        "Commands on 1,000,000 events (and over 100,000)",
        ["Command", "1,000 events", *shapes],
        rows,
    )


def analyzers(bench: Bench, real: dict[str, Path]) -> None:
    listing = subprocess.run(
        [bench.program, "analyze", "--format=json"], capture_output=True, check=True
    )
    small = bench.generated("kineto", SMALL)
    tenth, _ = bench.imported(bench.generated("kineto", SCALE // 10), "tenth.db", repeats=1)
    whole, _ = bench.imported(bench.generated("kineto", SCALE), "whole.db", repeats=1)
    large, load = bench.imported(real.get("kineto") or bench.generated("kineto", SCALE))

    def row(name: str) -> list[str]:
        extra = ["--param", "function=cudaLaunchKernel"] if name in ("callers", "callees") else []
        times = [
            bench.command("analyze", name, source, *extra).seconds
            for source in (small, large, tenth, whole)
        ]
        return [
            name,
            ms(times[0]),
            ms(times[1]),
            f"{times[1] / load.seconds:.2f}",
            f"{times[3] / times[2]:.1f}",
        ]

    headings = [
        "Analyzer",
        "Small raw trace",
        "Large imported run",
        "Over its import",
        "Growth for 10x",
    ]
    print_table(
        "Analyzers", headings, (row(entry["analyzer"]) for entry in json.loads(listing.stdout))
    )


def scale(bench: Bench) -> None:
    def rows() -> Iterator[list[str]]:
        for events in (SCALE, SCALE * 10):
            trace = bench.generated("kineto", events)
            cost("md5sum", trace, repeats=1)  # so that it is in the cache
            _, load = bench.imported(trace)
            yield [mb(trace.stat().st_size / 1e6), ms(load.seconds), mb(load.peak_mb)]
        trace.unlink()

    print_table("Scale", ["PyTorch trace", "Import", "Peak"], rows())


def archives(bench: Bench, traces: list[Path]) -> None:
    def row(trace: Path) -> list[str]:
        archive, peer = bench.scratch / "run.tlz", bench.scratch / "peer.zst"
        ours = bench.fresh(archive, "pack", trace, "-o")
        theirs = cost("zstd", "-19", "-q", "-f", trace, "-o", peer, repeats=1)
        sizes = [path.stat().st_size for path in (trace, peer, archive)]
        ratios = [f"{sizes[1] / sizes[2]:.1f}x", f"{theirs.seconds / ours.seconds:.0f}x"]
        return [trace.name, *(f"{size / 1e3:,.0f} kB" for size in sizes), *ratios]

    traces = traces or [bench.generated("kineto", LARGE), bench.generated("perf_script", LARGE)]
    print_table(
        "Archives", ["Trace", "Raw", "zstd -19", "Archive", "Smaller", "Faster"], map(row, traces)
    )
