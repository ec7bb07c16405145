"""How often the gate cries wolf, and how often it finds a planted slowdown.

usage: gate.py PROGRAM SCRATCH [simulated] [history] [recorded]
"""

import contextlib
import json
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from writers.noisy_profiles import EVERYTHING, USUAL, Noise, profile, write_sides

WILD = Noise(wild=5)
RECORDINGS = 20


def output_of(*words: object, stdin: str | None = None) -> str:
    command = [str(word) for word in words]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def regressed(program: Path, operands: Sequence[object], name: str | None) -> bool:
    """Whether the gate would fail, and name that function if one is given."""
    result = json.loads(output_of(program, "diff", *operands, "--format", "json", "--limit", 20))
    named = [row["function"] for row in result["rows"] if row["verdict"] == "regressed"]
    return result["verdict"] == "regressed" and (name is None or name in named)


def show(case: str, hits: int, trials: int, target: str) -> None:
    print(f"{case:58} {hits:4} of {trials:<4} {hits / trials:6.1%}  {target}", flush=True)


def simulated_hits(
    program: Path,
    scratch: Path,
    trials: int,
    runs: int,
    slowed: Mapping[str, float],
    noise: Noise = USUAL,
) -> int:
    name = next((name for name in slowed if name != EVERYTHING), None)
    return sum(
        regressed(program, write_sides(scratch, seed, runs, slowed, noise), name)
        for seed in range(trials)
    )


def simulated(program: Path, scratch: Path) -> None:
    cases = [
        ("false alarms, 5 runs a side", 400, 5, {}, USUAL, "at most 1%"),
        ("false alarms, 1 run a side", 400, 1, {}, USUAL, "at most 1%"),
        ("false alarms, 5 runs, a tenth of the functions wild", 200, 5, {}, WILD, "at most 2%"),
        ("+10% in a 6% function named, 5 runs", 100, 5, {"f3": 1.1}, USUAL, "at least 90%"),
        ("+20% in everything found, 5 runs", 100, 5, {EVERYTHING: 1.2}, USUAL, "at least 90%"),
        ("+30% in a 6% function named, 1 run", 100, 1, {"f3": 1.3}, USUAL, "at least 90%"),
    ]
    for case, trials, runs, slowed, noise, target in cases:
        hits = simulated_hits(program, scratch, trials, runs, slowed, noise)
        show(f"simulated: {case}", hits, trials, target)


def history_shifts(
    program: Path, database: Path, seed: int, runs: int, slowed: Mapping[str, float]
) -> list[tuple[str, int]]:
    """Plants the change from the middle run on. Gives each shift's series and first run."""
    rng = random.Random(seed)
    database.unlink(missing_ok=True)
    for run in range(runs):
        stacks = profile(rng, slowed if run >= runs // 2 else {})
        output_of(program, "import", "-", "--db", database, "--run", run, stdin=stacks)
    shifts = json.loads(output_of(program, "trend", database, "--format", "json"))
    return [(shift["function"], int(shift["run"])) for shift in shifts]


def history(program: Path, scratch: Path) -> None:
    trials, runs, database = 5, 200, scratch / "history.db"
    for planted, series in (("f3", "f3"), (EVERYTHING, "total samples")):
        found = (history_shifts(program, database, s, runs, {planted: 1.1}) for s in range(trials))
        hits = sum(
            [name for name, run in shifts if abs(run - runs // 2) <= 2] == [series]
            for shifts in found
        )
        show(f"history: a 10% step in {series} within 2 of 200 runs", hits, trials, "all")
    alarms = sum(bool(history_shifts(program, database, s, runs, {})) for s in range(trials))
    show("history: a shift in 200 flat runs", alarms, trials, "none")


@contextlib.contextmanager
def load(workload: Path, processes: int) -> Iterator[None]:
    """Keeps that many copies of the workload running."""
    script = 'while "$0" 1 > /dev/null; do :; done'
    loops = [
        subprocess.Popen(["sh", "-c", script, workload], start_new_session=True)
        for _ in range(processes)
    ]
    try:
        yield
    finally:
        for loop in loops:
            os.killpg(loop.pid, 15)
            loop.wait()


def record(workload: Path, folder: Path, factors: Sequence[float]) -> dict[float, list[Path]]:
    """The factors take turns, as the two sides of a CI job should. There are twice as many of 1."""
    folder.mkdir(parents=True, exist_ok=True)
    paths: dict[float, list[Path]] = {factor: [] for factor in factors}
    for index, factor in enumerate([1, *factors] * RECORDINGS):
        path = folder / f"{index}.data"
        path.unlink(missing_ok=True)
        options = ["-q", "-N", "-B", "-e", "cpu-clock:u", "-F", 20000, "-o", path]
        output_of("perf", "record", *options, workload, factor)
        paths[factor].append(path)
    return paths


def drawn_hits(
    program: Path, pools: Mapping[float, list[Path]], trials: int, runs: int, factor: float
) -> int:
    """Comparisons are drawn from the recordings, so they are not independent of each other."""
    rng, hits = random.Random(1), 0
    for _ in range(trials):
        base = rng.sample(pools[1], runs)
        new = rng.sample([path for path in pools[factor] if path not in base], runs)
        hits += regressed(program, [*base, "--vs", *new], "planted" if factor != 1 else None)
    return hits


def recorded(program: Path, scratch: Path) -> None:
    workload = scratch / "workload"
    output_of("cc", "-O2", "-o", workload, Path(__file__).with_name("workload.c"))
    probe = ["perf", "record", "-e", "cpu-clock:u", "-o", str(scratch / "probe.data"), "true"]
    if not shutil.which("perf") or subprocess.run(probe, capture_output=True).returncode:
        print("recorded: left out, as perf cannot record here")
        return
    for state, processes in (("quiet", 0), ("busy", os.cpu_count() or 1)):
        with load(workload, processes):
            pools = record(workload, scratch / state, [1, 1.1, 1.3])
        for case, trials, runs, factor, target in (
            ("false alarms, 5 runs a side", 100, 5, 1, "at most 2%"),
            ("false alarms, 1 run a side", 200, 1, 1, "at most 2%"),
            ("+10% named, 5 runs", 50, 5, 1.1, "at least 90%"),
            ("+30% named, 1 run", 50, 1, 1.3, "at least 90%"),
        ):
            hits = drawn_hits(program, pools, trials, runs, factor)
            show(f"perf, {state}: {case}", hits, trials, target)


PARTS: dict[str, Callable[[Path, Path], None]] = {
    "simulated": simulated,
    "history": history,
    "recorded": recorded,
}


def main(program: Path, scratch: Path, parts: Sequence[str] = tuple(PARTS)) -> None:
    scratch = scratch.resolve() / "gate"
    scratch.mkdir(parents=True, exist_ok=True)
    for part in parts:
        PARTS[part](program, scratch)


if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= set(PARTS):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), sys.argv[3:] or tuple(PARTS))
