"""An nvprof profile of launches and their kernels."""

from pathlib import Path

from writers.databases import create, insert


def write(path: Path, events: int) -> None:
    count, kernel = events // 2, "i * 900 + 500, i * 900 + 990, 0, 7, i, 100 + i % 200"
    statements = [
        insert("StringTable", 200, "i, '_Z9kernel' || i || 'Pf'"),
        insert("CUPTI_ACTIVITY_KIND_RUNTIME", count, "211, i * 900, i * 900 + 99, 16, -2, i"),
        insert("CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL", count, kernel),
    ]
    create(path, "nvprof", "".join(statements), page_bytes=4096)
