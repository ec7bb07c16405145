"""What a person sees in 80 columns."""

import os

from gpu_trace import NCCL, Trace
from support import rows, run, write


def screen(*words, width=80):
    text = run(*words, env={**os.environ, "COLUMNS": str(width)}).stdout
    assert max(map(len, text.splitlines())) <= width
    return text


def test_lists_wrap_and_lose_no_word():
    shown = " ".join(screen("analyze").split())
    assert all(row["summary"] in shown for row in rows("analyze"))
    assert "…" not in screen("chart")


def test_long_headings_fold_before_a_column_is_lost(tmp_path):
    trace = Trace(tmp_path)
    trace.kernel("work", 0, 100)
    trace.kernel(NCCL, 233, 200)
    upper, lower, row = screen("analyze", "breakdown", trace.write()).splitlines()
    assert upper.split() == ["exposed", "exposed"]
    assert lower.endswith("idle")
    assert row.endswith("133 µs")


def test_a_findings_title_is_whole(tmp_path):
    trace = Trace(tmp_path)
    for i in range(101):
        trace.kernel("work", 100 * i, 10, at=100 * i - 5)
    shown = screen("analyze", "findings", trace.write())
    assert "Tiny kernels finish faster than they can be launched" in shown


def test_a_template_loses_its_return_type_before_its_name(tmp_path):
    name = "std::vector<long, long>::iterator std::partition<long*, less>(long*, long*) [clone .0]"
    shown = screen("hotspots", write(tmp_path / "p.folded", f"{name} 1\n"), width=52)
    assert shown.splitlines()[1].startswith("std::partition<…>(…)  ")


def test_every_commands_summary_is_a_sentence():
    listed = screen("help", width=100).split("\n\n")[2].splitlines()
    assert len(listed) > 15
    assert all(line.endswith(".") for line in listed)


def test_a_query_too_wide_to_fit_keeps_its_text(tmp_path):
    columns = ", ".join(f"'a name of some length' AS c{i}" for i in range(9))
    profile = write(tmp_path / "p.folded", "f 1\n")
    shown = run("sql", profile, f"SELECT {columns}", env={**os.environ, "COLUMNS": "80"}).stdout
    assert shown.count("a name of some length") == 9
