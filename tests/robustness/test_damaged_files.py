"""Every sample file, cut short or with bytes changed, gives an answer or a refusal.

DAMAGE_VARIANTS=100 tries more variants of each than the usual two.
"""

import gzip
import os
import random
import re

import pytest

from bounded import SANITIZED, import_and_report
from support import CORPUS, FIXTURES, write

VARIANTS = int(os.environ.get("DAMAGE_VARIANTS", 2))
EXTREMES = [b"0", b"-1", b"4294967295", b"9223372036854775807", b"-9223372036854775808", b"1e308"]


def samples(folder):
    paths = sorted(path for path in folder.glob("*/**/*") if path.is_file())
    return [
        pytest.param(path, id=str(path.relative_to(folder.parent)))
        for path in paths
        if path.name not in ("EXPECTED.tsv", "SOURCES.tsv")
    ]


def cut(data, rng):
    return data[: rng.randrange(len(data))]


def change_bytes(data, rng):
    changed = bytearray(data)
    for _ in range(rng.choice([1, 4, 32])):
        at = rng.randrange(len(data))
        new = rng.choice([rng.randbytes(1), b"\0", b"\xff\xff\xff\x7f", b"\xff" * 8])
        changed[at : at + len(new)] = new
    return changed


def change_numbers(data, rng):
    changed = bytearray(data)
    for _ in range(rng.choice([1, 4, 32])):
        if number := re.compile(rb"\d[\d.]*").search(changed, rng.randrange(len(changed))):
            changed[number.start() : number.end()] = rng.choice(EXTREMES)
    return changed


@pytest.mark.parametrize("sample", samples(FIXTURES) + ([] if SANITIZED else samples(CORPUS)))
def test_damage_gives_an_answer_or_a_refusal(sample, tmp_path):
    stored = sample.read_bytes() or b"\n"
    # Damage to compressed bytes would seldom get past the checksum.
    plain = gzip.decompress(stored) if stored.startswith(b"\x1f\x8b") else stored
    changes = [change_bytes] if b"\0" in plain else [change_bytes, change_numbers]
    # Changed bytes are the better use of a sanitizer's time.
    for variant in range(1 if SANITIZED else 0, VARIANTS):
        rng = random.Random(f"{sample.name} {variant}")
        data = cut(stored, rng) if variant % 4 == 0 else rng.choice(changes)(plain, rng)
        import_and_report(write(tmp_path / sample.name, data), tmp_path)
