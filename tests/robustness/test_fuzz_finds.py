"""Replays what the fuzzers have found, and their own seeds; see make/fuzz.mk."""

import subprocess
from pathlib import Path

import pytest

from support import PROGRAM, ROOT

REPLAY = Path(PROGRAM).parent / "tests/fuzz/replay"
FINDS = sorted((ROOT / "tests/fuzz").glob("*/*/*"))


@pytest.mark.parametrize("find", FINDS, ids=[f"{path.parent.name}/{path.name}" for path in FINDS])
def test_find_is_fixed(find):
    done = subprocess.run([REPLAY, find.parent.name, find], capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
