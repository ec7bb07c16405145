"""A rocmProfileData trace of launches and their kernels."""

from pathlib import Path

from writers.databases import create, insert


def write(path: Path, events: int) -> None:
    count = events // 2
    statements = [
        insert("rocpd_string", 200, "i, 'kernel' || i || '(float*)'"),
        insert("rocpd_api", count, "i, 5, 5, i * 900, i * 900 + 99, 2, 1"),
        insert("rocpd_op", count, "i, 2, 0, i * 900 + 500, i * 900 + 990, 100 + i % 200, 6"),
        insert("rocpd_api_ops", count, "i, i"),
    ]
    create(path, "rpd", "".join(statements), page_bytes=4096)
