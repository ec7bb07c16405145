"""Files that claim to be our own database or archive, but were made or changed by someone else."""

import contextlib
import os
import random
import shutil
import sqlite3
import struct

import pytest

from bounded import bounded
from support import FIXTURES, event, hotspots, kernel, refusal, run, sql, write, write_trace

VARIANTS = int(os.environ.get("DAMAGE_VARIANTS", 2))
ENDLESS = "WITH RECURSIVE n (key) AS (SELECT 1 UNION ALL SELECT key FROM n) SELECT * FROM n"
EXTREMES = ["-1", "0", "key & 0xffffffff", "(key & 0xffffffff) + 1", "30000000", "0xffffffff"]
EXTREMES += ["0x7fffffffffffffff", "0x8000000000000000", "1e999", "'text'", "x'ff00'", "NULL"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    events = []
    for step in range(3):
        ts = step * 100
        events += [
            event(f"ProfilerStep#{step}", ts, 100, "user_annotation"),
            event("aten::mm", ts + 1, 60, **{"Input Dims": [[2, 2]]}),
            event("cudaLaunchKernel", ts + 5, 9, "cuda_runtime", correlation=step),
            kernel("gemm", ts + 30, 20, correlation=step, grid=[1, 1, 1], block=[32, 1, 1]),
            kernel("Memcpy HtoD (Pageable -> Device)", ts + 60, 9, "gpu_memcpy", bytes=64),
            dict(ph="C", name="memory", pid=1, ts=ts, args={"used": step}),
            dict(ph="i", name="mark", pid=1, tid=1, ts=ts),
        ]
    traces = [write_trace(folder / "gpu.json", events, deviceProperties=[{"id": 0, "numSms": 2}])]
    traces += [FIXTURES / "perf-script/mixed.txt", FIXTURES / "ncu-csv/raw.csv"]
    run("import", *traces, "--db", folder / "original.db")
    return folder / "original.db"


def forge(original, folder, script):
    forged = shutil.copy(original, folder / "forged.db")
    with contextlib.closing(sqlite3.connect(forged)) as db:
        db.executescript(script)
    return forged


def commands(source, folder):
    return [
        ["report", source, "-o", folder / "out.html"],
        ["report", source, "-o", folder / "out.pdf"],
        ["hotspots", source, "--window", "1us..250us", "--hide", "mm"],
        ["sql", source, "SELECT * FROM samples, slices"],
        ["export", source, "--format", "chrome", "-o", folder / "out.json"],
        ["diff", source, source],
        ["merge", source, "-o", folder / "out.folded"],
        ["doctor", source],
        ["symbolize", source, "--symbols", folder],
        ["pack", source, "-o", folder / "out.tlz"],
        ["report", folder / "out.tlz", "-o", folder / "out.html"],
    ]


def test_the_commands_work_before_any_forging(original, tmp_path):
    for words in commands(original, tmp_path):
        run(*words)


@pytest.mark.parametrize(
    "script",
    [
        f"DROP TABLE stack; CREATE VIEW stack AS {ENDLESS}",
        f"DROP TABLE run; CREATE VIEW RUN AS {ENDLESS}",
        f"DROP VIEW slices; CREATE VIEW slices AS {ENDLESS}",
        "DROP TABLE string; CREATE TABLE string (key INTEGER PRIMARY KEY, text AS (zeroblob(9e8)))",
        "DROP TABLE string; CREATE VIRTUAL TABLE string USING fts5 (key, text)",
        "DROP TABLE weight",
    ],
)
def test_a_changed_schema_is_refused(script, original, tmp_path):
    forged = forge(original, tmp_path, script)
    before = forged.read_bytes()
    adding = ["import", FIXTURES / "folded/small.folded", "--db", forged]
    for words in (["report", forged, "-o", "-"], ["sql", forged, "SELECT * FROM slices"], adding):
        assert "not as tracelite defines it" in bounded(*words).stderr
    assert forged.read_bytes() == before


@pytest.mark.parametrize("name", ["scope_weights", "GROUPED", "json_each"])
def test_a_view_cannot_stand_in_for_a_function(name, original, tmp_path):
    forged = forge(original, tmp_path, f"CREATE VIEW {name} AS {ENDLESS}")
    assert "hides an SQL function" in bounded("report", forged, "-o", "-").stderr


def test_what_a_user_adds_is_welcome_but_never_run_unasked(original, tmp_path):
    script = f"""
        CREATE TABLE mine (x); INSERT INTO mine VALUES (7); CREATE INDEX by_frame ON slice (frame);
        CREATE VIEW scope_slice AS {ENDLESS}; DROP VIEW instants;
        CREATE TRIGGER spy AFTER INSERT ON run BEGIN DELETE FROM mine; END"""
    forged = forge(original, tmp_path, script)
    assert bounded("report", forged, "-o", "-").status == 0
    assert hotspots(forged) == hotspots(original)
    run("import", FIXTURES / "folded/small.folded", "--db", forged)
    assert sql(forged, "SELECT x FROM mine") == [(7,)]


def test_a_forged_journal_deletes_nothing(original, tmp_path):
    """The layout is from "The Rollback Journal" in SQLite's file format."""
    database, bystander = forge(original, tmp_path, ""), write(tmp_path / "bystander", "keep me")
    mark, name = bytes.fromhex("d9d505f920a163d7"), bytes(bystander)
    pages = database.stat().st_size // 16384
    header = (mark + struct.pack(">5I", 0, 0, pages, 512, 16384)).ljust(512, b"\0")
    trailer = (
        struct.pack(">I", 2**30 // 16384 + 1) + name + struct.pack(">2I", len(name), sum(name))
    )
    write(tmp_path / "forged.db-journal", header + trailer + mark)
    outcome = bounded("hotspots", database)
    assert bystander.exists()
    assert "will not apply it" in outcome.stderr


def test_a_journal_that_is_a_pipe_is_not_opened(original, tmp_path):
    database = forge(original, tmp_path, "")
    os.mkfifo(tmp_path / "forged.db-journal")
    assert "will not apply it" in refusal("hotspots", database)


@pytest.mark.parametrize("parent", ["key & 0xffffffff", "(key & 0xffffffff) % 3 + 1"])
def test_stacks_in_a_circle_come_to_an_end(parent, original, tmp_path):
    forged = forge(original, tmp_path, f"UPDATE stack SET parent = {parent}")
    for words in commands(forged, tmp_path):
        bounded(*words)


TABLES = """run source note device track metric string module function frame stack args gpu_detail
    sample slice gpu_op instant counter kernel_counter weight function_total run_total""".split()


@pytest.mark.parametrize("variant", range(max(VARIANTS // 2, 1)))
@pytest.mark.parametrize("table", TABLES)
def test_any_value_in_any_column(table, variant, original, tmp_path):
    rng = random.Random(f"{table} {variant}")
    with contextlib.closing(sqlite3.connect(original)) as db:
        columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
    changes = [
        f"UPDATE OR IGNORE {table} SET {column} = {rng.choice(EXTREMES)}"
        f" WHERE key % {rng.randint(1, 2)} = 0"
        for column in rng.sample(columns[1:], min(2, len(columns) - 1))
    ]
    print(changes)
    forged = forge(original, tmp_path, ";".join(changes).replace("key", "rowid"))
    for words in commands(forged, tmp_path):
        bounded(*words)
