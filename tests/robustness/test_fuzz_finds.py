"""Replays what the fuzzers have found; see make/fuzz.mk."""

import subprocess
from pathlib import Path

import pytest

from support import PROGRAM, ROOT

REPLAY = Path(PROGRAM).parent / "tests/fuzz/replay"
FINDS = sorted((ROOT / "tests/fuzz/finds").glob("*/*"))


@pytest.mark.parametrize("find", FINDS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_find_is_fixed(find):
    done = subprocess.run([REPLAY, find.parent.name, find], capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
