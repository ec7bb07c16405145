"""A callgrind profile with costs by instruction, and calls that form cycles."""

import random
from pathlib import Path

LINES_A_FUNCTION = 100


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    n_functions = max(events // LINES_A_FUNCTION, 2)
    with path.open("w") as out:
        out.write("# callgrind format\npositions: instr line\nevents: Ir Dr Dw\nob=(1) app\n")
        out.writelines(f"fn=({i}) function_{i}\n" for i in range(n_functions))
        for i in range(n_functions):
            out.write(f"fl=file_{i // 20}.c\nfn=({i})\n{i * 1024:#x} 10 1\n")
            for j in range(LINES_A_FUNCTION - 4):
                cost = rng.randrange(1, 10**6 // (i + 1) + 2)
                out.write(f"+4 {'*' if j % 4 else '+1'} {cost} {cost // 3} {cost // 7}\n")
            for _ in range(3):
                callee = (i + rng.randrange(1, n_functions // 10 + 2)) % n_functions
                out.write(f"cfn=({callee})\ncalls=2 0 10\n+4 +1 {10**8 // (i + 1)} 9 9\n")
