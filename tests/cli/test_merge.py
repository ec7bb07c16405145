"""`merge`, and `export --format folded`."""

import random

import pytest

from support import event, hotspots, kernel, notes, refusal, rows, run, sql, write, write_trace


@pytest.fixture
def pair(tmp_path):
    return (
        write(tmp_path / "a.folded", "main;work;copy 3\nmain;idle 1\n"),
        write(tmp_path / "b.folded", "main;work 5\nmain;work;copy 7\n"),
    )


def test_merge_sums_with_weights_and_filters(pair, tmp_path):
    out = tmp_path / "sum.folded"
    run("merge", *pair, "-o", out)
    assert out.read_text() == "main;idle 1\nmain;work 5\nmain;work;copy 10\n"
    run("merge", *pair, "--weights", "2,0.25", "--exclude-funcs", "copy", "-o", out)
    assert out.read_text() == "main;idle 2\nmain;work 9\n"
    assert run("merge", pair[0], "--weights", "0.05").stdout.startswith("main;idle 0.05\n")


def test_merge_into_a_database_keeps_every_metric_and_the_calls(tmp_path):
    trace = write_trace(tmp_path / "t.json", [event("op", 0, 10), kernel("k", 5, 4)])
    db = tmp_path / "sum.db"
    run("merge", trace, trace, "--weights", "1,2", "-o", db, "--run", "three")
    assert sql(db, "SELECT name FROM runs") == [("three",)]
    [row] = rows("hotspots", db, "--metric", "host_time")
    assert (row["self"], row["calls"]) == (30_000, 3)
    assert hotspots(db, "--metric", "gpu_time") == {"k": (12_000, 12_000)}
    [row] = rows("analyze", "kernels", db)
    assert (row["name"], row["calls"], row["total_ns"], row["mean_ns"]) == ("k", 3, 12_000, 4000)


def test_merge_takes_all_picked_runs(pair, tmp_path):
    db = tmp_path / "runs.db"
    for source in pair:
        run("import", source, "--db", db, "--label", "branch=main")
    assert run("merge", f"{db}:branch=main", "--show", "main").stdout == "main 16\n"
    assert run("merge", db, "--show", "main").stdout == "main 12\n"


def test_different_sums_are_different_runs_and_keep_their_notes(pair, tmp_path):
    broken = write(tmp_path / "c.folded", "a;b 1\na;c 1\nbroken\na;d 1\n")
    db = tmp_path / "sum.db"
    run("merge", *pair, "-o", db)
    run("merge", *pair, broken, "-o", db)
    assert sql(db, "SELECT count(DISTINCT fingerprint) FROM run") == [(2,)]
    assert notes(db) == {"malformed": 1}


def test_large_values_stay_exact(tmp_path):
    source = write(tmp_path / "a.folded", f"a {2**60 + 1}\n")
    assert run("merge", source, source).stdout == f"a {2**61 + 2}\n"
    assert "64 bits" in refusal("merge", source, "--weights", "9")


def test_merge_refuses_what_cannot_be_summed(pair, tmp_path):
    trace = write_trace(tmp_path / "t.json", [event("op", 0, 10)])
    out = tmp_path / "sum.folded"
    assert "t.json: its metric, host_time" in refusal("merge", pair[0], trace, "-o", out)
    assert "each of the 2 sources" in refusal("merge", *pair, "--weights", "1", "-o", out)
    assert "--weights" in refusal("merge", *pair, "--weights", "1,-1", "-o", out)
    assert "--format" in refusal("merge", *pair, "-o", tmp_path / "sum.what")
    assert "is an input" in refusal("merge", *pair, "-o", pair[0])
    assert not out.exists()


@pytest.mark.parametrize("seed", range(5))
def test_folded_output_is_sorted_whatever_the_input_order(tmp_path, seed):
    rng = random.Random(seed)
    names = ["a", "a b", "a 1", "a.b", "a:b", "a<b", "ab", "é"]
    stacks = {";".join(rng.choices(names, k=rng.randint(1, 4))) + "x" * (i % 2) for i in range(300)}
    lines = [f"{stack} {rng.randint(1, 30)}\n" for stack in sorted(stacks)]
    rng.shuffle(lines)
    source = write(tmp_path / "a.folded", "".join(lines))
    assert run("export", source).stdout == "".join(sorted(lines, key=str.encode))


def test_names_cannot_break_the_lines(tmp_path):
    trace = write_trace(tmp_path / "t.json", [event("a;b\nc", 0, 1)])
    assert run("export", trace, "--format", "folded").stdout == "a:b c 1000\n"
