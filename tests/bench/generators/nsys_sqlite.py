"""An Nsight Systems export: PyTorch's numbered NVTX ranges, launches and kernels in equal parts."""

from pathlib import Path

from writers.databases import create, insert


def write(path: Path, events: int) -> None:
    count, thread = events // 3, "10 << 24 | 11"
    text = "'aten::op' || (i % 50) || ', op_id = ' || i"
    kernel = "i * 900 + 500, i * 900 + 990, 0, 7, i, 10 << 24, 100 + i % 200"
    statements = [
        insert("StringIds", 200, "i, 'void kernel' || i || '<float>(float *, int)'"),
        insert("NVTX_EVENTS", count, f"i * 900, i * 900 + 400, 59, {text}, NULL, {thread}"),
        insert(
            "CUPTI_ACTIVITY_KIND_RUNTIME", count, f"i * 900 + 9, i * 900 + 99, {thread}, i, 1, 0"
        ),
        insert("CUPTI_ACTIVITY_KIND_KERNEL", count, f"{kernel}, i % 64, 1, 1, 128, 1, 1, 32, 0, 0"),
    ]
    create(path, "nsys", "".join(statements), page_bytes=4096)
